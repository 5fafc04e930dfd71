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

  /**
   * Computes the square root of each element.
   *
   * <p>A negative real gives NaN, and a complex number its principal root. The gradient at 0 is
   * infinite.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value sqrt(Value x) {
    return Formulas.elementary(x, OpCode.SQRT);
  }

  /**
   * Computes the reciprocal of the square root of each element, {@code 1 / sqrt(x)}.
   *
   * <p>0 gives infinity, and a negative real gives NaN.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value rsqrt(Value x) {
    return Formulas.elementary(x, OpCode.RSQRT);
  }

  /**
   * Computes the real cube root of each element.
   *
   * <p>A negative number has a negative root. The gradient at 0 is infinite.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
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

  /**
   * Computes the exponential of each element, e to the power x.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value exp(Value x) {
    return Formulas.elementary(x, OpCode.EXP);
  }

  /**
   * Computes 2 to the power of each element.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value exp2(Value x) {
    Value exponent = x.cast(Formulas.commonFloat(x));
    return exponent.constant(2).binary(OpCode.POWER, exponent);
  }

  /**
   * Computes {@code exp(x) - 1} for each element.
   *
   * <p>It stays accurate near 0, where subtracting 1 from {@code exp(x)} would lose digits.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value expm1(Value x) {
    return Formulas.elementary(x, OpCode.EXPM1);
  }

  /**
   * Computes the natural logarithm of each element.
   *
   * <p>0 gives -inf, and a negative real gives NaN. A complex number gives the principal value.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value log(Value x) {
    return Formulas.elementary(x, OpCode.LOG);
  }

  /**
   * Computes the base-2 logarithm of each element.
   *
   * <p>0 gives -inf, and a negative real gives NaN. A power of 2 gives its exponent exactly.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value log2(Value x) {
    return logarithm(x, 2);
  }

  /**
   * Computes the base-10 logarithm of each element.
   *
   * <p>0 gives -inf, and a negative real gives NaN. A power of 10 gives its exponent exactly.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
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

  /**
   * Computes {@code log(1 + x)} for each element.
   *
   * <p>It stays accurate near 0, where adding 1 first would lose digits. -1 gives -inf, and a real
   * below -1 gives NaN.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value log1p(Value x) {
    return Formulas.elementary(x, OpCode.LOG1P);
  }

  /**
   * Computes {@code log(exp(x1) + exp(x2))} element-wise, without overflow.
   *
   * <p>Use it to add probabilities that are held as logarithms. An operand of -inf adds nothing,
   * and gets a gradient of 0.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value logaddexp(Input x1, Input x2) {
    return ofTwo(x1, x2, (a, b) -> masked(logOfSum(a, b)));
  }

  /**
   * Computes {@code log2(exp2(x1) + exp2(x2))} element-wise, without overflow.
   *
   * <p>Use it to add probabilities that are held as base-2 logarithms. An operand of -inf adds
   * nothing, and gets a gradient of 0.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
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
