package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;

/** Bools and integers as longs. Storing keeps the low bits, which is how arithmetic wraps. */
final class IntegerLane extends Lane {
  final long[] values;
  private long runningSum;

  IntegerLane(DType dtype, int capacity) {
    super(dtype);
    this.values = new long[capacity];
  }

  @Override
  void load(byte[] bytes, int index, int length) {
    long[] v = values;
    count = length;
    long mask = dtype.isSignedInteger() ? -1 : -1L >>> (64 - 8 * dtype.itemSize());
    switch (dtype.itemSize()) {
      case 1 -> {
        for (int i = 0; i < length; i++) {
          v[i] = bytes[index + i] & mask;
        }
      }
      case 2 -> {
        for (int i = 0; i < length; i++) {
          v[i] = Bytes.getShort(bytes, index + i) & mask;
        }
      }
      case 4 -> {
        for (int i = 0; i < length; i++) {
          v[i] = Bytes.getInt(bytes, index + i) & mask;
        }
      }
      default -> Bytes.run(bytes, index, length, 8).asLongBuffer().get(v, 0, length);
    }
  }

  @Override
  void store(DType target, byte[] bytes, int index) {
    long[] v = values;
    int n = count;
    switch (target) {
      case BOOL -> {
        for (int i = 0; i < n; i++) {
          bytes[index + i] = (byte) (v[i] != 0 ? 1 : 0);
        }
      }
      case INT8, UINT8 -> {
        for (int i = 0; i < n; i++) {
          bytes[index + i] = (byte) v[i];
        }
      }
      case INT16, UINT16 -> {
        for (int i = 0; i < n; i++) {
          Bytes.setShort(bytes, index + i, (int) v[i]);
        }
      }
      case INT32, UINT32 -> {
        for (int i = 0; i < n; i++) {
          Bytes.setInt(bytes, index + i, (int) v[i]);
        }
      }
      case INT64, UINT64 -> Bytes.run(bytes, index, n, 8).asLongBuffer().put(v, 0, n);
      case FLOAT32 -> {
        for (int i = 0; i < n; i++) {
          Bytes.setFloat(bytes, index + i, (float) toOddDouble(v[i]));
        }
      }
      case FLOAT64 -> {
        for (int i = 0; i < n; i++) {
          Bytes.setLong(bytes, index + i, Double.doubleToRawLongBits(toDouble(v[i])));
        }
      }
      default -> {
        for (int i = 0; i < n; i++) {
          FloatLane.storeSmall(target, bytes, index + i, toOddDouble(v[i]));
        }
      }
    }
  }

  private double toDouble(long value) {
    return value < 0 && dtype == DType.UINT64
        ? 2 * (double) ((value >>> 1) | (value & 1))
        : (double) value;
  }

  /**
   * Folds the bits that a double would drop into the last that it keeps: narrowing then rounds
   * once.
   */
  private double toOddDouble(long value) {
    boolean fits = dtype == DType.UINT64 ? (value >>> 53) == 0 : (value >> 53) == (value >> 63);
    return toDouble(fits || (value & 0x7FF) == 0 ? value : (value & ~0x7FFL) | 0x800);
  }

  @Override
  void apply(OpCode unary) {
    long[] v = values;
    for (int i = 0; i < count; i++) {
      v[i] =
          switch (unary) {
            case NEGATIVE -> -v[i];
            case ABS -> Math.abs(v[i]);
            case RELU -> Math.max(v[i], 0);
            default -> throw unknown(unary);
          };
    }
  }

  @Override
  void apply(OpCode binary, Lane other) {
    long[] a = values;
    long[] b = ((IntegerLane) other).values;
    int n = count;
    switch (binary) {
      case ADD -> {
        for (int i = 0; i < n; i++) {
          a[i] += b[i];
        }
      }
      case SUBTRACT -> {
        for (int i = 0; i < n; i++) {
          a[i] -= b[i];
        }
      }
      case MULTIPLY -> {
        for (int i = 0; i < n; i++) {
          a[i] *= b[i];
        }
      }
      default -> {
        for (int i = 0; i < n; i++) {
          a[i] = combine(binary, a[i], b[i]);
        }
      }
    }
  }

  private long combine(OpCode code, long a, long b) {
    boolean unsigned = dtype == DType.UINT64;
    return switch (code) {
      case SUM -> a + b;
      case PROD -> a * b;
      case MAXIMUM, MAX -> key(a) >= key(b) ? a : b;
      case MINIMUM, MIN -> key(a) <= key(b) ? a : b;
      case FLOOR_DIVIDE -> b == 0 ? 0 : unsigned ? Long.divideUnsigned(a, b) : Math.floorDiv(a, b);
      case MOD -> b == 0 ? 0 : unsigned ? Long.remainderUnsigned(a, b) : Math.floorMod(a, b);
      case POWER -> power(a, b);
      case EQUAL -> a == b ? 1 : 0;
      case NOT_EQUAL -> a != b ? 1 : 0;
      case LESS -> key(a) < key(b) ? 1 : 0;
      case LESS_EQUAL -> key(a) <= key(b) ? 1 : 0;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case LEFT_SHIFT -> b < 0 || b > 63 ? 0 : a << b;
      case RIGHT_SHIFT -> b < 0 || b > 63 ? (unsigned ? 0 : a >> 63) : unsigned ? a >>> b : a >> b;
      default -> throw unknown(code);
    };
  }

  private long power(long base, long exponent) {
    if (exponent < 0 && dtype != DType.UINT64) {
      throw new InvalidValueException();
    }
    long result = 1;
    long square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      result *= (rest & 1) == 0 ? 1 : square;
      square *= square;
    }
    return result;
  }

  @Override
  void fold(OpCode reduction, Lane target, int position) {
    long result = values[0];
    for (int i = 1; i < count; i++) {
      result = combine(reduction, result, values[i]);
    }
    ((IntegerLane) target).values[position] = result;
  }

  @Override
  void accumulate(boolean resume) {
    long sum = resume ? runningSum : 0;
    for (int i = 0; i < count; i++) {
      sum += values[i];
      values[i] = sum;
    }
    runningSum = sum;
  }

  @Override
  void addScaled(Lane other, Lane factors, int position) {
    long factor = ((IntegerLane) factors).values[position];
    long[] terms = ((IntegerLane) other).values;
    for (int i = 0; i < count; i++) {
      values[i] += factor * terms[i];
    }
  }

  @Override
  long sortKey(int position) {
    return key(values[position]);
  }

  private long key(long value) {
    return dtype == DType.UINT64 ? value ^ Long.MIN_VALUE : value;
  }
}
