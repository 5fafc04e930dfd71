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

  @Op
  public static Value erf(Value x) {
    return realFloat(x).unary(OpCode.ERF);
  }

  @Op
  public static Value erfc(Value x) {
    return realFloat(x).unary(OpCode.ERFC);
  }

  @Op
  public static Value erfinv(Value x) {
    return inFloat64(x, InverseErf::of);
  }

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
