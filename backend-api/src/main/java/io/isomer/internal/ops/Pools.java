package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.PoolOptions;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;

/** Pooling over one to three spatial axes. */
@Ops(Family.NETWORK)
public final class Pools {

  private Pools() {}

  /**
   * Takes the maximum of each window, in 1 to 3 dimensions.
   *
   * <p>Padding is ignored, and NaN propagates. The gradient goes to one maximal element of each
   * window. An axis of length n gives {@code floor((n - window) / stride) + 1} outputs with {@code
   * VALID} padding, and {@code ceil(n / stride)} with {@code SAME}, which puts an odd padding
   * element at the end.
   *
   * <pre>{@code
   * k.maxPool(k.ones(8, 28, 28, 3), PoolOptions.size(3).withStrides(2)); // shape [8, 13, 13, 3]
   * }</pre>
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param options the window's size, and the strides, padding and data format; {@code
   *     PoolOptions.size} starts with strides equal to the size, {@code VALID} padding and channels
   *     last
   * @return a tensor of the input's dtype and layout, with one element for each window
   * @throws IllegalArgumentException if the rank is not 3 to 5, a size or stride is below 1 or
   *     their number is wrong, a {@code VALID} window exceeds its axis by more than the stride, or
   *     inputs holds complex numbers, strings or float8
   */
  @Op
  public static Value maxPool(Value inputs, PoolOptions options) {
    return pool(inputs, OpCode.MAX_POOL, options);
  }

  /**
   * Takes the maximum of each square, non-overlapping window, with channels last and no padding.
   *
   * <p>NaN propagates. The gradient goes to one maximal element of each window.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes
   * @param poolSize the window's length along every spatial axis, which is also the stride
   * @return a tensor of the input's dtype, with each spatial length divided by poolSize and rounded
   *     down
   * @throws IllegalArgumentException if the rank is not 3 to 5, poolSize is below 1, or inputs
   *     holds complex numbers, strings or float8
   */
  @Op(byName = false)
  public static Value maxPool(Value inputs, int poolSize) {
    return maxPool(inputs, PoolOptions.size(poolSize));
  }

  /**
   * Takes the mean of each window, in 1 to 3 dimensions.
   *
   * <p>Padding does not count towards a mean, whereas in PyTorch it does by default. An axis of
   * length n gives {@code floor((n - window) / stride) + 1} outputs with {@code VALID} padding, and
   * {@code ceil(n / stride)} with {@code SAME}, which puts an odd padding element at the end.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param options the window's size, and the strides, padding and data format; {@code
   *     PoolOptions.size} starts with strides equal to the size, {@code VALID} padding and channels
   *     last
   * @return a tensor of the input's layout with one element for each window, in the input's dtype
   *     if that is a float, float64 for 64-bit integers and float32 for other integers and bools
   * @throws IllegalArgumentException if the rank is not 3 to 5, a size or stride is below 1 or
   *     their number is wrong, a {@code VALID} window exceeds its axis by more than the stride, or
   *     inputs holds complex numbers, strings or float8
   */
  @Op
  public static Value averagePool(Value inputs, PoolOptions options) {
    return pool(inputs, OpCode.AVERAGE_POOL, options);
  }

  /**
   * Takes the mean of each square, non-overlapping window, with channels last and no padding.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes
   * @param poolSize the window's length along every spatial axis, which is also the stride
   * @return a tensor with each spatial length divided by poolSize and rounded down, in the input's
   *     dtype if that is a float, float64 for 64-bit integers and float32 for other integers and
   *     bools
   * @throws IllegalArgumentException if the rank is not 3 to 5, poolSize is below 1, or inputs
   *     holds complex numbers, strings or float8
   */
  @Op(byName = false)
  public static Value averagePool(Value inputs, int poolSize) {
    return averagePool(inputs, PoolOptions.size(poolSize));
  }

  private static Value pool(Value x, OpCode code, PoolOptions options) {
    Windows windows = new Windows(x, options.dataFormat());
    DType dtype = Checks.real(x.dtype());
    Windows.Geometry geometry =
        windows.geometry(
            windows.perAxis(options.poolSize(), "pool_size"),
            windows.perAxis(options.strides(), "strides"),
            windows.perAxis(new int[] {1}, "dilation"),
            options.padding(),
            code == OpCode.MAX_POOL ? dtype : Promotion.inexact(dtype),
            x.dim(windows.channelAxis));
    return windows.run(code, geometry);
  }

  /**
   * Averages windows that are chosen to give a fixed output size, in 1 to 3 dimensions.
   *
   * <p>Window i of n along an axis runs from {@code floor(i * length / n)} up to {@code ceil((i +
   * 1) * length / n)}, as in PyTorch, so windows may overlap where n does not divide the length.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param outputSize the output length of each spatial axis, or one for all
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of shape {@code [batch, outputSize..., channels]} or its channels-first form,
   *     in the input's dtype if that is a float, float64 for 64-bit integers and float32 for other
   *     integers and bools
   * @throws IllegalArgumentException if the rank is not 3 to 5, a spatial axis is empty, a size is
   *     below 1 or their number is wrong, or inputs holds complex numbers, strings or float8
   */
  @Op
  public static Value adaptiveAveragePool(
      Value inputs, int[] outputSize, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return rounded(inputs, x -> adaptivePool(x, OpCode.MEAN, outputSize, dataFormat));
  }

  /**
   * Takes the maxima of windows that are chosen to give a fixed output size, in 1 to 3 dimensions.
   *
   * <p>NaN propagates, and tied maxima share the gradient. Window i of n along an axis runs from
   * {@code floor(i * length / n)} up to {@code ceil((i + 1) * length / n)}, as in PyTorch, so
   * windows may overlap where n does not divide the length.
   *
   * @param inputs a real tensor of shape {@code [batch, spatial..., channels]} with 1 to 3 spatial
   *     axes, or {@code [batch, channels, spatial...]} when channels are first
   * @param outputSize the output length of each spatial axis, or one for all
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of shape {@code [batch, outputSize..., channels]} or its channels-first form,
   *     in the input's dtype
   * @throws IllegalArgumentException if the rank is not 3 to 5, a spatial axis is empty, a size is
   *     below 1 or their number is wrong, or inputs holds complex numbers, strings or float8
   */
  @Op
  public static Value adaptiveMaxPool(
      Value inputs, int[] outputSize, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return adaptivePool(inputs, OpCode.MAX, outputSize, dataFormat);
  }

  /**
   * Window i of n reaches from the floor of i / n of the axis to the ceiling of (i + 1) / n of it.
   */
  private static Value adaptivePool(
      Value x, OpCode reduction, int[] outputSize, DataFormat format) {
    Windows windows = new Windows(x, format);
    long[] sizes = windows.perAxis(outputSize, "output_size");
    int first = windows.channelAxis == 1 ? 2 : 1;
    return x.context()
        .fold(
            x,
            0,
            sizes.length,
            (pooled, i) -> {
              int axis = first + i.intValue();
              long count = sizes[i.intValue()];
              long length = Reductions.comparable(x, axis).dim(axis);
              int[] taps = {axis + 1};
              if (length % count == 0) {
                return pooled
                    .reshape(Shapes.splice(pooled.dims(), axis, 1, count, length / count))
                    .reduce(reduction, taps, false);
              }
              Value scaled = Constants.iota(x.context(), 0, count).times(length).withAxis(1);
              Value starts = scaled.binary(OpCode.FLOOR_DIVIDE, scaled.constant(count));
              Value lasts =
                  scaled.plus(length - 1).binary(OpCode.FLOOR_DIVIDE, scaled.constant(count));
              Value positions = starts.plus(Constants.iota(x.context(), 0, length / count + 2));
              Value taken = pooled.take(positions.minimum(lasts), axis);
              Value outside =
                  Formulas.alongAxes(
                      lasts.isLess(positions), taken, new int[] {axis, axis + 1}, "the windows");
              return reduction == OpCode.MAX
                  ? taken
                      .unless(outside, Reductions.extreme(x.dtype(), false))
                      .reduce(reduction, taps, false)
                  : taken
                      .unless(outside, 0)
                      .sum(axis + 1)
                      .dividedBy(outside.not().cast(x.dtype()).sum(1));
            });
  }
}
