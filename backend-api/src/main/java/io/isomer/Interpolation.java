package io.isomer;

/** How an image is interpolated between its pixels. */
public enum Interpolation {
  /** The nearest pixel. */
  NEAREST,
  /** Linear interpolation along each axis. */
  BILINEAR,
  /** Keys's cubic, with a = -0.5. */
  BICUBIC,
  /** A sinc of radius 3. */
  LANCZOS3,
  /** A sinc of radius 5. */
  LANCZOS5
}
