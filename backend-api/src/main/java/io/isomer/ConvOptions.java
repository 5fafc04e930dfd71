package io.isomer;

import io.isomer.internal.types.Checks;

/**
 * The options of {@code conv}. Immutable: each {@code with} method returns a copy. Strides and
 * dilation take one number for all spatial axes, or one for each.
 */
public final class ConvOptions {
  private static final ConvOptions DEFAULTS =
      new ConvOptions(new int[] {1}, Padding.VALID, DataFormat.CHANNELS_LAST, new int[] {1});

  private final int[] strides;
  private final Padding padding;
  private final DataFormat dataFormat;
  private final int[] dilationRate;

  private ConvOptions(int[] strides, Padding padding, DataFormat dataFormat, int[] dilationRate) {
    this.strides = strides;
    this.padding = padding;
    this.dataFormat = dataFormat;
    this.dilationRate = dilationRate;
  }

  /** Stride 1, valid padding, channels last and no dilation. */
  public static ConvOptions defaults() {
    return DEFAULTS;
  }

  /** Sets the distance between windows. */
  public ConvOptions withStrides(int... strides) {
    return new ConvOptions(
        Checks.required(strides, "withStrides: strides").clone(),
        padding,
        dataFormat,
        dilationRate);
  }

  /** Sets how the borders are treated. */
  public ConvOptions withPadding(Padding padding) {
    return new ConvOptions(strides, padding, dataFormat, dilationRate);
  }

  /** Sets where the channels are, in the input and the result. */
  public ConvOptions withDataFormat(DataFormat dataFormat) {
    return new ConvOptions(strides, padding, dataFormat, dilationRate);
  }

  /** Sets the distance between the taps of the kernel. */
  public ConvOptions withDilationRate(int... dilationRate) {
    return new ConvOptions(
        strides,
        padding,
        dataFormat,
        Checks.required(dilationRate, "withDilationRate: dilationRate").clone());
  }

  /** The distance between windows. */
  public int[] strides() {
    return strides.clone();
  }

  /** How the borders are treated. */
  public Padding padding() {
    return padding;
  }

  /** Where the channels are. */
  public DataFormat dataFormat() {
    return dataFormat;
  }

  /** The distance between the taps of the kernel. */
  public int[] dilationRate() {
    return dilationRate.clone();
  }
}
