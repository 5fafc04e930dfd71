package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;

/** Logical operations, and selection by a condition. */
@Ops(Family.LOGIC)
public final class Logic {

  private Logic() {}

  @Op
  public static Value logicalAnd(Input x1, Input x2) {
    return logical(x1, x2, OpCode.AND);
  }

  @Op
  public static Value logicalOr(Input x1, Input x2) {
    return logical(x1, x2, OpCode.OR);
  }

  @Op
  public static Value logicalXor(Input x1, Input x2) {
    return logical(x1, x2, OpCode.XOR);
  }

  @Op
  public static Value logicalNot(Value x) {
    return truth(x).not();
  }

  @Op
  public static Value where(Value condition, Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Checks.numeric(condition.dtype());

    DType dtype = operands.promoted();
    condition
        .context()
        .withinLimit(Shapes.broadcast(operands.shape().withDtype(dtype), condition.type()));
    Value[] values = operands.as(dtype);
    return truth(condition).select(values[0], values[1]);
  }

  @Op
  public static List<Value> where(Value condition) {
    return Searching.nonzero(condition);
  }

  private static Value logical(Input x1, Input x2, OpCode code) {
    Operands operands = Operands.of(x1, x2);
    for (int i = 0; i < 2; i++) {
      if (operands.get(i) instanceof Value value) {
        Checks.numeric(value.dtype());
      }
    }
    return operands.run(code, DType.BOOL);
  }

  static Value truth(Value x) {
    Checks.numeric(x.dtype());
    return x.cast(DType.BOOL);
  }

  @Op
  public static Value select(
      List<Value> condlist, List<Value> choicelist, @Default("0") Number otherwise) {
    if (condlist.isEmpty() || condlist.size() != choicelist.size()) {
      throw Checks.invalid(
          "needs one choice for each condition, and at least one, not "
              + choicelist.size()
              + " for "
              + condlist.size());
    }
    DType dtype =
        Promotion.withLiteral(
            choicelist.stream().map(Value::dtype).reduce(Promotion::of).orElseThrow(),
            Literals.javaType(otherwise));
    OpContext context = choicelist.get(0).context();
    return context.fold(
        Constants.scalar(context, Checks.numeric(dtype), otherwise),
        0,
        choicelist.size(),
        (later, back) -> {
          int i = choicelist.size() - 1 - back.intValue();
          return truth(condlist.get(i)).select(choicelist.get(i).cast(dtype), later);
        });
  }
}
