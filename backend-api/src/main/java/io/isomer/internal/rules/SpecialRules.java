package io.isomer.internal.rules;

import static io.isomer.internal.rules.Formulas.inFloat64;
import static io.isomer.internal.rules.Formulas.ofTwo;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;

/** The rules of the logarithms, roots and special functions that are composed. */
public final class SpecialRules {

  /** Where the power series of i0 gives way to its asymptotic one. */
  private static final double BESSEL_TAIL = 20;

  private static final double[] BESSEL_SERIES = series(40, k -> 1 / (4 * k * k));
  private static final double[] BESSEL_ASYMPTOTE =
      series(24, k -> Math.pow(2 * k - 1, 2) / (8 * k));

  private SpecialRules() {}

  /** From the ratio of each coefficient to the one before, with the highest power first. */
  static double[] series(int degree, DoubleUnaryOperator ratio) {
    double[] coefficients = new double[degree + 1];
    coefficients[degree] = 1;
    for (int k = 1; k <= degree; k++) {
      coefficients[degree - k] = coefficients[degree - k + 1] * ratio.applyAsDouble(k);
    }
    return coefficients;
  }

  public static Value log2(Value x) {
    return logarithm(x, 2);
  }

  public static Value log10(Value x) {
    return logarithm(x, 10);
  }

  /** A power of the base gives its exponent exactly. */
  private static Value logarithm(Value x, int base) {
    if (x.dtype().isComplex()) {
      return x.log().dividedBy(Math.log(base));
    }
    boolean isDouble = Formulas.commonFloat(x) == DType.FLOAT64;
    return inFloat64(
        x,
        a -> {
          Value rough = a.log().dividedBy(Math.log(base));
          if (!isDouble) {
            return rough;
          }
          Value whole = rough.unary(OpCode.ROUND);
          Value isPower =
              a.constant(base).binary(OpCode.POWER, whole).isEqual(a).and(rough.isFinite());
          return rough.plus(whole.minus(rough.detached()).onlyWhere(isPower));
        });
  }

  public static Value exp2(Value x) {
    Value exponent = x.cast(Formulas.commonFloat(x));
    return exponent.constant(2).binary(OpCode.POWER, exponent);
  }

  /** A step of Newton's makes up for the rounding of a third. */
  public static Value cbrt(Value x) {
    return inFloat64(
        x,
        a -> {
          Value size = a.abs();
          Value rough = size.binary(OpCode.POWER, a.constant(1.0 / 3));
          Value atAnEnd = rough.isGreater(0).and(rough.isFinite()).not();
          Value guess = rough.unless(atAnEnd, 1);
          Value error = guess.minus(size.unless(atAnEnd, 1).dividedBy(guess.times(guess)));
          Value fine = rough.minus(error.dividedBy(3));
          return NumberRules.signbit(a).select(fine.negative(), fine);
        });
  }

  public static Value reciprocal(Value x) {
    Value divisor = x.cast(Formulas.commonFloat(x));
    return divisor.constant(1).dividedBy(divisor);
  }

  public static Value erfc(Value x) {
    return MathRules.realFloat(x).unary(OpCode.ERFC);
  }

  public static Value erfinv(Value x) {
    return inFloat64(x, InverseErf::of);
  }

  public static Value i0(Value x) {
    return inFloat64(
        x,
        a -> {
          Value isFar = a.abs().isGreater(BESSEL_TAIL);
          Value near = a.unless(isFar, 0);
          Value far = a.abs().unless(isFar.not(), BESSEL_TAIL);
          Value half = far.times(0.5).exp();
          Value tail =
              Formulas.polynomial(reciprocal(far), BESSEL_ASYMPTOTE)
                  .times(half)
                  .dividedBy(far.sqrt().times(Math.sqrt(2 * Math.PI)))
                  .times(half);
          return isFar
              .select(tail, Formulas.polynomial(near.times(near), BESSEL_SERIES))
              .unless(ComparisonRules.isinf(a), Double.POSITIVE_INFINITY);
        });
  }

  public static Value logaddexp(Operands operands) {
    return ofTwo(operands, (a, b) -> masked(logOfSum(a, b)));
  }

  public static Value logaddexp2(Operands operands) {
    return ofTwo(
        operands,
        (a, b) -> masked(aboveTheLarger(a, b, gap -> exp2(gap).log1p().dividedBy(Math.log(2)))));
  }

  /** Two operands of -inf get no gradient, as in logsumexp. */
  private static Value masked(Value sum) {
    return Formulas.stopGradientWhere(sum, () -> sum.isEqual(Double.NEGATIVE_INFINITY));
  }

  static Value logOfSum(Value a, Value b) {
    return aboveTheLarger(a, b, gap -> gap.exp().log1p());
  }

  /** The formula holds for either choice, so a tie is no kink. */
  private static Value aboveTheLarger(Value a, Value b, UnaryOperator<Value> rise) {
    Value swapped = a.isLess(b);
    Value larger = swapped.select(b, a);
    Value gap = swapped.select(a, b).minus(larger);
    return larger.plus(rise.apply(gap.unless(a.isEqual(b).and(gap.isNaN()), 0)));
  }
}
