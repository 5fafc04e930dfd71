package io.isomer;

/** What {@code pad} puts beyond the ends of an axis, shown for two places after 1 2 3. */
public enum PadMode {
  /** A constant: 1 2 3 0 0. */
  CONSTANT,
  /** A mirror image without the end: 1 2 3 2 1. */
  REFLECT,
  /** A mirror image with the end: 1 2 3 3 2. */
  SYMMETRIC,
  /** The end, repeated: 1 2 3 3 3. */
  EDGE,
  /** The axis again from its other end: 1 2 3 1 2. */
  WRAP
}
