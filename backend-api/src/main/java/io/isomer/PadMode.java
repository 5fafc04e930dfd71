package io.isomer;

/** How {@code pad} extends an axis, shown for two elements after 1 2 3. */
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
  WRAP,
  /** The largest value along the axis: 1 2 3 3 3. */
  MAXIMUM,
  /** The smallest value along the axis: 1 2 3 1 1. */
  MINIMUM,
  /** The mean along the axis, rounded for integers: 1 2 3 2 2. */
  MEAN,
  /** The median along the axis, rounded for integers: 1 2 3 2 2. */
  MEDIAN,
  /** A straight line from the end to 0, floored for integers: 1 2 3 1.5 0. */
  LINEAR_RAMP
}
