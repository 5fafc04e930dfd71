package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.LogGamma;
import io.isomer.internal.ops.MathRules;
import io.isomer.internal.ops.SpecialRules;

/**
 * Element-wise functions. Part of {@link Backend}.
 *
 * <p>Integers and bools give float32, or float64 from 64 bits. All but {@code erf} take complex
 * numbers. The specification states each error bound.
 */
public interface MathOps {
  /** The square root. */
  default Tensor sqrt(Tensor x) {
    return Calls.run(this, "sqrt", x, MathRules::sqrt);
  }

  /** One over the square root. */
  default Tensor rsqrt(Tensor x) {
    return Calls.run(this, "rsqrt", x, MathRules::rsqrt);
  }

  /** The exponential. */
  default Tensor exp(Tensor x) {
    return Calls.run(this, "exp", x, MathRules::exp);
  }

  /** The exponential less one, accurate near 0. */
  default Tensor expm1(Tensor x) {
    return Calls.run(this, "expm1", x, MathRules::expm1);
  }

  /** The natural logarithm. */
  default Tensor log(Tensor x) {
    return Calls.run(this, "log", x, MathRules::log);
  }

  /** The logarithm of one plus {@code x}, accurate near 0. */
  default Tensor log1p(Tensor x) {
    return Calls.run(this, "log1p", x, MathRules::log1p);
  }

  /** The sine, of radians. */
  default Tensor sin(Tensor x) {
    return Calls.run(this, "sin", x, MathRules::sin);
  }

  /** The cosine, of radians. */
  default Tensor cos(Tensor x) {
    return Calls.run(this, "cos", x, MathRules::cos);
  }

  /** The hyperbolic tangent. */
  default Tensor tanh(Tensor x) {
    return Calls.run(this, "tanh", x, MathRules::tanh);
  }

  /** The error function. */
  default Tensor erf(Tensor x) {
    return Calls.run(this, "erf", x, MathRules::erf);
  }

  /** The logarithm to base 2. */
  default Tensor log2(Tensor x) {
    return Calls.run(this, "log2", x, SpecialRules::log2);
  }

  /** The logarithm to base 10. */
  default Tensor log10(Tensor x) {
    return Calls.run(this, "log10", x, SpecialRules::log10);
  }

  /** 2 to the power x. */
  default Tensor exp2(Tensor x) {
    return Calls.run(this, "exp2", x, SpecialRules::exp2);
  }

  /** The real cube root. */
  default Tensor cbrt(Tensor x) {
    return Calls.run(this, "cbrt", x, SpecialRules::cbrt);
  }

  /** {@code 1 / x}, as a float. */
  default Tensor reciprocal(Tensor x) {
    return Calls.run(this, "reciprocal", x, SpecialRules::reciprocal);
  }

  /** {@code 1 - erf(x)}, with all its digits where that is small. */
  default Tensor erfc(Tensor x) {
    return Calls.run(this, "erfc", x, SpecialRules::erfc);
  }

  /** The inverse of {@link #erf}. Outside [-1, 1] it is NaN. */
  default Tensor erfinv(Tensor x) {
    return Calls.run(this, "erfinv", x, SpecialRules::erfinv);
  }

  /** The modified Bessel function of the first kind, of order 0. */
  default Tensor i0(Tensor x) {
    return Calls.run(this, "i0", x, SpecialRules::i0);
  }

  /**
   * The logarithm of the size of the gamma function; infinite at 0 and at the negative integers.
   */
  default Tensor lgamma(Tensor x) {
    return Calls.run(this, "lgamma", x, LogGamma::of);
  }

  /** {@code log(exp(x1) + exp(x2))}, without overflow. */
  default Tensor logaddexp(Operand x1, Operand x2) {
    return Calls.elementwise(this, "logaddexp", SpecialRules::logaddexp, x1, x2);
  }

  /** {@link #logaddexp(Operand, Operand)} with a literal on the right. */
  default Tensor logaddexp(Tensor x1, Number x2) {
    return logaddexp(x1, Literal.of(x2));
  }

  /** {@code log2(exp2(x1) + exp2(x2))}, without overflow. */
  default Tensor logaddexp2(Operand x1, Operand x2) {
    return Calls.elementwise(this, "logaddexp2", SpecialRules::logaddexp2, x1, x2);
  }

  /** {@link #logaddexp2(Operand, Operand)} with a literal on the right. */
  default Tensor logaddexp2(Tensor x1, Number x2) {
    return logaddexp2(x1, Literal.of(x2));
  }
}
