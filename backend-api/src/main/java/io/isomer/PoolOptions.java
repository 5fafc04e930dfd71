package io.isomer;

import io.isomer.internal.types.Checks;

/**
 * The options of {@code maxPool} and {@code averagePool}. Immutable: each {@code with} method
 * returns a copy.
 *
 * <pre>{@code
 * k.maxPool(images, PoolOptions.size(3).withStrides(2));
 * }</pre>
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

  /**
   * Returns options with strides equal to the pool size, valid padding and channels last.
   *
   * @param poolSize the window size: one for all spatial axes, or one for each
   * @throws IllegalArgumentException if {@code poolSize} is null
   */
  public static PoolOptions size(int... poolSize) {
    int[] size = Checks.required(poolSize, "size: poolSize").clone();
    return new PoolOptions(size, size, Padding.VALID, DataFormat.CHANNELS_LAST);
  }

  /**
   * Returns a copy with other strides.
   *
   * @param strides one for all spatial axes, or one for each; the pool size by default
   * @throws IllegalArgumentException if {@code strides} is null
   */
  public PoolOptions withStrides(int... strides) {
    return new PoolOptions(
        poolSize, Checks.required(strides, "withStrides: strides").clone(), padding, dataFormat);
  }

  /**
   * Returns a copy with another padding.
   *
   * @param padding {@link Padding#VALID} by default
   */
  public PoolOptions withPadding(Padding padding) {
    return new PoolOptions(poolSize, strides, padding, dataFormat);
  }

  /**
   * Returns a copy with another position of the channel axis, in the input and the result.
   *
   * @param dataFormat {@link DataFormat#CHANNELS_LAST} by default
   */
  public PoolOptions withDataFormat(DataFormat dataFormat) {
    return new PoolOptions(poolSize, strides, padding, dataFormat);
  }

  /** Returns a copy of the window size. */
  public int[] poolSize() {
    return poolSize.clone();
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
}
