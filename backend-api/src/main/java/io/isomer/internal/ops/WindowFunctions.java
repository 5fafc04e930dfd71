package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import java.util.function.UnaryOperator;

/** The window functions of signal processing. */
@Ops(Family.CREATION)
public final class WindowFunctions {
  /** Beyond this, i0(beta) overflows float64. */
  private static final int LARGEST_BETA = 713;

  private WindowFunctions() {}

  /**
   * Creates a Bartlett window, a triangle that rises from 0 at both ends to 1 in the middle.
   *
   * @param x the number of points
   * @return a float32 vector of length x, which is {@code [1]} if x is 1 and empty if x is below 1
   * @throws IllegalArgumentException if the result would exceed the backend's largest tensor
   */
  @Op
  public static Value bartlett(OpContext context, long x) {
    return window(context, x, t -> t.abs().negative().plus(1));
  }

  /**
   * Creates a symmetric Blackman window.
   *
   * <p>Point i is {@code 0.42 - 0.5 * cos(t) + 0.08 * cos(2 * t)}, where {@code t = 2 * pi * i / (x
   * - 1)}.
   *
   * @param x the number of points
   * @return a float32 vector of length x, which is {@code [1]} if x is 1 and empty if x is below 1
   * @throws IllegalArgumentException if the result would exceed the backend's largest tensor
   */
  @Op
  public static Value blackman(OpContext context, long x) {
    return window(
        context,
        x,
        t -> raisedCosine(t, 0.5).plus(t.times(2 * Math.PI).cos().plus(-1).times(0.08)));
  }

  /**
   * Creates a symmetric Hamming window.
   *
   * <p>Point i is {@code 0.54 - 0.46 * cos(2 * pi * i / (x - 1))}, as in NumPy. PyTorch's is
   * periodic by default.
   *
   * @param x the number of points
   * @return a float32 vector of length x, which is {@code [1]} if x is 1 and empty if x is below 1
   * @throws IllegalArgumentException if the result would exceed the backend's largest tensor
   */
  @Op
  public static Value hamming(OpContext context, long x) {
    return window(context, x, t -> raisedCosine(t, 0.46));
  }

  /**
   * Creates a symmetric Hann window.
   *
   * <p>Point i is {@code 0.5 - 0.5 * cos(2 * pi * i / (x - 1))}, as in NumPy. PyTorch's is periodic
   * by default.
   *
   * @param x the number of points
   * @return a float32 vector of length x, which is {@code [1]} if x is 1 and empty if x is below 1
   * @throws IllegalArgumentException if the result would exceed the backend's largest tensor
   */
  @Op
  public static Value hanning(OpContext context, long x) {
    return window(context, x, t -> raisedCosine(t, 0.5));
  }

  static Value raisedCosine(Value t, double weight) {
    return t.times(Math.PI).cos().times(weight).plus(1 - weight);
  }

  /**
   * Creates a symmetric Kaiser window.
   *
   * <p>It is {@code i0(beta * sqrt(1 - t * t)) / i0(beta)} for evenly spaced t from -1 to 1.
   *
   * @param x the number of points
   * @param beta the shape parameter: 0 gives a rectangle, and the window narrows as it grows
   * @return a float32 vector of length x, which is {@code [1]} if x is 1 and empty if x is below 1
   * @throws IllegalArgumentException if beta is beyond 713, or the result would exceed the
   *     backend's largest tensor
   */
  @Op
  public static Value kaiser(OpContext context, long x, double beta) {
    if (!(Math.abs(beta) <= LARGEST_BETA)) {
      throw Checks.invalid("beta is " + beta + ", but must be within " + LARGEST_BETA + " of 0");
    }
    return window(
        context,
        x,
        t ->
            SpecialFunctions.i0(t.plus(1).times(t.negative().plus(1)).sqrt().times(beta))
                .dividedBy(SpecialFunctions.i0(t.constant(beta))));
  }

  /** A function of positions from -1 to 1. */
  private static Value window(OpContext context, long length, UnaryOperator<Value> shape) {
    Value positions =
        Formulas.iota(context, Math.max(0, length), DType.FLOAT64)
            .times(2)
            .plus(1 - (double) length)
            .dividedBy(Math.max(1, length - 1));
    return shape.apply(positions).cast(DType.FLOAT32);
  }
}
