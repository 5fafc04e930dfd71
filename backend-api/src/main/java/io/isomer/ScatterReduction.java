package io.isomer;

/** How {@code scatterUpdate} combines an element with its updates. */
public enum ScatterReduction {
  /** Their sum. */
  ADD,
  /** The largest; NaN wins. */
  MAX,
  /** The smallest; NaN wins. */
  MIN,
  /** Their product. */
  MUL
}
