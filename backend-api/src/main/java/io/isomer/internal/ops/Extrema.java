package io.isomer.internal.ops;

import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;

/** The element-wise larger or smaller of two operands. */
@Ops(Family.MATH)
public final class Extrema {

  private Extrema() {}

  @Op
  public static Value maximum(Input x1, Input x2) {
    return Arithmetic.binary(x1, x2, OpCode.MAXIMUM, Checks::real);
  }

  @Op
  public static Value minimum(Input x1, Input x2) {
    return Arithmetic.binary(x1, x2, OpCode.MINIMUM, Checks::real);
  }

  @Op
  public static Value fmax(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Checks.real(operands.promoted()));
    return both[1].isLess(both[0]).or(both[1].isNaN()).select(both[0], both[1]);
  }

  @Op
  public static Value fmin(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Checks.real(operands.promoted()));
    return both[0].isLess(both[1]).or(both[1].isNaN()).select(both[0], both[1]);
  }

  @Op
  public static Value clip(Value x, Input xMin, Input xMax) {
    Operands operands = Operands.of(x, xMin, xMax);
    Value[] values = operands.as(Arithmetic.realNumber(operands.promoted()));
    return values[0].maximum(values[1]).minimum(values[2]);
  }
}
