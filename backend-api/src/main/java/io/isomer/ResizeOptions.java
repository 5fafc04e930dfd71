package io.isomer;

/** The options of {@code resize}. Immutable: each {@code with} method returns a copy. */
public final class ResizeOptions {
  private final Interpolation interpolation;
  private final boolean antialias;
  private final boolean cropToAspectRatio;
  private final boolean padToAspectRatio;
  private final double fillValue;
  private final DataFormat dataFormat;

  private ResizeOptions(
      Interpolation interpolation,
      boolean antialias,
      boolean cropToAspectRatio,
      boolean padToAspectRatio,
      double fillValue,
      DataFormat dataFormat) {
    this.interpolation = interpolation;
    this.antialias = antialias;
    this.cropToAspectRatio = cropToAspectRatio;
    this.padToAspectRatio = padToAspectRatio;
    this.fillValue = fillValue;
    this.dataFormat = dataFormat;
  }

  /** Bilinear, channels last, and nothing else. */
  public static ResizeOptions defaults() {
    return new ResizeOptions(
        Interpolation.BILINEAR, false, false, false, 0, DataFormat.CHANNELS_LAST);
  }

  /** Sets {@link #interpolation()}. */
  public ResizeOptions withInterpolation(Interpolation interpolation) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Sets {@link #antialias()}. */
  public ResizeOptions withAntialias(boolean antialias) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Sets {@link #cropToAspectRatio()}. */
  public ResizeOptions withCropToAspectRatio(boolean cropToAspectRatio) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Sets {@link #padToAspectRatio()}. */
  public ResizeOptions withPadToAspectRatio(boolean padToAspectRatio) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Sets {@link #fillValue()}. */
  public ResizeOptions withFillValue(double fillValue) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Sets {@link #dataFormat()}. */
  public ResizeOptions withDataFormat(DataFormat dataFormat) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** How it reads between pixels. */
  public Interpolation interpolation() {
    return interpolation;
  }

  /** Whether it averages over all the pixels that a larger one covers. */
  public boolean antialias() {
    return antialias;
  }

  /** Whether it first crops the middle to the proportions of the result. */
  public boolean cropToAspectRatio() {
    return cropToAspectRatio;
  }

  /** Whether it first pads to those proportions. */
  public boolean padToAspectRatio() {
    return padToAspectRatio;
  }

  /** What it pads with. */
  public double fillValue() {
    return fillValue;
  }

  /** Where the channels are. */
  public DataFormat dataFormat() {
    return dataFormat;
  }
}
