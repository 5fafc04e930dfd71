package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.inFloat64;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Operations on the exponents, neighbours and limits of floats. */
@Ops(Family.MATH)
public final class FloatingPoint {
  /** Past this, every float64 overflows or vanishes. */
  private static final int MOST_DOUBLINGS = 2200;

  private FloatingPoint() {}

  /**
   * Multiplies x1 by 2 to the power x2, element-wise.
   *
   * <p>It overflows only if the result does.
   *
   * @param x1 the values to scale, a real tensor
   * @param x2 the exponents, an integer tensor that broadcasts with x1
   * @return a tensor of the broadcast shape and x1's dtype; bools and integers give float32, or
   *     float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, x2 does not hold integers, or
   *     x1 holds complex numbers, strings or float8
   */
  @Op
  public static Value ldexp(Value x1, Value x2) {
    // Three factors, each made of its bits, since one may not reach from the least float to the
    // largest.
    Checks.integer(x2.dtype(), "the exponents");
    return inFloat64(
        x1,
        a -> {
          Value exponent = x2.asIndices().clamped(-MOST_DOUBLINGS, MOST_DOUBLINGS);
          Value third = exponent.binary(OpCode.FLOOR_DIVIDE, exponent.constant(3));
          Value factor = powerOfTwo(third);
          return a.times(factor).times(factor).times(powerOfTwo(exponent.minus(third.times(2))));
        });
  }

  private static Value powerOfTwo(Value exponent) {
    return exponent.plus(1023).times(1L << 52).view(DType.FLOAT64, exponent.dims());
  }

  /**
   * Finds the next representable float after x1 in the direction of x2, element-wise.
   *
   * <p>The result is x2 where the two are equal, and NaN where either is NaN. It is exact on every
   * backend, subnormals included. No gradient flows through it.
   *
   * @param x1 the values to start from: a real tensor or a number
   * @param x2 the values to move towards: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value nextafter(Input x1, Input x2) {
    // Counts in integers, which no backend flushes.
    Operands operands = Operands.of(x1, x2);
    DType dtype = Promotion.inexact(Checks.real(operands.promoted()));
    Value[] both = operands.as(dtype);
    Value bits = bitsOf(both[0]);
    Value from = ordinal(bits);
    Value to = ordinal(bitsOf(both[1]));
    Value next = from.isLess(to).select(from.plus(1), from.plus(-1));
    Value negative = next.isLess(0).or(next.isEqual(0).and(bits.isLess(0)));
    Value sign = bits.constant(Literals.lowest(bits.dtype())).onlyWhere(negative);
    Value moved = from.isEqual(to).select(bitsOf(both[1]), next.abs().or(sign));
    return moved.view(dtype, moved.dims()).unless(both[0].isNaN().or(both[1].isNaN()), Double.NaN);
  }

  /**
   * Replaces NaN and the infinities with finite numbers.
   *
   * <p>The two parts of a complex number are treated separately, and integers and bools keep their
   * values. A replaced element gets a gradient of 0.
   *
   * @param x a numeric tensor of any shape
   * @param nan the value for NaN; 0 by default
   * @param posinf the value for +inf; null, the default, means the largest finite value of x's
   *     dtype
   * @param neginf the value for -inf; null, the default, means the lowest finite value of x's dtype
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value nanToNum(
      Value x,
      @Default("0.0") double nan,
      @Default("null") @Nullable Double posinf,
      @Default("null") @Nullable Double neginf) {
    if (x.dtype().isComplex()) {
      return ComplexNumbers.ofParts(
          nanToNum(ComplexNumbers.real(x), nan, posinf, neginf),
          nanToNum(ComplexNumbers.imag(x), nan, posinf, neginf));
    }
    if (!Checks.arithmetic(x.dtype()).isFloat()) {
      return x;
    }
    double largest = Formulas.largest(x.dtype());
    return x.unless(x.isNaN(), nan)
        .unless(Predicates.isposinf(x), Objects.requireNonNullElse(posinf, largest))
        .unless(Predicates.isneginf(x), Objects.requireNonNullElse(neginf, -largest));
  }

  /**
   * Converts a tensor to another dtype, clamping the values that are out of its range.
   *
   * <p>Unlike {@code cast}, it never wraps or overflows. An infinity becomes the nearest finite
   * value that both dtypes hold. An integer dtype drops fractions and turns NaN into 0. As a bool,
   * 0 and negative numbers are false.
   *
   * <pre>{@code
   * k.saturateCast(k.array(new int[] {-5, 100, 300}), DType.UINT8); // [0, 100, 255]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param dtype the dtype of the result, a real one
   * @return a tensor of x's shape and the given dtype
   * @throws IllegalArgumentException if x or the dtype is complex or string
   */
  @Op
  public static Value saturateCast(Value x, DType dtype) {
    DType source = Checks.numeric(x.dtype());
    if (source.isComplex() || Checks.numeric(dtype).isComplex()) {
      throw invalid("needs real numbers, not " + source + " and " + dtype);
    }
    if (dtype == DType.BOOL) {
      return x.cast(DType.FLOAT64).isAtMost(Constants.scalar(x.context(), DType.FLOAT64, 0)).not();
    }
    if (source.isInteger() && dtype.isInteger()) {
      return x.clamped(
              Literals.lowest(source).max(Literals.lowest(dtype)),
              Literals.highest(source).min(Literals.highest(dtype)))
          .cast(dtype);
    }
    if (!dtype.isFloat() || (!source.isFloat() && Formulas.largest(dtype) > 0x1p64)) {
      return x.cast(dtype);
    }
    double most =
        source.isFloat()
            ? Math.min(Formulas.largest(source), Formulas.largest(dtype))
            : Formulas.largest(dtype);
    return x.cast(DType.FLOAT64).clamped(-most, most).cast(dtype);
  }

  /**
   * Integers in the order of some reals, with the zeros equal and NaN on top. A shape must not
   * depend on flushing.
   */
  static Value keys(Value x) {
    if (!x.dtype().isFloat()) {
      return x;
    }
    Value bits = bitsOf(x);
    return ordinal(bits).unless(Predicates.isnan(x), Literals.highest(bits.dtype()));
  }

  private static Value ordinal(Value bits) {
    Value size = bits.and(bits.constant(Literals.highest(bits.dtype())));
    return bits.isLess(0).select(size.negative(), size);
  }

  static Value bitsOf(Value floats) {
    return floats.detached().view(DType.of("int" + 8 * floats.dtype().itemSize()), floats.dims());
  }
}
