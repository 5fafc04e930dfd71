package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;

/** Tests for NaN, infinities and signs. */
@Ops(Family.LOGIC)
public final class Predicates {

  private Predicates() {}

  /**
   * Tests whether each element is NaN.
   *
   * <p>A complex number is NaN if either part is. Integers and bools never are.
   *
   * @param x a numeric tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds strings
   */
  @Op
  public static Value isnan(Value x) {
    return classify(x, OpCode.IS_NAN);
  }

  /**
   * Tests whether each element is +inf or -inf.
   *
   * <p>A complex number is infinite if either part is. Integers and bools never are.
   *
   * @param x a numeric tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds strings
   */
  @Op
  public static Value isinf(Value x) {
    return classify(x, OpCode.IS_INF);
  }

  /**
   * Tests whether each element is finite, that is, neither NaN nor infinite.
   *
   * <p>A complex number is finite if both parts are. Integers and bools always are.
   *
   * @param x a numeric tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds strings
   */
  @Op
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

  /**
   * Tests whether each element is negative infinity.
   *
   * @param x a real tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value isneginf(Value x) {
    return realFloat(x).isEqual(Double.NEGATIVE_INFINITY);
  }

  /**
   * Tests whether each element is positive infinity.
   *
   * @param x a real tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value isposinf(Value x) {
    return realFloat(x).isEqual(Double.POSITIVE_INFINITY);
  }

  /**
   * Tests whether each element has an imaginary part of 0.
   *
   * <p>Every element of a real tensor gives true, NaN included.
   *
   * @param x a real or complex tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value isreal(Value x) {
    return ComplexNumbers.imag(x).isEqual(0);
  }

  /**
   * Tests whether the sign bit of each element is set.
   *
   * <p>Unlike {@code less(x, 0)}, it is true for -0.0.
   *
   * @param x a real tensor of any shape
   * @return a bool tensor of x's shape
   * @throws IllegalArgumentException if x holds complex numbers or strings
   */
  @Op
  public static Value signbit(Value x) {
    return x.dtype().isFloat()
        ? FloatingPoint.bitsOf(x).isLess(0)
        : x.cast(Promotion.boolAsInt32(Checks.real(x.dtype()))).isLess(0);
  }
}
