package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.internal.types.Literals;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/** Constant tensors: zeros, fills and ranges. */
public final class Constants {
  private Constants() {}

  public static Value zeros(OpContext context, TensorType type) {
    return full(context, type, type.dtype() == DType.STRING ? "" : 0);
  }

  /** A tensor filled with a literal, which must fit. */
  public static Value full(OpContext context, TensorType type, Object literal) {
    if (type.dtype() != DType.STRING) {
      return context.run(
          OpCode.FILL, type, new Attributes.Element(Literals.bits(literal, type.dtype())));
    }
    String text = Literals.text(literal);
    return context.withinLimit(type).size() == 0
        ? context.uploadStrings(type, new String[0])
        : context
            .uploadStrings(TensorType.of(DType.STRING), new String[] {text})
            .broadcastTo(type.dims());
  }

  public static Value scalar(OpContext context, DType dtype, Object literal) {
    return full(context, TensorType.of(dtype), literal);
  }

  /** The int64 values {@code start}, {@code start + 1} and so on. */
  public static Value iota(OpContext context, long start, long count) {
    return context.run(
        OpCode.RANGE, TensorType.of(DType.INT64, count), new Attributes.IntegerRange(start, 1));
  }

  /** Zeros of the same type, on the same device. */
  public static Value zerosLike(Value like) {
    return like.spec().zeros(like.context());
  }
}
