package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The geometry of convolution and pooling. Engines see only channels-last tensors. */
final class Windows {
  private final Value x;
  final int spatialRank;
  final int channelAxis;

  Windows(Value x, DataFormat format) {
    if (x.rank() < 3 || x.rank() > 5) {
      throw invalid(
          "the inputs " + x.type() + " need a batch axis, a channel axis and 1 to 3 spatial axes");
    }
    this.x = x;
    this.spatialRank = x.rank() - 2;
    this.channelAxis =
        required(format, "data_format") == DataFormat.CHANNELS_LAST ? x.rank() - 1 : 1;
  }

  record Geometry(Attributes.Window window, TensorType result) {}

  long[] perAxis(int[] values, String name) {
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

  Geometry geometry(
      long[] sizes, long[] strides, long[] dilations, Padding padding, DType dtype, long channels) {
    long[] dims = Shapes.splice(Shapes.splice(x.dims(), channelAxis, 1), x.rank() - 1, 0, channels);
    long[] before = new long[spatialRank];
    for (int axis = 0; axis < spatialRank; axis++) {
      long length = dims[axis + 1];
      long reach = Shapes.sum(Shapes.product(sizes[axis] - 1, dilations[axis]), 1);
      boolean same = required(padding, "padding") == Padding.SAME;
      long count = Math.floorDiv(length - (same ? 1 : reach), strides[axis]) + 1;
      if (count < 0) {
        throw invalid(
            "a window of "
                + reach
                + " does not fit a spatial axis of "
                + length
                + " in "
                + x.type());
      }
      before[axis] = same ? Math.max(0, (count - 1) * strides[axis] - length + reach) / 2 : 0;
      dims[axis + 1] = count;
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

  Value run(OpCode code, Geometry geometry, Value... more) {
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
