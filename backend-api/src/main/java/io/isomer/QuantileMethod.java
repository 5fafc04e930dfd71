package io.isomer;

/** What a quantile is when it falls between two values. */
public enum QuantileMethod {
  /** In proportion between them. */
  LINEAR,
  /** The lower. */
  LOWER,
  /** The higher. */
  HIGHER,
  /** Halfway. */
  MIDPOINT,
  /** The nearer, or else the one at an even place. */
  NEAREST
}
