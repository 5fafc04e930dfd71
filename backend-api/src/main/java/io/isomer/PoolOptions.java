package io.isomer;

import io.isomer.internal.types.Checks;

/**
 * The options of {@code maxPool} and {@code averagePool}. Immutable: each {@code with} method
 * returns a copy. Size and strides take one number for all spatial axes, or one for each.
 */
public final class PoolOptions {
  private final int[] poolSize;
  private final int[] strides;
  private final Padding padding;
  private final DataFormat dataFormat;

  private PoolOptions(int[] poolSize, int[] strides, Padding padding, DataFormat dataFormat) {
    this.poolSize = poolSize;
    this.strides = strides;
    this.padding = padding;
    this.dataFormat = dataFormat;
  }

  /** Windows of this size, side by side, with valid padding and channels last. */
  public static PoolOptions size(int... poolSize) {
    int[] size = Checks.required(poolSize, "size: poolSize").clone();
    return new PoolOptions(size, size, Padding.VALID, DataFormat.CHANNELS_LAST);
  }

  /** Sets the distance between windows. */
  public PoolOptions withStrides(int... strides) {
    return new PoolOptions(
        poolSize, Checks.required(strides, "withStrides: strides").clone(), padding, dataFormat);
  }

  /** Sets how the borders are treated. */
  public PoolOptions withPadding(Padding padding) {
    return new PoolOptions(poolSize, strides, padding, dataFormat);
  }

  /** Sets where the channels are, in the input and the result. */
  public PoolOptions withDataFormat(DataFormat dataFormat) {
    return new PoolOptions(poolSize, strides, padding, dataFormat);
  }

  /** The size of a window. */
  public int[] poolSize() {
    return poolSize.clone();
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
}
