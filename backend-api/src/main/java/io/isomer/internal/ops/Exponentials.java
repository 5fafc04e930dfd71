package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.inFloat64;
import static io.isomer.internal.ops.Formulas.ofTwo;

import io.isomer.DType;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** Roots, exponentials and logarithms. */
@Ops(Family.MATH)
public final class Exponentials {

  private Exponentials() {}

  @Op
  public static Value sqrt(Value x) {
    return Formulas.elementary(x, OpCode.SQRT);
  }

  @Op
  public static Value rsqrt(Value x) {
    return Formulas.elementary(x, OpCode.RSQRT);
  }

  @Op
  public static Value cbrt(Value x) {
    // One Newton iteration makes up for the rounding of a third.
    return inFloat64(
        x,
        a -> {
          Value size = a.abs();
          Value rough = size.binary(OpCode.POWER, a.constant(1.0 / 3));
          Value atAnEnd = rough.isGreater(0).and(rough.isFinite()).not();
          Value guess = rough.unless(atAnEnd, 1);
          Value error = guess.minus(size.unless(atAnEnd, 1).dividedBy(guess.times(guess)));
          Value fine = rough.minus(error.dividedBy(3));
          return Predicates.signbit(a).select(fine.negative(), fine);
        });
  }

  @Op
  public static Value exp(Value x) {
    return Formulas.elementary(x, OpCode.EXP);
  }

  @Op
  public static Value exp2(Value x) {
    Value exponent = x.cast(Formulas.commonFloat(x));
    return exponent.constant(2).binary(OpCode.POWER, exponent);
  }

  @Op
  public static Value expm1(Value x) {
    return Formulas.elementary(x, OpCode.EXPM1);
  }

  @Op
  public static Value log(Value x) {
    return Formulas.elementary(x, OpCode.LOG);
  }

  @Op
  public static Value log2(Value x) {
    return logarithm(x, 2);
  }

  @Op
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

  @Op
  public static Value log1p(Value x) {
    return Formulas.elementary(x, OpCode.LOG1P);
  }

  @Op
  public static Value logaddexp(Input x1, Input x2) {
    return ofTwo(x1, x2, (a, b) -> masked(logOfSum(a, b)));
  }

  @Op
  public static Value logaddexp2(Input x1, Input x2) {
    return ofTwo(
        x1,
        x2,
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
