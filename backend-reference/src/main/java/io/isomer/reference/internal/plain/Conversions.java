package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;

/** Casts, fills and ranges: kernels whose whole work is to store values as a dtype. */
public final class Conversions {
  private static final int PATTERN_BYTES = 1 << 14;

  private Conversions() {}

  static Store cast(Operation operation, Store input) {
    return Elementwise.map(operation, input, lane -> {});
  }

  public static Store fill(TensorType type, long bits) {
    Store result = Store.allocate(type);
    byte[] bytes = result.bytes();
    int width = type.dtype().itemSize();
    if (bits == 0 || bytes.length == 0) {
      return result;
    }
    Parallel.forRanges(
        bytes.length / width,
        1,
        (from, to) -> {
          int start = from * width;
          int length = (to - from) * width;
          for (int i = 0; i < Math.min(width, 8); i++) {
            bytes[start + i] = (byte) (bits >> (8 * i));
          }
          for (int done = width; done < length; ) {
            int run = Math.min(Math.min(done, PATTERN_BYTES), length - done);
            System.arraycopy(bytes, start, bytes, start + done, run);
            done += run;
          }
        });
    return result;
  }

  static Store range(Operation operation) {
    Store result = Store.allocate(operation.result());
    Attributes range = operation.attributes();
    Parallel.forRanges(
        (int) operation.result().size(),
        1,
        (from, to) -> {
          Lane lane =
              Lane.of(
                  range instanceof Attributes.IntegerRange ? DType.INT64 : DType.FLOAT64,
                  Math.min(Lane.LENGTH, to - from));
          for (int at = from; at < to; at += lane.count) {
            lane.count = Math.min(Lane.LENGTH, to - at);
            if (range instanceof Attributes.IntegerRange integers) {
              count(integers, at, (IntegerLane) lane);
            } else {
              count((Attributes.FloatRange) range, at, (FloatLane) lane);
            }
            lane.store(operation.dtype(), result.bytes(), at);
          }
        });
    return result;
  }

  private static void count(Attributes.IntegerRange range, int first, IntegerLane lane) {
    for (int i = 0; i < lane.count; i++) {
      lane.values[i] = range.start() + (first + i) * range.step();
    }
  }

  private static void count(Attributes.FloatRange range, int first, FloatLane lane) {
    for (int i = 0; i < lane.count; i++) {
      lane.values[i] = range.start() + (first + i) * range.step();
    }
  }
}
