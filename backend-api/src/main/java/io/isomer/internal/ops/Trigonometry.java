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

  @Op
  public static Value sin(Value x) {
    return Formulas.elementary(x, OpCode.SIN);
  }

  @Op
  public static Value cos(Value x) {
    return Formulas.elementary(x, OpCode.COS);
  }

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

  @Op
  public static Value arcsin(Value x) {
    return either(
        x, real -> inFloat64(real, a -> atan2(a, cosineOf(a))), Trigonometry::complexArcsin);
  }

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

  @Op
  public static Value arctan(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> atan2(a, a.constant(1))),
        z -> overI(Hyperbolic.arctanh(timesI(z))));
  }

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

  @Op
  public static Value deg2rad(Value x) {
    return rounded(x, a -> a.times(Math.PI / 180));
  }

  @Op
  public static Value rad2deg(Value x) {
    return rounded(x, a -> a.times(180 / Math.PI));
  }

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
