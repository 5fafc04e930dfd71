package io.isomer;

/**
 * The options of {@code resize}. Start from {@link #defaults()}, since later versions may add
 * components.
 *
 * <pre>{@code
 * ResizeOptions.defaults().withInterpolation(Interpolation.BICUBIC).withAntialias(true)
 * }</pre>
 *
 * @param interpolation the interpolation method; bilinear by default
 * @param antialias whether downsampling averages all the pixels that an output pixel covers; false
 *     by default
 * @param cropToAspectRatio whether the image is first center-cropped to the aspect ratio of the
 *     result; false by default
 * @param padToAspectRatio whether the image is first padded to that aspect ratio; false by default
 * @param fillValue the value of that padding; 0 by default
 * @param dataFormat the position of the channel axis; channels last by default
 */
public record ResizeOptions(
    Interpolation interpolation,
    boolean antialias,
    boolean cropToAspectRatio,
    boolean padToAspectRatio,
    double fillValue,
    DataFormat dataFormat) {

  /** Returns the default options. */
  public static ResizeOptions defaults() {
    return new ResizeOptions(
        Interpolation.BILINEAR, false, false, false, 0, DataFormat.CHANNELS_LAST);
  }

  /** Returns a copy with another {@link #interpolation()}. */
  public ResizeOptions withInterpolation(Interpolation interpolation) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Returns a copy with another {@link #antialias()}. */
  public ResizeOptions withAntialias(boolean antialias) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Returns a copy with another {@link #cropToAspectRatio()}. */
  public ResizeOptions withCropToAspectRatio(boolean cropToAspectRatio) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Returns a copy with another {@link #padToAspectRatio()}. */
  public ResizeOptions withPadToAspectRatio(boolean padToAspectRatio) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Returns a copy with another {@link #fillValue()}. */
  public ResizeOptions withFillValue(double fillValue) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }

  /** Returns a copy with another {@link #dataFormat()}. */
  public ResizeOptions withDataFormat(DataFormat dataFormat) {
    return new ResizeOptions(
        interpolation, antialias, cropToAspectRatio, padToAspectRatio, fillValue, dataFormat);
  }
}
