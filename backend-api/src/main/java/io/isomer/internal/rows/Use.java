package io.isomer.internal.rows;

import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/**
 * What a result needs of a value: that its flat element {@code i} is computed from row {@code i /
 * stride % rows} alone, in the same way for every row. A reshape keeps the stride.
 *
 * @param body the program that has the value
 * @param value its number there
 * @param stride {@link #SHARED} if every row reads the same elements, so that it must read no row
 */
record Use(Body body, int value, long stride) {
  static final long SHARED = 0;

  Use with(long otherStride) {
    return new Use(body, value, otherStride);
  }

  TensorType type() {
    return body.typeOf(value);
  }

  /** Null for an argument. */
  Program.@Nullable Step step() {
    return body.stepOf(value);
  }

  /** Null for an argument or control flow. */
  @Nullable Operation operation() {
    return Body.operationOf(step());
  }
}
