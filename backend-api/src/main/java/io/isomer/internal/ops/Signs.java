package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.ofTwo;
import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.types.Checks.arithmetic;
import static io.isomer.internal.types.Checks.notBool;

import io.isomer.DType;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/** Absolute values and signs. */
@Ops(Family.MATH)
public final class Signs {

  private Signs() {}

  /**
   * Computes the absolute value of each element.
   *
   * <p>A complex number gives its modulus. The lowest value of a signed integer dtype wraps to
   * itself. The gradient at 0 is 1, as in JAX; in PyTorch it is 0.
   *
   * @param x a numeric tensor of any shape
   * @return a tensor of x's shape and dtype; complex64 gives float32, and complex128 float64
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value abs(Value x) {
    DType dtype = arithmetic(x.dtype());
    return dtype == DType.BOOL || dtype.isUnsignedInteger() ? x : x.unary(OpCode.ABS);
  }

  /**
   * Computes the absolute value of each element. This is another name for {@code abs}.
   *
   * <p>A complex number gives its modulus. The lowest value of a signed integer dtype wraps to
   * itself. The gradient at 0 is 1, as in JAX; in PyTorch it is 0.
   *
   * @param x a numeric tensor of any shape
   * @return a tensor of x's shape and dtype; complex64 gives float32, and complex128 float64
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value absolute(Value x) {
    return abs(x);
  }

  /**
   * Computes the absolute value of each element, as a float.
   *
   * <p>The gradient at 0 is 1. To keep an integer dtype, or for complex numbers, use {@code abs}.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value fabs(Value x) {
    return realFloat(x).abs();
  }

  /**
   * Computes the sign of each element, as -1, 0 or 1.
   *
   * <p>NaN gives NaN. A complex number gives {@code x / abs(x)}, or 0 if it is 0. The gradient is
   * 0.
   *
   * @param x a numeric tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds bools, strings or float8
   */
  @Op
  public static Value sign(Value x) {
    notBool(arithmetic(x.dtype()));
    return x.unary(OpCode.SIGN);
  }

  /**
   * Computes the Heaviside function: 0 where x1 is negative, x2 where it is 0, and 1 where it is
   * positive.
   *
   * <p>NaN in x1 gives NaN. The gradient of x1 is 0.
   *
   * <pre>{@code
   * k.heaviside(k.array(new float[] {-2, 0, 3}), 0.5); // [0, 0.5, 1]
   * }</pre>
   *
   * @param x1 the input: a real tensor or a number
   * @param x2 the value where x1 is 0: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value heaviside(Input x1, Input x2) {
    return ofTwo(
        x1,
        x2,
        (x, atZero) ->
            x.isEqual(0)
                .select(atZero, x.detached().unless(x.isLess(0), 0).unless(x.isGreater(0), 1)));
  }
}
