package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Element-wise kernels, a lane at a time. */
final class Elementwise {
  private Elementwise() {}

  static Store unary(Operation operation, Store input) {
    return map(operation, input, lane -> lane.apply(operation.code()));
  }

  /**
   * Loads each lane of the one input, lets {@code step} change it, and stores it as the result's
   * dtype.
   */
  static Store map(Operation operation, Store input, Consumer<Lane> step) {
    Store result = Store.allocate(operation.result());
    Parallel.forRanges(
        (int) operation.result().size(),
        1,
        (from, to) -> {
          Lane lane = Lane.of(operation.dtype(), Math.min(Lane.LENGTH, to - from));
          for (int at = from; at < to; at += lane.count) {
            lane.load(input.bytes(), at, Math.min(Lane.LENGTH, to - at));
            step.accept(lane);
            lane.store(operation.result().dtype(), result.bytes(), at);
          }
        });
    return result;
  }

  static Store binary(Operation operation, Store left, Store right) {
    TensorType type = operation.result();
    Store result = Store.allocate(type);
    if (operation.dtype() == DType.STRING) {
      String[] a = Walk.broadcast(operation.input(0), type).copyOf(left).strings();
      String[] b = Walk.broadcast(operation.input(1), type).copyOf(right).strings();
      for (int i = 0; i < a.length; i++) {
        result.bytes()[i] =
            (byte) (a[i].equals(b[i]) == (operation.code() == OpCode.EQUAL) ? 1 : 0);
      }
      return result;
    }
    Parallel.forRanges(
        (int) type.size(),
        1,
        (from, to) -> {
          int capacity = Math.min(Lane.LENGTH, to - from);
          Feed a = new Feed(left, operation.input(0), type, capacity);
          Feed b = new Feed(right, operation.input(1), type, capacity);
          for (int at = from; at < to; at += a.lane.count) {
            int length = Math.min(capacity, to - at);
            a.load(at, length).apply(operation.code(), b.load(at, length));
            a.lane.store(type.dtype(), result.bytes(), at);
          }
        });
    return result;
  }

  /** Loads lanes of an input as if it had been broadcast, without making the broadcast. */
  private static final class Feed {
    private final Lane lane;
    private final Store source;
    private final Store gathered;
    private final @Nullable Walk walk;

    Feed(Store source, TensorType type, TensorType result, int capacity) {
      this.lane = Lane.of(type.dtype(), capacity);
      this.source = source;
      this.walk = type.size() == result.size() ? null : Walk.broadcast(type, result);
      this.gathered = walk == null ? source : Store.allocate(type.dtype(), capacity);
    }

    Lane load(int at, int length) {
      if (walk != null) {
        walk.copy(source, at, length, gathered, 0);
      }
      lane.load(gathered.bytes(), walk == null ? at : 0, length);
      return lane;
    }
  }
}
