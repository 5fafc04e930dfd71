package io.isomer;

/** How an image is extended beyond its border, shown for two pixels after 1 2 3. */
public enum FillMode {
  /** The fill value. */
  CONSTANT,
  /** The last pixel: 1 2 3 3 3. */
  NEAREST,
  /** The other side: 1 2 3 1 2. */
  WRAP,
  /** A mirror image without the last pixel: 1 2 3 2 1. */
  MIRROR,
  /** A mirror image with it: 1 2 3 3 2. */
  REFLECT
}
