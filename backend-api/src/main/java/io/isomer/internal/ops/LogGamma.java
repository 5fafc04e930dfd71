package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.inFloat64;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.stream.IntStream;

/** The logarithm of the gamma function, from a series about 2 and from Stirling's. */
@Ops(Family.MATH)
public final class LogGamma {
  private static final int STIRLING_FROM = 10;
  private static final int DEGREE = 28;
  private static final double EULER = 0.5772156649015329;

  /** B(2n) / (2n (2n - 1)), with the highest power first. */
  private static final double[] STIRLING = {
    1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12
  };

  private static final double[] ABOUT_TWO =
      IntStream.rangeClosed(0, DEGREE)
          .map(i -> DEGREE - i)
          .mapToDouble(k -> k < 2 ? k * (1 - EULER) : (k % 2 == 0 ? 1 : -1) * zetaLessOne(k) / k)
          .toArray();

  private LogGamma() {}

  /** A thousand terms, smallest first, and the rest by Euler and Maclaurin. */
  private static double zetaLessOne(int k) {
    double last = 1000;
    double sum = Math.pow(last, -k) * (last / (k - 1) + 0.5 + k / (12 * last));
    for (int n = (int) last - 1; n >= 2; n--) {
      sum += Math.pow(n, -k);
    }
    return sum;
  }

  /**
   * Computes the natural logarithm of the absolute value of the gamma function, for each element.
   *
   * <p>It is +inf at 0 and at the negative integers.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value lgamma(Value x) {
    return inFloat64(
        x,
        a -> {
          Value isNegative = a.isLess(0);
          Value positive = ofPositive(a.abs());
          Value below = a.unless(isNegative.not(), -0.5);
          Value sine = below.minus(below.unary(OpCode.ROUND)).times(Math.PI).sin();
          Value reflected =
              sine.abs().dividedBy(Math.PI).log().plus(below.abs().log()).plus(positive).negative();
          Value isPole =
              a.isEqual(a.unary(OpCode.ROUND))
                  .and(isNegative)
                  .or(a.isEqual(Double.POSITIVE_INFINITY));
          return isNegative.select(reflected, positive).unless(isPole, Double.POSITIVE_INFINITY);
        });
  }

  private static Value ofPositive(Value x) {
    Value isNear = x.isLess(STIRLING_FROM);
    Value far = x.unless(isNear, STIRLING_FROM);
    Value inverse = Arithmetic.reciprocal(far);
    Value tail =
        far.plus(-0.5)
            .times(far.log().plus(-1))
            .plus(0.5 * Math.log(2 * Math.PI) - 0.5)
            .plus(Formulas.polynomial(inverse.times(inverse), STIRLING).times(inverse));
    return isNear.select(near(x.unless(isNear.not(), 2)), tail);
  }

  /**
   * Moves to within a half of 2, one whole step at a time, so that the zeros at 1 and 2 are exact.
   */
  private static Value near(Value x) {
    Value whole = x.unary(OpCode.ROUND);
    Value rest = x.minus(whole);
    Value product =
        x.context()
            .fold(
                x.constant(1),
                2,
                STIRLING_FROM,
                (partial, i) -> partial.times(rest.plus(i).unless(whole.isLess(i + 1), 1)));
    return Formulas.polynomial(rest, ABOUT_TWO)
        .plus(product.log())
        .minus(rest.unless(whole.isGreater(1), 0).log1p())
        .minus(rest.unless(whole.isGreater(0), 1).log());
  }
}
