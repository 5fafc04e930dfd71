package io.isomer.internal.ops;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/**
 * Quantiles of the normal distribution far from 0, where erf has rounded to 1. It works in float64,
 * with the logarithm of the probability beyond a point.
 */
final class NormalTail {
  /** Where the tail starts. */
  static final int START = 2;

  /** From here on, an asymptotic series takes over from erfc, which would soon underflow. */
  private static final int FAR = 32;

  private static final double[] SERIES = {-945, 105, -15, 3, -1, 1};

  private NormalTail() {}

  /**
   * The point that splits the probability between two ends, both in the upper tail.
   *
   * @param rest the share beyond it, which is above 0
   */
  static Value quantile(Value low, Value high, Value rest) {
    // Squares stay in range, and no probability that float64 can tell from 0 is cut off.
    Value a = low.minimum(low.constant(1e100));
    Value b = high.minimum(a.plus(40));
    Value atLow = mills(a);
    Value beyond = decay(a, atLow, b, mills(b)).negative().exp();
    Value wanted = rest.plus(beyond.times(rest.negative().plus(1))).log().negative();
    // Newton's method, from above on a convex function. The first error is below 0.2.
    return a.context()
        .fold(
            a.times(a).plus(wanted.times(2)).sqrt(),
            0,
            4,
            (z, iteration) -> {
              Value ratio = mills(z);
              return z.minus(decay(a, atLow, z, ratio).minus(wanted).times(ratio));
            });
  }

  /** The logarithm of the probability beyond a, over that beyond z. */
  private static Value decay(Value a, Value millsOfA, Value z, Value millsOfZ) {
    return z.minus(a).times(z.plus(a)).times(0.5).plus(millsOfA.dividedBy(millsOfZ).log());
  }

  /** Mills's ratio: the probability beyond z, over the density at z. */
  private static Value mills(Value z) {
    return z.context()
        .nested(
            () -> {
              Value far = z.isGreater(FAR);
              Value x = z.unless(far, FAR).times(Math.sqrt(0.5));
              return far.select(
                  Formulas.polynomial(z.constant(1).dividedBy(z.times(z)), SERIES).dividedBy(z),
                  x.unary(OpCode.ERFC).times(x.times(x).exp()).times(Math.sqrt(Math.PI / 2)));
            });
  }
}
