package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import java.util.function.UnaryOperator;

/** What the operations on images share. */
final class Images {

  private Images() {}

  /** Runs a function on a channels-last batch, and gives its result the layout of the images. */
  static Value channelsLast(
      Value images, int axes, DataFormat format, UnaryOperator<Value> function) {
    Value result = function.apply(asBatch(images, axes, format));
    result = format == DataFormat.CHANNELS_FIRST ? result.moveAxis(axes + 1, 1) : result;
    return images.rank() == axes + 1 ? result.reshape(Shapes.splice(result.dims(), 0, 1)) : result;
  }

  static Value asBatch(Value images, int axes, DataFormat format) {
    Formulas.requireRank(images, axes + 1, axes + 2, "the images");
    Value batch = images.reshape(Shapes.withRank(images.dims(), axes + 2));
    return required(format, "data_format") == DataFormat.CHANNELS_FIRST
        ? batch.moveAxis(1, axes + 1)
        : batch;
  }

  /** In float64 for wide integers, which are subtracted before they are rounded. */
  static Value difference(Value a, Value b) {
    if (!a.dtype().isInteger() || a.dtype().itemSize() < Integer.BYTES) {
      return Formulas.working(realFloat(a)).minus(Formulas.working(realFloat(b)));
    }
    Value size =
        a.maximum(b).cast(DType.UINT64).minus(a.minimum(b).cast(DType.UINT64)).cast(DType.FLOAT64);
    return a.isLess(b).select(size.negative(), size);
  }
}
