package io.isomer;

/** The shifts at which {@code correlate} compares two vectors. */
public enum CorrelateMode {
  /** Those at which the shorter lies inside the longer. */
  VALID,
  /** As many as the longer has elements. */
  SAME,
  /** All at which they meet. */
  FULL
}
