package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.stream.LongStream;

/** Fills and ranges. */
final class Creation {
  private Creation() {}

  static Node fill(Steps steps, Operation operation) {
    TensorType type = operation.result().withDtype(TypeCodes.held(operation.dtype()));
    long bits = operation.attributes(Attributes.Element.class).bits();
    if (type.rank() == 0 || type.size() == 0) {
      return type.size() == 0 ? steps.placed(type) : steps.placed(type, bits);
    }
    // A GPU fills int32 only from an int32 shape.
    boolean narrow = LongStream.of(type.dims()).allMatch(dim -> dim <= Integer.MAX_VALUE);
    Node shape =
        steps.constant(TensorType.of(narrow ? DType.INT32 : DType.INT64, type.rank()), type.dims());
    return Moves.run(
        steps,
        "Fill",
        data -> steps.kernel("Fill", shape, data[0]),
        steps.bits(type.dtype(), bits));
  }

  /** TensorFlow's Range accumulates floats and miscounts near the ends of its type. */
  static Node range(Steps steps, Operation operation) {
    long count = operation.result().size();
    Node values;
    if (operation.attributes() instanceof Attributes.IntegerRange range) {
      values =
          integers(
              steps,
              range,
              count,
              operation.dtype().isInteger() && operation.dtype().itemSize() == 8);
    } else {
      Attributes.FloatRange range = operation.attributes(Attributes.FloatRange.class);
      Node places =
          integers(steps, new Attributes.IntegerRange(0, 1), count, false).convert(DType.FLOAT64);
      values =
          places.apply("Mul", places.real(range.step())).apply("AddV2", places.real(range.start()));
    }
    return Casts.exact(values, operation.result().withDtype(values.dtype()), operation.dtype());
  }

  private static Node integers(
      Steps steps, Attributes.IntegerRange range, long count, boolean wide) {
    double reach =
        Math.abs((double) range.start()) + Math.abs((double) range.step()) * ((double) count + 1);
    if (reach >= 0x1p52) {
      return steps
          .counting(DType.INT64, count)
          .apply("Mul", range.step())
          .apply("AddV2", range.start());
    }
    DType dtype = wide || reach >= 0x1p31 ? DType.INT64 : DType.INT32;
    return steps
        .kernel(
            "Range",
            steps.bits(dtype, range.start()),
            steps.bits(dtype, range.start() + count * range.step()),
            steps.bits(dtype, range.step()))
        .run();
  }
}
