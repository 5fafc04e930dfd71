package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.rules.MathRules;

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
}
