package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.BinaryOperator;

/** Complex arithmetic and functions on a pair of real tensors. */
record Complex(Value re, Value im) {
  /** Past this, tanh is 1 to the last bit, and its formula would soon overflow. */
  private static final int TANH_SATURATION = 300;

  static Complex of(Value z) {
    return new Complex(z.unary(OpCode.REAL), z.unary(OpCode.IMAG));
  }

  /** The parts as float64, so that a complex64 result is rounded only at the end. */
  static Complex wide(Value z) {
    Complex parts = of(z);
    return new Complex(parts.re.cast(DType.FLOAT64), parts.im.cast(DType.FLOAT64));
  }

  Value join(DType dtype) {
    return re.cast(dtype.realPart()).binary(OpCode.COMPLEX, im.cast(dtype.realPart()));
  }

  Complex one() {
    return new Complex(re.constant(1), re.constant(0));
  }

  Complex times(Complex other) {
    return product(other, Value::times);
  }

  Complex product(Complex other, BinaryOperator<Value> multiply) {
    return new Complex(
        multiply.apply(re, other.re).minus(multiply.apply(im, other.im)),
        multiply.apply(re, other.im).plus(multiply.apply(im, other.re)));
  }

  /** Smith's method: scaling by the divisor's larger part keeps its square from overflowing. */
  Complex dividedBy(Complex divisor) {
    Value swap = divisor.re.abs().isLess(divisor.im.abs());
    // Multiplying both by -i puts the divisor's larger part first.
    Complex top = choose(swap, new Complex(im, re.negative()), this);
    Complex bottom = choose(swap, new Complex(divisor.im, divisor.re.negative()), divisor);
    Value ratio = quotientOrZero(bottom.im, bottom.re);
    Value scale = bottom.re.plus(bottom.im.times(ratio));
    return new Complex(
        top.re.plus(top.im.times(ratio)).dividedBy(scale),
        top.im.minus(top.re.times(ratio)).dividedBy(scale));
  }

  Value modulus() {
    Value a = re.abs();
    Value b = im.abs();
    Value larger = a.maximum(b);
    Value ratio = quotientOrZero(a.minimum(b), larger);
    Value infinity = re.constant(Double.POSITIVE_INFINITY);
    Value infinite = a.isEqual(infinity).or(b.isEqual(infinity));
    return infinite.select(infinity, larger.times(ratio.times(ratio).plus(1).sqrt()));
  }

  Complex sign() {
    // Scaled first, because the modulus of a finite number may overflow.
    Value larger = re.abs().maximum(im.abs());
    Complex scaled = new Complex(quotientOrZero(re, larger), quotientOrZero(im, larger));
    Value modulus = scaled.modulus();
    return new Complex(quotientOrZero(scaled.re, modulus), quotientOrZero(scaled.im, modulus));
  }

  Complex sqrt() {
    Value scale = rangeScale();
    Complex scaled = new Complex(re.times(scale), im.times(scale));
    Value major = scaled.re.abs().plus(scaled.modulus()).times(0.5).sqrt().dividedBy(scale.sqrt());
    Value minor = quotientOrZero(im, major.times(2));
    Value below = im.view(DType.INT64, im.dims()).isLess(0);
    return choose(
        re.isLess(0),
        new Complex(minor.abs(), below.select(major.negative(), major)),
        new Complex(major, minor));
  }

  Complex exp() {
    return new Complex(re.exp().times(im.cos()), expImaginary());
  }

  Complex expm1() {
    Value halfSine = im.times(0.5).sin();
    return new Complex(
        re.expm1().times(im.cos()).minus(halfSine.times(halfSine).times(2)), expImaginary());
  }

  private Value expImaginary() {
    return im.isEqual(0).select(im, re.exp().times(im.sin()));
  }

  Complex log() {
    return logarithm(this, re.plus(-1));
  }

  Complex log1p() {
    return logarithm(new Complex(re.plus(1), im), re);
  }

  /** Near 1 the modulus has lost the digits that matter, so the distance from 1 is used. */
  private static Complex logarithm(Complex z, Value realPastOne) {
    Value near = realPastOne.times(realPastOne.plus(2)).plus(z.im.times(z.im)).log1p().times(0.5);
    Value scale = z.rangeScale();
    Value far =
        new Complex(z.re.times(scale), z.im.times(scale)).modulus().log().minus(scale.log());
    Value isNear = realPastOne.abs().maximum(z.im.abs()).isLess(0.5);
    return new Complex(isNear.select(near, far), z.im.binary(OpCode.ATAN2, z.re));
  }

  /** An even power of two that moves the parts away from both ends of the range of floats. */
  private Value rangeScale() {
    Value larger = re.abs().maximum(im.abs());
    return larger
        .isLess(0x1p-900)
        .select(
            re.constant(0x1p200),
            larger.isLess(0x1p1000).select(re.constant(1), re.constant(0x1p-4)));
  }

  Complex power(Complex exponent) {
    Value zero = re.constant(0);
    Value vanishes = isZero().and(zero.isLess(exponent.re));
    return choose(
        exponent.isZero(),
        one(),
        choose(vanishes, new Complex(zero, zero), exponent.times(log()).exp()));
  }

  Complex sin() {
    return new Complex(re.sin().times(cosh(im)), re.cos().times(sinh(im)));
  }

  Complex cos() {
    return new Complex(re.cos().times(cosh(im)), re.sin().times(sinh(im)).negative());
  }

  Complex tanh() {
    Value a = re.minimum(re.constant(TANH_SATURATION)).maximum(re.constant(-TANH_SATURATION));
    Value sinh = sinh(a);
    Value cos = im.cos();
    Value scale = sinh.times(sinh).plus(cos.times(cos));
    return new Complex(sinh.times(cosh(a)).dividedBy(scale), im.sin().times(cos).dividedBy(scale));
  }

  private Value isZero() {
    return re.isEqual(0).and(im.isEqual(0));
  }

  private static Value sinh(Value x) {
    return x.expm1().minus(x.negative().expm1()).times(0.5);
  }

  private static Value cosh(Value x) {
    return x.exp().plus(x.negative().exp()).times(0.5);
  }

  private static Value quotientOrZero(Value top, Value bottom) {
    return top.dividedBy(bottom.isEqual(0).select(bottom.constant(1), bottom));
  }

  private static Complex choose(Value condition, Complex whenTrue, Complex whenFalse) {
    return new Complex(
        condition.select(whenTrue.re, whenFalse.re), condition.select(whenTrue.im, whenFalse.im));
  }
}
