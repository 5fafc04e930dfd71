package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.PoolOptions;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The geometry of convolution and pooling. Engines see only channels-last tensors. */
final class Windows {
  private final Value x;
  private final int spatialRank;
  private final int channelAxis;

  private Windows(Value x, DataFormat format) {
    if (x.rank() < 3 || x.rank() > 5) {
      throw invalid(
          "the inputs " + x.type() + " need a batch axis, a channel axis and 1 to 3 spatial axes");
    }
    this.x = x;
    this.spatialRank = x.rank() - 2;
    this.channelAxis =
        required(format, "data_format") == DataFormat.CHANNELS_LAST ? x.rank() - 1 : 1;
  }

  static Value conv(Value x, Value kernel, ConvOptions options) {
    Windows windows = new Windows(x, options.dataFormat());
    DType dtype = Checks.notBool(Checks.real(Promotion.of(x.dtype(), kernel.dtype())));
    if (kernel.rank() != x.rank() || kernel.type().size(0, windows.spatialRank) == 0) {
      throw invalid(
          "the kernel "
              + kernel.type()
              + " needs the rank of the inputs "
              + x.type()
              + ", and at least one tap");
    }
    long channels = x.dim(windows.channelAxis);
    long groups = kernel.dim(-2) == 0 ? 1 : channels / kernel.dim(-2);
    if (groups == 0 || groups * kernel.dim(-2) != channels) {
      throw invalid(
          "the "
              + channels
              + " channels of "
              + x.type()
              + " are not a multiple of the "
              + kernel.dim(-2)
              + " of the kernel "
              + kernel.type());
    }
    if (kernel.dim(-1) % groups != 0) {
      throw invalid(
          "the "
              + kernel.dim(-1)
              + " filters of "
              + kernel.type()
              + " do not divide into "
              + groups
              + " groups");
    }
    Geometry geometry =
        windows.geometry(
            Arrays.copyOf(kernel.dims(), windows.spatialRank),
            windows.perAxis(options.strides(), "strides"),
            windows.perAxis(options.dilationRate(), "dilation_rate"),
            options.padding(),
            dtype,
            kernel.dim(-1));
    return windows.run(OpCode.CONV, geometry, kernel);
  }

  /**
   * The gradient of the conv that has these inputs as its results, cropped or padded to Keras's
   * length.
   */
  static Value convTranspose(
      Value x, Value kernel, ConvOptions options, int @Nullable [] outputPadding) {
    Windows windows = new Windows(x, options.dataFormat());
    DType dtype = Checks.notBool(Checks.real(Promotion.of(x.dtype(), kernel.dtype())));
    int spatial = windows.spatialRank;
    if (kernel.rank() != x.rank()
        || kernel.type().size(0, spatial) == 0
        || kernel.dim(-1) != x.dim(windows.channelAxis)) {
      throw invalid(
          "the kernel "
              + kernel.type()
              + " must be (taps..., filters, channels) for the inputs "
              + x.type()
              + ", with at least one tap");
    }
    long[] sizes = Arrays.copyOf(kernel.dims(), spatial);
    long[] strides = windows.perAxis(options.strides(), "strides");
    long[] dilations = windows.perAxis(options.dilationRate(), "dilation_rate");
    long[] extra =
        outputPadding == null ? null : perAxis(outputPadding, spatial, 0, "output_padding");
    boolean same = required(options.padding(), "padding") == Padding.SAME;
    Value inputs = x.moveAxis(windows.channelAxis, x.rank() - 1).cast(dtype);
    long[] whole = Shapes.splice(inputs.dims(), x.rank() - 1, 1, kernel.dim(-2));
    long[] dims = whole.clone();
    long[] crops = new long[spatial];
    for (int axis = 0; axis < spatial; axis++) {
      long reach = Shapes.sum(Shapes.product(sizes[axis] - 1, dilations[axis]), 1);
      long spread = Shapes.sum(Shapes.product(inputs.dim(axis + 1) - 1, strides[axis]), 1);
      long added =
          extra != null
              ? extra[axis] + (same ? reach % 2 - 1 : reach - 1)
              : (same ? strides[axis] : Math.max(reach, strides[axis])) - 1;
      whole[axis + 1] = Math.max(0, Shapes.sum(spread, reach - 1));
      dims[axis + 1] = Math.max(0, Shapes.sum(spread, added));
      crops[axis] = same ? Math.max(0, reach - 1 - (added + reach) / 2) : 0;
    }
    TensorType type = x.context().withinLimit(TensorType.of(dtype, dims));
    // By default the lengths are those of a conv's input, and the step gives them as they are.
    boolean direct = extra == null;
    Attributes window =
        new Attributes.Window(
            Shapes.boxed(sizes),
            Shapes.boxed(strides),
            Shapes.boxed(dilations),
            Shapes.boxed(direct ? crops : new long[spatial]),
            direct ? options.padding() : Padding.VALID);
    Value result =
        x.size() == 0
            ? Constants.zeros(x.context(), type)
            : inputs.shaped(
                OpCode.CONV_INPUT_GRADIENT,
                direct ? dims : whole,
                window,
                inputs,
                kernel.cast(dtype));
    for (int axis = 0; axis < spatial && !direct; axis++) {
      result = ProductRules.resized(result, axis + 1, crops[axis], dims[axis + 1]);
    }
    return result.moveAxis(x.rank() - 1, windows.channelAxis);
  }

  static Value depthwiseConv(Value x, Value kernel, ConvOptions options) {
    Windows windows = new Windows(x, options.dataFormat());
    if (kernel.rank() != x.rank() || kernel.dim(-2) != x.dim(windows.channelAxis)) {
      throw invalid(
          "the kernel "
              + kernel.type()
              + " must be (taps..., channels, multiplier) for the inputs "
              + x.type());
    }
    return conv(
        x,
        kernel.reshape(
            Shapes.splice(
                kernel.dims(),
                x.rank() - 2,
                2,
                Math.min(1, kernel.dim(-2)),
                kernel.dim(-2) * kernel.dim(-1))),
        options);
  }

  /**
   * Window i of n reaches from the floor of i / n of the axis to the ceiling of (i + 1) / n of it.
   */
  static Value adaptivePool(Value x, OpCode reduction, int[] outputSize, DataFormat format) {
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
              long length = ReductionRules.comparable(x, axis).dim(axis);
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
              Value places = starts.plus(Constants.counting(x.context(), 0, length / count + 2));
              Value taken = pooled.take(places.minimum(lasts), axis);
              Value outside =
                  LayerRules.alongAxes(
                      lasts.isLess(places), taken, new int[] {axis, axis + 1}, "the windows");
              return reduction == OpCode.MAX
                  ? taken
                      .unless(outside, ReductionRules.extreme(x.dtype(), false))
                      .reduce(reduction, taps, false)
                  : taken
                      .unless(outside, 0)
                      .sum(axis + 1)
                      .dividedBy(outside.not().cast(x.dtype()).sum(1));
            });
  }

  static Value pool(Value x, OpCode code, PoolOptions options) {
    Windows windows = new Windows(x, options.dataFormat());
    DType dtype = Checks.real(x.dtype());
    Geometry geometry =
        windows.geometry(
            windows.perAxis(options.poolSize(), "pool_size"),
            windows.perAxis(options.strides(), "strides"),
            windows.perAxis(new int[] {1}, "dilation"),
            options.padding(),
            code == OpCode.MAX_POOL ? dtype : Promotion.inexact(dtype),
            x.dim(windows.channelAxis));
    return windows.run(code, geometry);
  }

  private record Geometry(Attributes.Window window, TensorType result) {}

  private long[] perAxis(int[] values, String name) {
    return perAxis(values, spatialRank, 1, name);
  }

  static long[] perAxis(int[] values, int axes, int least, String name) {
    if ((required(values, name).length != 1 && values.length != axes)
        || Arrays.stream(values).anyMatch(value -> value < least)) {
      throw invalid(
          name
              + " is "
              + Arrays.toString(values)
              + ", but must be one "
              + (least > 0 ? "positive number" : "number from 0 up")
              + ", or one for each of the "
              + axes
              + " spatial axes");
    }
    return IntStream.range(0, axes)
        .mapToLong(axis -> values[values.length == 1 ? 0 : axis])
        .toArray();
  }

  private Geometry geometry(
      long[] sizes, long[] strides, long[] dilations, Padding padding, DType dtype, long channels) {
    long[] dims = Shapes.splice(Shapes.splice(x.dims(), channelAxis, 1), x.rank() - 1, 0, channels);
    long[] before = new long[spatialRank];
    for (int axis = 0; axis < spatialRank; axis++) {
      long length = dims[axis + 1];
      long reach = Shapes.sum(Shapes.product(sizes[axis] - 1, dilations[axis]), 1);
      boolean same = required(padding, "padding") == Padding.SAME;
      long places = Math.floorDiv(length - (same ? 1 : reach), strides[axis]) + 1;
      if (places < 0) {
        throw invalid(
            "a window of "
                + reach
                + " does not fit a spatial axis of "
                + length
                + " in "
                + x.type());
      }
      before[axis] = same ? Math.max(0, (places - 1) * strides[axis] - length + reach) / 2 : 0;
      dims[axis + 1] = places;
    }
    return new Geometry(
        new Attributes.Window(
            Shapes.boxed(sizes),
            Shapes.boxed(strides),
            Shapes.boxed(dilations),
            Shapes.boxed(before),
            padding),
        x.context().withinLimit(TensorType.of(dtype, dims)));
  }

  private Value run(OpCode code, Geometry geometry, Value... more) {
    TensorType type = geometry.result();
    int last = x.rank() - 1;
    Value[] inputs = new Value[1 + more.length];
    Arrays.setAll(
        inputs, i -> (i == 0 ? x.moveAxis(channelAxis, last) : more[i - 1]).cast(type.dtype()));
    Value result =
        x.size() == 0
            ? Constants.zeros(x.context(), type)
            : x.context().run(code, type, geometry.window(), inputs);
    return result.moveAxis(last, channelAxis);
  }
}
