package io.isomer;

import io.isomer.internal.types.Checks;

/**
 * The options of {@code conv}. Immutable: each {@code with} method returns a copy.
 *
 * <pre>{@code
 * k.conv(images, kernel, ConvOptions.defaults().withStrides(2).withPadding(Padding.SAME));
 * }</pre>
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

  /** Returns the defaults: stride 1, valid padding, channels last and no dilation. */
  public static ConvOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Returns a copy with other strides.
   *
   * @param strides one for all spatial axes, or one for each; 1 by default
   * @throws IllegalArgumentException if {@code strides} is null
   */
  public ConvOptions withStrides(int... strides) {
    return new ConvOptions(
        Checks.required(strides, "withStrides: strides").clone(),
        padding,
        dataFormat,
        dilationRate);
  }

  /**
   * Returns a copy with another padding.
   *
   * @param padding {@link Padding#VALID} by default
   */
  public ConvOptions withPadding(Padding padding) {
    return new ConvOptions(strides, padding, dataFormat, dilationRate);
  }

  /**
   * Returns a copy with another position of the channel axis, in the input and the result.
   *
   * @param dataFormat {@link DataFormat#CHANNELS_LAST} by default
   */
  public ConvOptions withDataFormat(DataFormat dataFormat) {
    return new ConvOptions(strides, padding, dataFormat, dilationRate);
  }

  /**
   * Returns a copy with another spacing between the elements of the kernel.
   *
   * @param dilationRate one for all spatial axes, or one for each; 1 by default
   * @throws IllegalArgumentException if {@code dilationRate} is null
   */
  public ConvOptions withDilationRate(int... dilationRate) {
    return new ConvOptions(
        strides,
        padding,
        dataFormat,
        Checks.required(dilationRate, "withDilationRate: dilationRate").clone());
  }

  /** Returns a copy of the strides. */
  public int[] strides() {
    return strides.clone();
  }

  /** Returns the padding. */
  public Padding padding() {
    return padding;
  }

  /** Returns the position of the channel axis. */
  public DataFormat dataFormat() {
    return dataFormat;
  }

  /** Returns a copy of the dilation rates. */
  public int[] dilationRate() {
    return dilationRate.clone();
  }
}
