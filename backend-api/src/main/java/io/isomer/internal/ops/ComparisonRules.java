package io.isomer.internal.ops;

import io.isomer.ComparisonOps;
import io.isomer.DType;
import io.isomer.Operand;
import io.isomer.Tensor;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/** The rules of comparisons, logic and selection. */
interface ComparisonRules extends ComparisonOps, Dispatcher {
  @Override
  default Tensor equal(Operand x1, Operand x2) {
    return call("equal", frame -> Comparison.EQUAL.apply(frame, x1, x2));
  }

  @Override
  default Tensor notEqual(Operand x1, Operand x2) {
    return call("not_equal", frame -> Comparison.NOT_EQUAL.apply(frame, x1, x2));
  }

  @Override
  default Tensor less(Operand x1, Operand x2) {
    return call("less", frame -> Comparison.LESS.apply(frame, x1, x2));
  }

  @Override
  default Tensor lessEqual(Operand x1, Operand x2) {
    return call("less_equal", frame -> Comparison.LESS_EQUAL.apply(frame, x1, x2));
  }

  @Override
  default Tensor greater(Operand x1, Operand x2) {
    return call("greater", frame -> Comparison.GREATER.apply(frame, x1, x2));
  }

  @Override
  default Tensor greaterEqual(Operand x1, Operand x2) {
    return call("greater_equal", frame -> Comparison.GREATER_EQUAL.apply(frame, x1, x2));
  }

  @Override
  default Tensor isnan(Tensor x) {
    return call("isnan", x, value -> classify(value, OpCode.IS_NAN));
  }

  @Override
  default Tensor isinf(Tensor x) {
    return call("isinf", x, value -> classify(value, OpCode.IS_INF));
  }

  @Override
  default Tensor isfinite(Tensor x) {
    return call("isfinite", x, value -> classify(value, OpCode.IS_FINITE));
  }

  private static Value classify(Value x, OpCode code) {
    DType dtype = Checks.numeric(x.dtype());
    if (!dtype.isFloat() && !dtype.isComplex()) {
      return x.frame().full(x.type().withDtype(DType.BOOL), code == OpCode.IS_FINITE);
    }
    return (dtype.isFloat8() ? x.cast(DType.FLOAT32) : x).map(code, DType.BOOL);
  }

  @Override
  default Tensor logicalAnd(Operand x1, Operand x2) {
    return call("logical_and", frame -> logical(new Operands(frame, x1, x2), OpCode.AND));
  }

  @Override
  default Tensor logicalOr(Operand x1, Operand x2) {
    return call("logical_or", frame -> logical(new Operands(frame, x1, x2), OpCode.OR));
  }

  private static Value logical(Operands operands, OpCode code) {
    for (int i = 0; i < 2; i++) {
      if (operands.get(i) instanceof Value value) {
        Checks.numeric(value.dtype());
      }
    }
    return operands.run(code, DType.BOOL);
  }

  @Override
  default Tensor logicalNot(Tensor x) {
    return call("logical_not", x, value -> truth(value).map(OpCode.NOT));
  }

  static Value truth(Value x) {
    Checks.numeric(x.dtype());
    return x.cast(DType.BOOL);
  }

  @Override
  default Tensor where(Tensor condition, Operand x1, Operand x2) {
    return call(
        "where",
        frame -> {
          Value mask = frame.use(condition, "condition");
          Checks.numeric(mask.dtype());
          Operands operands = new Operands(frame, x1, x2);
          DType dtype = operands.promoted();
          frame.withinLimit(Shapes.broadcast(operands.shape().withDtype(dtype), mask.type()));
          Value[] values = operands.as(dtype);
          return truth(mask).select(values[0], values[1]);
        });
  }
}
