package io.isomer.internal.ops;

import static io.isomer.internal.ops.ComplexNumbers.conj;
import static io.isomer.internal.ops.ComplexNumbers.imag;
import static io.isomer.internal.ops.ComplexNumbers.ofParts;
import static io.isomer.internal.ops.ComplexNumbers.real;
import static io.isomer.internal.ops.Formulas.inFloat64;
import static io.isomer.internal.ops.Formulas.ofTwo;
import static io.isomer.internal.ops.Formulas.rounded;

import io.isomer.DType;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The trigonometric functions and their inverses. */
@Ops(Family.MATH)
public final class Trigonometry {
  private static final double[] SINC_SERIES =
      SpecialFunctions.series(9, k -> -1 / (2 * k * (2 * k + 1)));

  private Trigonometry() {}

  /**
   * Computes the sine of each element.
   *
   * @param x the angles in radians, a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value sin(Value x) {
    return Formulas.elementary(x, OpCode.SIN);
  }

  /**
   * Computes the cosine of each element.
   *
   * @param x the angles in radians, a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value cos(Value x) {
    return Formulas.elementary(x, OpCode.COS);
  }

  /**
   * Computes the tangent of each element.
   *
   * @param x the angles in radians, a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value tan(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> a.sin().dividedBy(a.cos())),
        z -> overI(timesI(z).unary(OpCode.TANH)));
  }

  static Value either(Value x, UnaryOperator<Value> ofReal, UnaryOperator<Value> ofComplex) {
    return x.dtype().isComplex()
        ? ofComplex.apply(x.cast(DType.COMPLEX128)).cast(x.dtype())
        : ofReal.apply(x);
  }

  /**
   * Computes the inverse sine of each element, in radians.
   *
   * <p>A real from -1 to 1 gives an angle from -pi/2 to pi/2, and any other real gives NaN.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value arcsin(Value x) {
    return either(
        x, real -> inFloat64(real, a -> atan2(a, cosineOf(a))), Trigonometry::complexArcsin);
  }

  /**
   * Computes the inverse cosine of each element, in radians.
   *
   * <p>A real from -1 to 1 gives an angle from 0 to pi, and any other real gives NaN.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value arccos(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> atan2(cosineOf(a), a)),
        z -> {
          Value below = rootOfOnePlus(z.negative());
          Value above = rootOfOnePlus(z);
          return ofParts(
              atan2(real(below), real(above)).times(2),
              Hyperbolic.arcsinh(imag(conj(above).times(below))));
        });
  }

  private static Value cosineOf(Value sine) {
    return sine.plus(1).sqrt().times(sine.negative().plus(1).sqrt());
  }

  /**
   * Computes the inverse tangent of each element, in radians.
   *
   * <p>A real gives an angle from -pi/2 to pi/2. For the angle of a point in any quadrant, use
   * {@code arctan2}.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value arctan(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> atan2(a, a.constant(1))),
        z -> overI(Hyperbolic.arctanh(timesI(z))));
  }

  /**
   * Computes the angle of each point whose y coordinate is x1 and whose x coordinate is x2.
   *
   * <p>The angle is in radians, from -pi to pi, as in {@code Math.atan2}. The gradient at the
   * origin is NaN.
   *
   * @param x1 the y coordinates: a real tensor or a number
   * @param x2 the x coordinates: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value arctan2(Input x1, Input x2) {
    return ofTwo(x1, x2, Trigonometry::atan2);
  }

  /** An engine need only have it for float64. */
  static Value atan2(Value y, Value x) {
    return y.cast(DType.FLOAT64).binary(OpCode.ATAN2, x.cast(DType.FLOAT64)).cast(y.dtype());
  }

  /** Products of the roots of 1 - z and 1 + z neither cancel nor cross a branch cut. */
  static Value complexArcsin(Value z) {
    Value below = rootOfOnePlus(z.negative());
    Value above = rootOfOnePlus(z);
    return ofParts(
        atan2(real(z), real(below.times(above))),
        Hyperbolic.arcsinh(imag(conj(below).times(above))));
  }

  /** By parts, to keep the sign of a zero, which names the side of a cut. */
  static Value rootOfOnePlus(Value z) {
    return ofParts(real(z).plus(1), imag(z)).sqrt();
  }

  static Value timesI(Value z) {
    return ofParts(imag(z).negative(), real(z));
  }

  static Value overI(Value z) {
    return ofParts(imag(z), real(z).negative());
  }

  /**
   * Computes the hypotenuse {@code sqrt(x1 * x1 + x2 * x2)} element-wise.
   *
   * <p>It overflows only if the result does. An infinite operand gives +inf, even beside NaN. The
   * gradient is 0 where both operands are 0.
   *
   * @param x1 one leg: a real tensor or a number
   * @param x2 the other leg: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value hypot(Input x1, Input x2) {
    return ofTwo(x1, x2, Trigonometry::length);
  }

  /** In float64, since the gradient is scaled up before it is scaled down again. */
  static Value length(Value a, Value b) {
    return scaledLength(a.cast(DType.FLOAT64), b.cast(DType.FLOAT64)).cast(a.dtype());
  }

  private static Value scaledLength(Value a, Value b) {
    Value longer = a.detached().abs().maximum(b.detached().abs());
    Value scale = longer.unless(longer.isGreater(0).and(longer.isFinite()).not(), 1);
    Value p = a.dividedBy(scale);
    Value q = b.dividedBy(scale);
    return Formulas.root(p.times(p).plus(q.times(q)))
        .times(scale)
        .unless(Predicates.isinf(a).or(Predicates.isinf(b)), Double.POSITIVE_INFINITY);
  }

  /**
   * Converts angles from degrees to radians.
   *
   * @param x the angles in degrees, a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value deg2rad(Value x) {
    return rounded(x, a -> a.times(Math.PI / 180));
  }

  /**
   * Converts angles from radians to degrees.
   *
   * @param x the angles in radians, a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value rad2deg(Value x) {
    return rounded(x, a -> a.times(180 / Math.PI));
  }

  /**
   * Computes the normalized sinc function of each element, {@code sin(pi * x) / (pi * x)}.
   *
   * <p>It is 1 at 0, and exactly 0 at every other integer.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value sinc(Value x) {
    // Whole turns go first, so that its roots are exact. Near 0 the quotient's gradient would
    // cancel.
    return inFloat64(
        x,
        a -> {
          Value whole = a.unary(OpCode.ROUND);
          Value sine =
              a.minus(whole).times(Math.PI).sin().times(whole.mod(a.constant(2)).times(-2).plus(1));
          Value small = a.abs().isLess(0.25);
          Value angle = a.onlyWhere(small).times(Math.PI);
          Value series = Formulas.polynomial(angle.times(angle), SINC_SERIES);
          return small.select(series, sine.dividedBy(Math.PI).dividedBy(a.unless(small, 1)));
        });
  }
}
