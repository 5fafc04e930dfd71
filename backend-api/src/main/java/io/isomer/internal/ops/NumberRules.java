package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.inFloat64;
import static io.isomer.internal.ops.Formulas.ofTwo;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that look at signs, digits and special values. */
public final class NumberRules {

  /** Past this, every float64 overflows or vanishes. */
  private static final int MOST_DOUBLINGS = 2200;

  private NumberRules() {}

  public static Value fabs(Value x) {
    return MathRules.realFloat(x).abs();
  }

  public static Value trunc(Value x) {
    return Checks.real(x.dtype()).isFloat()
        ? x.isLess(0).select(x.unary(OpCode.CEIL), x.unary(OpCode.FLOOR))
        : x;
  }

  public static Value divideNoNan(Operands operands) {
    Value[] both = operands.as(Promotion.inexact(Checks.arithmetic(operands.promoted())));
    Value zero = both[1].isEqual(0);
    return both[0].dividedBy(both[1].unless(zero, 1)).unless(zero, 0);
  }

  public static Value heaviside(Operands operands) {
    return ofTwo(
        operands,
        (x, atZero) ->
            x.isEqual(0)
                .select(atZero, x.detached().unless(x.isLess(0), 0).unless(x.isGreater(0), 1)));
  }

  public static Value fmax(Operands operands) {
    Value[] both = operands.as(Checks.real(operands.promoted()));
    return both[1].isLess(both[0]).or(both[1].isNaN()).select(both[0], both[1]);
  }

  public static Value fmin(Operands operands) {
    Value[] both = operands.as(Checks.real(operands.promoted()));
    return both[0].isLess(both[1]).or(both[1].isNaN()).select(both[0], both[1]);
  }

  public static Value fmod(Operands operands) {
    Value[] both = operands.as(Promotion.boolAsInt32(Checks.real(operands.promoted())));
    Value a = both[0];
    Value b = both[1];
    if (a.dtype().isFloat()) {
      Value size = a.abs().mod(b.abs());
      return a.isLess(0).select(size.negative(), size);
    }
    Value floored = a.mod(b);
    return floored.minus(b.onlyWhere(a.isLess(0).xor(b.isLess(0)).and(floored.isEqual(0).not())));
  }

  public static Value gcd(Operands operands) {
    return gcd(integers(operands));
  }

  /** Euclid's algorithm needs at most one and a half rounds for each bit. */
  private static Value gcd(Value[] both) {
    Value[] last =
        both[0]
            .context()
            .foldMany(
                both,
                12 * both[0].dtype().itemSize() + 2,
                (pair, round) ->
                    new Value[] {
                      pair[1].isEqual(0).select(pair[0], pair[1]), pair[0].mod(pair[1])
                    });
    return ArithmeticRules.abs(last[0]);
  }

  public static Value lcm(Operands operands) {
    Value[] both = integers(operands);
    return ArithmeticRules.abs(both[0].binary(OpCode.FLOOR_DIVIDE, gcd(both)))
        .times(ArithmeticRules.abs(both[1]));
  }

  private static Value[] integers(Operands operands) {
    return operands.as(Checks.integer(operands.promoted(), "the operands"));
  }

  /**
   * Three factors, each made of its bits, since one may not reach from the least float to the
   * largest.
   */
  public static Value ldexp(Value x1, Value x2) {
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

  /** Counts in integers, which no backend flushes. */
  public static Value nextafter(Operands operands) {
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
   * Integers in the order of some reals, with the zeros equal and NaN on top. A shape must not
   * depend on flushing.
   */
  static Value keys(Value x) {
    if (!x.dtype().isFloat()) {
      return x;
    }
    Value bits = bitsOf(x);
    return ordinal(bits).unless(ComparisonRules.isnan(x), Literals.highest(bits.dtype()));
  }

  private static Value ordinal(Value bits) {
    Value size = bits.and(bits.constant(Literals.highest(bits.dtype())));
    return bits.isLess(0).select(size.negative(), size);
  }

  private static Value bitsOf(Value floats) {
    return floats.detached().view(DType.of("int" + 8 * floats.dtype().itemSize()), floats.dims());
  }

  public static Value signbit(Value x) {
    return x.dtype().isFloat()
        ? bitsOf(x).isLess(0)
        : x.cast(Promotion.boolAsInt32(Checks.real(x.dtype()))).isLess(0);
  }

  public static Value isneginf(Value x) {
    return MathRules.realFloat(x).isEqual(Double.NEGATIVE_INFINITY);
  }

  public static Value isposinf(Value x) {
    return MathRules.realFloat(x).isEqual(Double.POSITIVE_INFINITY);
  }

  public static Value isreal(Value x) {
    return ArithmeticRules.imag(x).isEqual(0);
  }

  public static Value isclose(Operands operands, double rtol, double atol, boolean equalNan) {
    DType dtype = Promotion.inexact(Checks.arithmetic(operands.promoted()));
    DType wide = dtype.isComplex() ? DType.COMPLEX128 : DType.FLOAT64;
    boolean hasIntegers =
        Stream.of(operands.get(0), operands.get(1))
            .anyMatch(x -> x instanceof Value tensor && tensor.dtype().isInteger());
    Value[] both = operands.as(hasIntegers || operands.promoted().isInteger() ? wide : dtype);
    Value a = both[0].cast(wide);
    Value b = both[1].cast(wide);
    Value near =
        a.context()
            .in(
                OpFlag.EXACT,
                () ->
                    ArithmeticRules.abs(a.minus(b))
                        .isAtMost(ArithmeticRules.abs(b).times(rtol).plus(atol)));
    Value close = near.and(a.isFinite()).and(b.isFinite()).or(a.isEqual(b));
    return equalNan ? close.or(a.isNaN().and(b.isNaN())) : close;
  }

  public static Value allclose(Operands operands, double rtol, double atol, boolean equalNan) {
    return ReductionRules.all(isclose(operands, rtol, atol, equalNan), null, false);
  }

  public static Value nanToNum(
      Value x, double nan, @Nullable Double posinf, @Nullable Double neginf) {
    if (x.dtype().isComplex()) {
      return ArithmeticRules.complex(
          nanToNum(ArithmeticRules.real(x), nan, posinf, neginf),
          nanToNum(ArithmeticRules.imag(x), nan, posinf, neginf));
    }
    if (!Checks.arithmetic(x.dtype()).isFloat()) {
      return x;
    }
    double largest = Formulas.largest(x.dtype());
    return x.unless(x.isNaN(), nan)
        .unless(isposinf(x), Objects.requireNonNullElse(posinf, largest))
        .unless(isneginf(x), Objects.requireNonNullElse(neginf, -largest));
  }

  public static Value saturateCast(Value x, DType dtype) {
    DType source = Checks.numeric(x.dtype());
    if (source.isComplex() || Checks.numeric(required(dtype, "dtype")).isComplex()) {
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

  public static Value viewAsComplex(Value x) {
    if (x.rank() == 0 || x.dim(-1) != 2) {
      throw invalid("the last axis of " + x.type() + " must hold 2 parts");
    }
    Value parts = x.cast(Promotion.complexOf(Checks.real(x.dtype())).realPart());
    return ArithmeticRules.complex(parts.part(-1, 0, 1), parts.part(-1, 1, 1))
        .reshape(Arrays.copyOf(x.dims(), x.rank() - 1));
  }

  public static Value viewAsReal(Value x) {
    return LayoutRules.stack(List.of(ArithmeticRules.real(x), ArithmeticRules.imag(x)), -1);
  }
}
