package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.inFloat64;
import static io.isomer.internal.ops.Formulas.realFloat;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.DoubleUnaryOperator;

/** The error functions and the Bessel function. */
@Ops(Family.MATH)
public final class SpecialFunctions {
  /** Where the power series of i0 gives way to its asymptotic one. */
  private static final double BESSEL_TAIL = 20;

  private static final double[] BESSEL_SERIES = series(40, k -> 1 / (4 * k * k));
  private static final double[] BESSEL_ASYMPTOTE =
      series(24, k -> Math.pow(2 * k - 1, 2) / (8 * k));

  private SpecialFunctions() {}

  /**
   * Computes the Gauss error function of each element.
   *
   * <p>The result lies from -1 to 1. Where {@code 1 - erf(x)} is needed, {@code erfc} is more
   * accurate.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value erf(Value x) {
    return realFloat(x).unary(OpCode.ERF);
  }

  /**
   * Computes the complementary error function of each element, {@code 1 - erf(x)}.
   *
   * <p>It stays accurate for large x, where the subtraction would give 0.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value erfc(Value x) {
    return realFloat(x).unary(OpCode.ERFC);
  }

  /**
   * Computes the inverse of the error function {@code erf} for each element.
   *
   * <p>-1 and 1 give -inf and +inf, and a value beyond them gives NaN.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value erfinv(Value x) {
    return inFloat64(x, InverseErf::of);
  }

  /**
   * Computes the modified Bessel function of the first kind, of order 0, for each element.
   *
   * <p>Both infinities give +inf.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value i0(Value x) {
    return inFloat64(
        x,
        a -> {
          Value isFar = a.abs().isGreater(BESSEL_TAIL);
          Value near = a.unless(isFar, 0);
          Value far = a.abs().unless(isFar.not(), BESSEL_TAIL);
          Value half = far.times(0.5).exp();
          Value tail =
              Formulas.polynomial(Arithmetic.reciprocal(far), BESSEL_ASYMPTOTE)
                  .times(half)
                  .dividedBy(far.sqrt().times(Math.sqrt(2 * Math.PI)))
                  .times(half);
          return isFar
              .select(tail, Formulas.polynomial(near.times(near), BESSEL_SERIES))
              .unless(Predicates.isinf(a), Double.POSITIVE_INFINITY);
        });
  }

  /** From the ratio of each coefficient to the one before, with the highest power first. */
  static double[] series(int degree, DoubleUnaryOperator ratio) {
    double[] coefficients = new double[degree + 1];
    coefficients[degree] = 1;
    for (int k = 1; k <= degree; k++) {
      coefficients[degree - k] = coefficients[degree - k + 1] * ratio.applyAsDouble(k);
    }
    return coefficients;
  }
}
