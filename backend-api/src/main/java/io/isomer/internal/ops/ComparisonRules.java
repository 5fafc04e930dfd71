package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;

/** The rules of comparisons, logic and selection. */
public final class ComparisonRules {
  private ComparisonRules() {}

  public static Value equal(Operands operands) {
    return Relation.EQUAL.apply(operands);
  }

  public static Value notEqual(Operands operands) {
    return Relation.NOT_EQUAL.apply(operands);
  }

  public static Value less(Operands operands) {
    return Relation.LESS.apply(operands);
  }

  public static Value lessEqual(Operands operands) {
    return Relation.LESS_EQUAL.apply(operands);
  }

  public static Value greater(Operands operands) {
    return Relation.GREATER.apply(operands);
  }

  public static Value greaterEqual(Operands operands) {
    return Relation.GREATER_EQUAL.apply(operands);
  }

  public static Value isnan(Value x) {
    return classify(x, OpCode.IS_NAN);
  }

  public static Value isinf(Value x) {
    return classify(x, OpCode.IS_INF);
  }

  public static Value isfinite(Value x) {
    return classify(x, OpCode.IS_FINITE);
  }

  private static Value classify(Value x, OpCode code) {
    DType dtype = Checks.numeric(x.dtype());
    if (!dtype.isFloat() && !dtype.isComplex()) {
      return Constants.full(x.context(), x.type().withDtype(DType.BOOL), code == OpCode.IS_FINITE);
    }
    return (dtype.isFloat8() ? x.cast(DType.FLOAT32) : x).unary(code);
  }

  public static Value logicalAnd(Operands operands) {
    return logical(operands, OpCode.AND);
  }

  public static Value logicalOr(Operands operands) {
    return logical(operands, OpCode.OR);
  }

  private static Value logical(Operands operands, OpCode code) {
    for (int i = 0; i < 2; i++) {
      if (operands.get(i) instanceof Value value) {
        Checks.numeric(value.dtype());
      }
    }
    return operands.run(code, DType.BOOL);
  }

  public static Value logicalNot(Value x) {
    return truth(x).not();
  }

  static Value truth(Value x) {
    Checks.numeric(x.dtype());
    return x.cast(DType.BOOL);
  }

  public static Value where(Value condition, Operands operands) {
    Checks.numeric(condition.dtype());

    DType dtype = operands.promoted();
    condition
        .context()
        .withinLimit(Shapes.broadcast(operands.shape().withDtype(dtype), condition.type()));
    Value[] values = operands.as(dtype);
    return truth(condition).select(values[0], values[1]);
  }

  public static Value logicalXor(Operands operands) {
    return logical(operands, OpCode.XOR);
  }

  public static Value select(List<Value> conditions, List<Value> choices, Number otherwise) {
    if (conditions.isEmpty() || conditions.size() != choices.size()) {
      throw Checks.invalid(
          "needs one choice for each condition, and at least one, not "
              + choices.size()
              + " for "
              + conditions.size());
    }
    DType dtype =
        Promotion.withLiteral(
            choices.stream().map(Value::dtype).reduce(Promotion::of).orElseThrow(),
            Literals.javaType(Checks.required(otherwise, "default")));
    OpContext context = choices.get(0).context();
    return context.fold(
        Constants.scalar(context, Checks.numeric(dtype), otherwise),
        0,
        choices.size(),
        (later, back) -> {
          int i = choices.size() - 1 - back.intValue();
          return truth(conditions.get(i)).select(choices.get(i).cast(dtype), later);
        });
  }
}
