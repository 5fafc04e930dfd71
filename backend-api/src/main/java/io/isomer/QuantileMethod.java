package io.isomer;

/** How a quantile is estimated when it falls between two values. */
public enum QuantileMethod {
  /** Linear interpolation between them. */
  LINEAR,
  /** The lower. */
  LOWER,
  /** The higher. */
  HIGHER,
  /** Halfway. */
  MIDPOINT,
  /** The nearer, or else the one at an even index. */
  NEAREST
}
