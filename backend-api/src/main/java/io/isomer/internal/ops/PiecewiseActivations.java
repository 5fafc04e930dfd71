package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;

/** The hard, sparse and shrinking activations. Their gradients at kinks follow JAX. */
@Ops(Family.NETWORK)
public final class PiecewiseActivations {

  private PiecewiseActivations() {}

  /**
   * Computes a piecewise linear sigmoid, {@code relu6(x + 3) / 6}.
   *
   * <p>It rises from 0 at -3 to 1 at 3, and the gradient is 0 at both.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value hardSigmoid(Value x) {
    return rounded(x, a -> Activations.relu6(a.plus(3)).dividedBy(6));
  }

  /**
   * Computes the hard SiLU or hard swish activation, {@code x * hardSigmoid(x)}.
   *
   * <p>It is 0 below -3, at -inf too, and x above 3.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value hardSilu(Value x) {
    return rounded(
        x,
        a -> {
          Value outside = a.abs().isGreater(3);
          return outside.select(a.unary(OpCode.RELU), a.unless(outside, 0).times(hardSigmoid(a)));
        });
  }

  /**
   * Computes {@code x * hardSigmoid(x)}; it is another name for {@code hardSilu}.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value hardSwish(Value x) {
    return hardSilu(x);
  }

  /**
   * Clips each element to the range from -1 to 1.
   *
   * <p>NaN stays NaN. The gradient is 1 at both -1 and 1.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value hardTanh(Value x) {
    return rounded(x, a -> a.unless(a.isGreater(1), 1).unless(a.isLess(-1), -1));
  }

  /**
   * Sets to 0 each element whose absolute value is at most a threshold, and keeps the others.
   *
   * <p>NaN stays NaN. The gradient is 0 at the threshold.
   *
   * @param x a real tensor of any shape
   * @param threshold the largest absolute value that becomes 0; 0.5 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value hardShrink(Value x, @Default("0.5") double threshold) {
    return rounded(x, a -> a.unless(a.abs().isAtMost(a.constant(threshold)), 0));
  }

  /**
   * Moves each element towards 0 by a threshold, stopping at 0: {@code sign(x) * max(abs(x) -
   * threshold, 0)}.
   *
   * <p>NaN stays NaN. The gradient is 0 at the threshold.
   *
   * @param x a real tensor of any shape
   * @param threshold the distance to move, which must not be negative; 0.5 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value softShrink(Value x, @Default("0.5") double threshold) {
    if (!(threshold >= 0)) {
      throw Checks.invalid("threshold is " + threshold + ", but must not be negative");
    }
    return rounded(
        x,
        a ->
            a.isGreater(threshold)
                .select(
                    a.plus(-threshold),
                    a.plus(threshold).unless(a.constant(-threshold).isAtMost(a), 0)));
  }

  /**
   * Computes {@code x - tanh(x)} for each element, without losing precision near 0.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value tanhShrink(Value x) {
    // Near 0 the difference would cancel, so Lambert's continued fraction for tanh gives it there.
    return rounded(
        x,
        a -> {
          Value small = a.abs().isLess(1);
          Value near = a.onlyWhere(small);
          Value square = near.times(near);
          int terms = a.dtype() == DType.FLOAT64 ? 10 : 6;
          Value rest =
              a.context()
                  .fold(
                      a.constant(0),
                      0,
                      terms,
                      (below, i) -> square.dividedBy(below.plus(2 * (terms - i) + 1)));
          return small.select(
              near.times(rest.dividedBy(rest.plus(1))), a.minus(a.unary(OpCode.TANH)));
        });
  }

  /**
   * Keeps each element that is above a threshold, and replaces the others with a constant.
   *
   * <p>NaN stays NaN. The gradient is 0 at the threshold.
   *
   * @param x a real tensor of any shape
   * @param threshold the largest value that is replaced
   * @param defaultValue the replacement
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value threshold(Value x, double threshold, double defaultValue) {
    return rounded(x, a -> a.unless(a.isAtMost(a.constant(threshold)), defaultValue));
  }

  /**
   * Computes a smooth ReLU that is 0 up to -1, {@code (x + 1)^2 / 4} between -1 and 1, and x from 1
   * on.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value sparsePlus(Value x) {
    return rounded(
        x,
        a -> {
          Value rise = hardTanh(a).plus(1);
          return a.isGreater(1).select(a, rise.times(rise).times(0.25));
        });
  }

  /**
   * Computes {@code (x + 1) / 2}, clipped to the range from 0 to 1, which is the derivative of
   * {@code sparsePlus}.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value sparseSigmoid(Value x) {
    return rounded(x, a -> a.plus(1).clamped(0, 2).times(0.5));
  }
}
