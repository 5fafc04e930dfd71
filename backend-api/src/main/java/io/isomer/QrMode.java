package io.isomer;

/** The shapes that {@code qr} gives for m by n matrices, where k is the lesser. */
public enum QrMode {
  /** Q is m by k, and R is k by n. */
  REDUCED,
  /** Q is m by m, and R is m by n. */
  COMPLETE
}
