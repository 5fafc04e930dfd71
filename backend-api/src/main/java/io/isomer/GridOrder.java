package io.isomer;

/** The order of the first two axes of {@code meshgrid}. */
public enum GridOrder {
  /** The second input runs down the rows, as y does in a plot. */
  XY,
  /** The inputs keep their order. */
  IJ
}
