package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.internal.types.Literals;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/** Values that are made from a description. */
public final class Constants {
  private Constants() {}

  public static Value zeros(Frame frame, TensorType type) {
    return full(frame, type, type.dtype() == DType.STRING ? "" : 0);
  }

  /** A tensor filled with a literal, which must fit. */
  public static Value full(Frame frame, TensorType type, Object literal) {
    if (type.dtype() != DType.STRING) {
      return frame.run(
          OpCode.FILL, type, new Attributes.Element(Literals.bits(literal, type.dtype())));
    }
    String text = Literals.text(literal);
    return frame.withinLimit(type).size() == 0
        ? frame.uploadStrings(type, new String[0])
        : frame
            .uploadStrings(TensorType.of(DType.STRING), new String[] {text})
            .broadcastTo(type.dims());
  }

  public static Value scalar(Frame frame, DType dtype, Object literal) {
    return full(frame, TensorType.of(dtype), literal);
  }

  /** The int64 values {@code start}, {@code start + 1} and so on. */
  public static Value counting(Frame frame, long start, long count) {
    return frame.run(
        OpCode.RANGE, TensorType.of(DType.INT64, count), new Attributes.IntegerRange(start, 1));
  }
}
