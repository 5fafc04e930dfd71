package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Fast paths for the commonest ops on float32, which need no widening. Each gives what the general
 * kernel gives. A loop has a method of its own, because the JIT then optimises it in full.
 */
final class ShortCuts {
  /** Below this many elements, setting up a {@link Fusion} takes longer than arithmetic does. */
  private static final int MIN_FUSED = 512;

  private ShortCuts() {}

  /** Null if the op is not one of these. */
  static @Nullable Kernel of(Operation operation) {

    TensorType type = operation.result();
    return switch (operation.code()) {
      case CAST ->
          type.dtype() == DType.BFLOAT16 || type.dtype() == DType.INT32
              ? (inputs, allocator) -> cast(inputs.get(0), type, allocator.take(type))
              : null;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
          type.size() < MIN_FUSED
                  && (operation.input(0).size() == type.size()
                      || operation.input(1).size() == type.size())
              ? (inputs, allocator) ->
                  arithmetic(operation, inputs.get(0), inputs.get(1), allocator.take(type))
              : null;
      default -> null;
    };
  }

  private static Store cast(Store x, TensorType type, Store result) {
    Parallel.forRanges(
        (int) type.size(),
        1,
        (from, to) -> {
          if (type.dtype() == DType.INT32) {
            toInt32(x.bytes(), result.bytes(), from, to);
          } else {
            toBfloat16(x.bytes(), result.bytes(), from, to);
          }
        });
    return result;
  }

  private static Store arithmetic(Operation operation, Store left, Store right, Store result) {
    int n = (int) operation.result().size();
    byte[] a = spread(left, operation.input(0), result, operation.result());
    byte[] b = spread(right, operation.input(1), result, operation.result());
    OpCode code = operation.code();
    for (int i = 0; i < n; i++) {
      float x = Bytes.getFloat(a, i);
      float y = Bytes.getFloat(b, i);
      Bytes.setFloat(
          result.bytes(),
          i,
          code == OpCode.ADD
              ? x + y
              : code == OpCode.SUBTRACT ? x - y : code == OpCode.MULTIPLY ? x * y : x / y);
    }
    return result;
  }

  /** An input in the result's shape. The one that is broadcast borrows the result's own bytes. */
  private static byte[] spread(Store input, TensorType own, Store result, TensorType type) {
    if (own.size() == type.size()) {
      return input.bytes();
    }
    if (own.size() == 1) {
      Walk.copyRun(input, 0, 0, result, 0, (int) type.size(), Float.BYTES);
    } else {
      Walk.broadcast(own, type).copy(input, 0, (int) type.size(), result, 0);
    }
    return result.bytes();
  }

  /** The JIT vectorises the rounding only if it narrows nothing, so that comes after. */
  private static void toBfloat16(byte[] x, byte[] out, int from, int to) {
    IntBuffer source = Bytes.run(x, from, to - from, Float.BYTES).asIntBuffer();
    ShortBuffer target = Bytes.run(out, from, to - from, Short.BYTES).asShortBuffer();
    int[] bits = new int[Math.min(Scratch.LENGTH, to - from)];
    short[] halves = new short[bits.length];
    while (source.hasRemaining()) {
      int n = Math.min(bits.length, source.remaining());
      source.get(bits, 0, n);
      round(bits, n);
      narrow(bits, halves, n);
      target.put(halves, 0, n);
    }
  }

  private static void round(int[] bits, int n) {
    for (int i = 0; i < n; i++) {
      bits[i] = Bytes.bfloat16(bits[i]);
    }
  }

  private static void narrow(int[] bits, short[] halves, int n) {
    for (int i = 0; i < n; i++) {
      halves[i] = (short) bits[i];
    }
  }

  private static void toInt32(byte[] x, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setInt(out, i, (int) Bytes.getFloat(x, i));
    }
  }
}
