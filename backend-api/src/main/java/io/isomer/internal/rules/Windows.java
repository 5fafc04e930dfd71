package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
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

/** The geometry of convolution and pooling. Engines see only channels-last tensors. */
final class Windows {
  private final Value x;
  private final int spatialRank;
  private final int channelAxis;

  private Windows(Value x, DataFormat format) {
    if (x.rank() < 3 || x.rank() > 5) {
      throw refuse(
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
      throw refuse(
          "the kernel "
              + kernel.type()
              + " needs the rank of the inputs "
              + x.type()
              + ", and at least one tap");
    }
    long channels = x.dim(windows.channelAxis);
    long groups = kernel.dim(-2) == 0 ? 1 : channels / kernel.dim(-2);
    if (groups == 0 || groups * kernel.dim(-2) != channels) {
      throw refuse(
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
      throw refuse(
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
    if ((values.length != 1 && values.length != spatialRank)
        || Arrays.stream(values).anyMatch(value -> value < 1)) {
      throw refuse(
          name
              + " is "
              + Arrays.toString(values)
              + ", but must be one positive number, or one for each of the "
              + spatialRank
              + " spatial axes");
    }
    return IntStream.range(0, spatialRank)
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
        throw refuse(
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
        x.frame().withinLimit(TensorType.of(dtype, dims)));
  }

  private Value run(OpCode code, Geometry geometry, Value... more) {
    TensorType type = geometry.result();
    int last = x.rank() - 1;
    Value[] inputs = new Value[1 + more.length];
    Arrays.setAll(
        inputs, i -> (i == 0 ? x.moveAxis(channelAxis, last) : more[i - 1]).cast(type.dtype()));
    Value result =
        x.size() == 0
            ? Constants.zeros(x.frame(), type)
            : x.frame().run(code, type, geometry.window(), inputs);
    return result.moveAxis(last, channelAxis);
  }
}
