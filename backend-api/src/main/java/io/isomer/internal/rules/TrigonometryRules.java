package io.isomer.internal.rules;

import static io.isomer.internal.rules.ArithmeticRules.complex;
import static io.isomer.internal.rules.ArithmeticRules.conj;
import static io.isomer.internal.rules.ArithmeticRules.imag;
import static io.isomer.internal.rules.ArithmeticRules.real;
import static io.isomer.internal.rules.Formulas.inFloat64;
import static io.isomer.internal.rules.Formulas.ofTwo;
import static io.isomer.internal.rules.Formulas.root;
import static io.isomer.internal.rules.Formulas.rounded;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of the circular and hyperbolic functions that are composed. */
public final class TrigonometryRules {

  /** From here on, 1 is nothing beside a square, which float32 still holds. */
  private static final double LARGE = 1e9;

  private static final double[] SINC_SERIES =
      SpecialRules.series(9, k -> -1 / (2 * k * (2 * k + 1)));

  private TrigonometryRules() {}

  private static Value either(
      Value x, UnaryOperator<Value> ofReal, UnaryOperator<Value> ofComplex) {
    return x.dtype().isComplex()
        ? ofComplex.apply(x.cast(DType.COMPLEX128)).cast(x.dtype())
        : ofReal.apply(x);
  }

  public static Value tan(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> a.sin().dividedBy(a.cos())),
        z -> turnedBack(turned(z).unary(OpCode.TANH)));
  }

  public static Value arcsin(Value x) {
    return either(
        x, real -> inFloat64(real, a -> atan2(a, cosineOf(a))), TrigonometryRules::complexArcsin);
  }

  public static Value arccos(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> atan2(cosineOf(a), a)),
        z -> {
          Value below = rootOfOnePlus(z.negative());
          Value above = rootOfOnePlus(z);
          return complex(
              atan2(real(below), real(above)).times(2), arcsinh(imag(conj(above).times(below))));
        });
  }

  private static Value cosineOf(Value sine) {
    return sine.plus(1).sqrt().times(sine.negative().plus(1).sqrt());
  }

  public static Value arctan(Value x) {
    return either(
        x,
        real -> inFloat64(real, a -> atan2(a, a.constant(1))),
        z -> turnedBack(arctanh(turned(z))));
  }

  public static Value arctan2(Operands operands) {
    return ofTwo(operands, TrigonometryRules::atan2);
  }

  /** An engine need only have it for float64. */
  private static Value atan2(Value y, Value x) {
    return y.cast(DType.FLOAT64).binary(OpCode.ATAN2, x.cast(DType.FLOAT64)).cast(y.dtype());
  }

  public static Value sinh(Value x) {
    return either(
        x,
        real ->
            rounded(
                real,
                a ->
                    hyperbolic(
                        a, -1, small -> small.expm1().minus(small.negative().expm1()).times(0.5))),
        z -> turnedBack(turned(z).sin()));
  }

  public static Value cosh(Value x) {
    return either(
        x,
        real ->
            rounded(
                real,
                a ->
                    hyperbolic(
                        a,
                        1,
                        small ->
                            small.expm1().times(small.negative().expm1()).times(-0.5).plus(1))),
        z -> turned(z).cos());
  }

  /**
   * {@code (exp(x) + sign * exp(-x)) / 2}. Near 0 that or its gradient would cancel, so another
   * formula serves there. It takes 1 off the exponent, since exp overflows before the result does.
   */
  private static Value hyperbolic(Value x, int sign, UnaryOperator<Value> nearZero) {
    Value small = x.abs().isLess(1);
    Value size =
        x.abs().plus(-1).exp().times(Math.E / 2).plus(x.abs().negative().exp().times(0.5 * sign));
    return small.select(
        nearZero.apply(x.onlyWhere(small)), sign > 0 ? size : size.times(x.unary(OpCode.SIGN)));
  }

  public static Value arcsinh(Value x) {
    return either(
        x,
        real ->
            rounded(
                real,
                a -> {
                  Value size =
                      logarithmicWhenLarge(
                          a.abs(),
                          b ->
                              b.plus(b.times(b).dividedBy(b.times(b).plus(1).sqrt().plus(1)))
                                  .log1p());
                  return a.isLess(0).select(size.negative(), size);
                }),
        z -> turnedBack(complexArcsin(turned(z))));
  }

  public static Value arccosh(Value x) {
    return either(
        x,
        real ->
            rounded(
                real,
                a ->
                    logarithmicWhenLarge(
                        a,
                        b -> b.plus(-1).plus(b.plus(-1).sqrt().times(b.plus(1).sqrt())).log1p())),
        z -> {
          Value below = complex(real(z).plus(-1), imag(z)).sqrt();
          Value above = rootOfOnePlus(z);
          return complex(
              arcsinh(real(conj(below).times(above))), atan2(imag(below), real(above)).times(2));
        });
  }

  private static Value logarithmicWhenLarge(Value x, UnaryOperator<Value> moderate) {
    Value large = x.constant(LARGE);
    return moderate.apply(x.minimum(large)).plus(x.maximum(large).dividedBy(large).log());
  }

  public static Value arctanh(Value x) {
    UnaryOperator<Value> formula = a -> a.log1p().minus(a.negative().log1p()).times(0.5);
    return either(x, real -> rounded(real, formula), formula);
  }

  /** Products of the roots of 1 - z and 1 + z neither cancel nor cross a branch cut. */
  private static Value complexArcsin(Value z) {
    Value below = rootOfOnePlus(z.negative());
    Value above = rootOfOnePlus(z);
    return complex(
        atan2(real(z), real(below.times(above))), arcsinh(imag(conj(below).times(above))));
  }

  /** By parts, to keep the sign of a zero, which names the side of a cut. */
  private static Value rootOfOnePlus(Value z) {
    return complex(real(z).plus(1), imag(z)).sqrt();
  }

  private static Value turned(Value z) {
    return complex(imag(z).negative(), real(z));
  }

  private static Value turnedBack(Value z) {
    return complex(imag(z), real(z).negative());
  }

  public static Value hypot(Operands operands) {
    return ofTwo(operands, TrigonometryRules::length);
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
    return root(p.times(p).plus(q.times(q)))
        .times(scale)
        .unless(ComparisonRules.isinf(a).or(ComparisonRules.isinf(b)), Double.POSITIVE_INFINITY);
  }

  public static Value deg2rad(Value x) {
    return rounded(x, a -> a.times(Math.PI / 180));
  }

  public static Value rad2deg(Value x) {
    return rounded(x, a -> a.times(180 / Math.PI));
  }

  public static Value angle(Value x) {
    return x.dtype().isComplex()
        ? atan2(imag(x), real(x))
        : rounded(x, a -> atan2(a.constant(0), a));
  }

  public static Value polar(Operands operands) {
    Value[] both = operands.as(Promotion.complexOf(Checks.real(operands.promoted())).realPart());
    return complex(both[0].times(both[1].cos()), both[0].times(both[1].sin()));
  }

  /**
   * Whole turns go first, so that its roots are exact. Near 0 the quotient's gradient would cancel.
   */
  public static Value sinc(Value x) {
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
