package io.isomer.reference;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Short cuts for the commonest steps on float32, which need no widening. Each gives what the
 * general kernel gives. A loop has a method of its own, because the JIT then optimises it in full.
 */
final class Float32Kernels {
  private Float32Kernels() {}

  /** The result, or null if the step is not one of these. */
  static @Nullable Store tryRun(Operation operation, List<Store> inputs) {
    if (operation.dtype() != DType.FLOAT32) {
      return null;
    }
    TensorType type = operation.result();
    return switch (operation.code()) {
      case CAST ->
          type.dtype() == DType.BFLOAT16 || type.dtype() == DType.INT32
              ? cast(inputs.get(0).bytes(), type)
              : null;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
          operation.input(0).size() == type.size() || operation.input(1).size() == type.size()
              ? arithmetic(operation, inputs.get(0), inputs.get(1))
              : null;
      default -> null;
    };
  }

  private static Store cast(byte[] x, TensorType type) {
    Store result = Store.allocate(type);
    Parallel.forRanges(
        (int) type.size(),
        1,
        (from, to) -> {
          if (type.dtype() == DType.INT32) {
            toInt32(x, result.bytes(), from, to);
          } else {
            toBfloat16(x, result.bytes(), from, to);
          }
        });
    return result;
  }

  private static Store arithmetic(Operation operation, Store left, Store right) {
    TensorType type = operation.result();
    Store result = Store.allocate(type);
    Parallel.forRanges(
        (int) type.size(),
        1,
        (from, to) -> {
          byte[] a = spread(left, operation.input(0), result, type, from, to);
          byte[] b = spread(right, operation.input(1), result, type, from, to);
          switch (operation.code()) {
            case ADD -> add(a, b, result.bytes(), from, to);
            case SUBTRACT -> subtract(a, b, result.bytes(), from, to);
            case MULTIPLY -> multiply(a, b, result.bytes(), from, to);
            default -> divide(a, b, result.bytes(), from, to);
          }
        });
    return result;
  }

  /** An input in the result's shape. The one that is broadcast borrows the result's own bytes. */
  private static byte[] spread(
      Store input, TensorType own, Store result, TensorType type, int from, int to) {
    if (own.size() == type.size()) {
      return input.bytes();
    }
    if (own.size() == 1) {
      fill(Bytes.getFloat(input.bytes(), 0), result.bytes(), from, to);
    } else {
      Walk.broadcast(own, type).copy(input, from, to - from, result, from);
    }
    return result.bytes();
  }

  private static void fill(float value, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setFloat(out, i, value);
    }
  }

  /** Rounds to the upper half of the bits, ties to even. A NaN could carry into infinity. */
  static int bfloat16(float value) {
    int bits = Float.floatToRawIntBits(value);
    return Float.isNaN(value) ? 0x7FC0 : (bits + 0x7FFF + ((bits >> 16) & 1)) >>> 16;
  }

  private static void toBfloat16(byte[] x, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setShort(out, i, bfloat16(Bytes.getFloat(x, i)));
    }
  }

  private static void toInt32(byte[] x, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setInt(out, i, (int) Bytes.getFloat(x, i));
    }
  }

  private static void add(byte[] a, byte[] b, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setFloat(out, i, Bytes.getFloat(a, i) + Bytes.getFloat(b, i));
    }
  }

  private static void subtract(byte[] a, byte[] b, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setFloat(out, i, Bytes.getFloat(a, i) - Bytes.getFloat(b, i));
    }
  }

  private static void multiply(byte[] a, byte[] b, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setFloat(out, i, Bytes.getFloat(a, i) * Bytes.getFloat(b, i));
    }
  }

  private static void divide(byte[] a, byte[] b, byte[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      Bytes.setFloat(out, i, Bytes.getFloat(a, i) / Bytes.getFloat(b, i));
    }
  }
}
