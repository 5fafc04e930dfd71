package io.isomer;

/**
 * Element-wise functions. Part of {@link Backend}.
 *
 * <p>Integers and bools give float32, or float64 from 64 bits. All but {@code erf} take complex
 * numbers. The specification states each error bound.
 */
public interface MathOps {
  /** The square root. */
  Tensor sqrt(Tensor x);

  /** One over the square root. */
  Tensor rsqrt(Tensor x);

  /** The exponential. */
  Tensor exp(Tensor x);

  /** The exponential less one, accurate near 0. */
  Tensor expm1(Tensor x);

  /** The natural logarithm. */
  Tensor log(Tensor x);

  /** The logarithm of one plus {@code x}, accurate near 0. */
  Tensor log1p(Tensor x);

  /** The sine, of radians. */
  Tensor sin(Tensor x);

  /** The cosine, of radians. */
  Tensor cos(Tensor x);

  /** The hyperbolic tangent. */
  Tensor tanh(Tensor x);

  /** The error function. */
  Tensor erf(Tensor x);
}
