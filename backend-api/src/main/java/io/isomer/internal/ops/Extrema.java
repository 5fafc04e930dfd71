package io.isomer.internal.ops;

import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;

/** The element-wise larger or smaller of two operands. */
@Ops(Family.MATH)
public final class Extrema {

  private Extrema() {}

  /**
   * Takes the larger of two tensors element-wise.
   *
   * <p>The result is NaN where either operand is NaN; {@code fmax} ignores NaN. At a tie each
   * operand gets half of the gradient.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value maximum(Input x1, Input x2) {
    return Arithmetic.binary(x1, x2, OpCode.MAXIMUM, Checks::real);
  }

  /**
   * Takes the smaller of two tensors element-wise.
   *
   * <p>The result is NaN where either operand is NaN; {@code fmin} ignores NaN. At a tie each
   * operand gets half of the gradient.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value minimum(Input x1, Input x2) {
    return Arithmetic.binary(x1, x2, OpCode.MINIMUM, Checks::real);
  }

  /**
   * Takes the larger of two tensors element-wise, ignoring NaN.
   *
   * <p>Where one operand is NaN the result is the other, so it is NaN only where both are; {@code
   * maximum} propagates NaN. At a tie x2 gets all of the gradient.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value fmax(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Checks.real(operands.promoted()));
    return both[1].isLess(both[0]).or(both[1].isNaN()).select(both[0], both[1]);
  }

  /**
   * Takes the smaller of two tensors element-wise, ignoring NaN.
   *
   * <p>Where one operand is NaN the result is the other, so it is NaN only where both are; {@code
   * minimum} propagates NaN. At a tie x2 gets all of the gradient.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value fmin(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Checks.real(operands.promoted()));
    return both[0].isLess(both[1]).or(both[1].isNaN()).select(both[0], both[1]);
  }

  /**
   * Limits each element to the range from xMin to xMax.
   *
   * <p>This is {@code minimum(maximum(x, xMin), xMax)}, so NaN stays NaN, and the result is xMax
   * where xMin is greater. The gradient of x is 1 inside the range, 0 outside it and 0.5 at a
   * bound. Float bounds promote an integer x to a float.
   *
   * <pre>{@code
   * k.clip(k.array(new float[] {-1, 0.5f, 2}), 0, 1); // [0, 0.5, 1]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param xMin the lower bound: a tensor that broadcasts with x, or a number
   * @param xMax the upper bound: a tensor that broadcasts with x and xMin, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools give int32
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value clip(Value x, Input xMin, Input xMax) {
    Operands operands = Operands.of(x, xMin, xMax);
    Value[] values = operands.as(Arithmetic.realNumber(operands.promoted()));
    return values[0].maximum(values[1]).minimum(values[2]);
  }
}
