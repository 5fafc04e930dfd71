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

  @Op
  public static Value maxPool(Value inputs, PoolOptions options) {
    return pool(inputs, OpCode.MAX_POOL, options);
  }

  @Op
  public static Value maxPool(Value inputs, int poolSize) {
    return maxPool(inputs, PoolOptions.size(poolSize));
  }

  @Op
  public static Value averagePool(Value inputs, PoolOptions options) {
    return pool(inputs, OpCode.AVERAGE_POOL, options);
  }

  @Op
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

  @Op
  public static Value adaptiveAveragePool(
      Value inputs, int[] outputSize, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return rounded(inputs, x -> adaptivePool(x, OpCode.MEAN, outputSize, dataFormat));
  }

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
              Value scaled = Constants.counting(x.context(), 0, count).times(length).withAxis(1);
              Value starts = scaled.binary(OpCode.FLOOR_DIVIDE, scaled.constant(count));
              Value lasts =
                  scaled.plus(length - 1).binary(OpCode.FLOOR_DIVIDE, scaled.constant(count));
              Value positions = starts.plus(Constants.counting(x.context(), 0, length / count + 2));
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
