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

  static Node fill(KernelBuilder builder, Operation operation) {
    TensorType type = operation.result().withDtype(TypeCodes.held(operation.dtype()));
    long bits = operation.attributes(Attributes.Element.class).bits();
    if (type.rank() == 0 || type.size() == 0) {
      return type.size() == 0 ? builder.placed(type) : builder.placed(type, bits);
    }
    // A GPU fills int32 only from an int32 shape.
    boolean narrow = LongStream.of(type.dims()).allMatch(dim -> dim <= Integer.MAX_VALUE);
    Node shape =
        builder.constant(
            TensorType.of(narrow ? DType.INT32 : DType.INT64, type.rank()), type.dims());
    return Moves.run(
        builder,
        "Fill",
        data -> builder.kernel("Fill", shape, data[0]),
        builder.bits(type.dtype(), bits));
  }

  /** TensorFlow's Range accumulates floats and miscounts near the ends of its type. */
  static Node range(KernelBuilder builder, Operation operation) {
    long count = operation.result().size();
    Node values;
    if (operation.attributes() instanceof Attributes.IntegerRange range) {
      values =
          integers(
              builder,
              range,
              count,
              operation.dtype().isInteger() && operation.dtype().itemSize() == 8);
    } else {
      Attributes.FloatRange range = operation.attributes(Attributes.FloatRange.class);
      Node positions =
          integers(builder, new Attributes.IntegerRange(0, 1), count, false).convert(DType.FLOAT64);
      values =
          positions
              .apply("Mul", positions.real(range.step()))
              .apply("AddV2", positions.real(range.start()));
    }
    return Casts.exact(values, operation.result().withDtype(values.dtype()), operation.dtype());
  }

  private static Node integers(
      KernelBuilder builder, Attributes.IntegerRange range, long count, boolean wide) {
    double reach =
        Math.abs((double) range.start()) + Math.abs((double) range.step()) * ((double) count + 1);
    if (reach >= 0x1p52) {
      return builder
          .counting(DType.INT64, count)
          .apply("Mul", range.step())
          .apply("AddV2", range.start());
    }
    DType dtype = wide || reach >= 0x1p31 ? DType.INT64 : DType.INT32;
    return builder
        .kernel(
            "Range",
            builder.bits(dtype, range.start()),
            builder.bits(dtype, range.start() + count * range.step()),
            builder.bits(dtype, range.step()))
        .run();
  }
}
