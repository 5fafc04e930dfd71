package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.spi.OpCode;
import io.isomer.spi.SmallFloats;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * Floats as doubles. A double has more than twice the digits of any narrower float, so a sum,
 * product or quotient rounded to double and then narrowed is still correctly rounded.
 */
final class FloatLane extends Lane {
  final double[] values;
  private double runningSum;
  private double lostFromSum;

  FloatLane(DType dtype, int capacity) {
    super(dtype);
    this.values = new double[capacity];
  }

  @Override
  void load(byte[] bytes, int index, int length) {
    double[] v = values;
    count = length;
    switch (dtype) {
      case FLOAT64 -> Bytes.run(bytes, index, length, 8).asDoubleBuffer().get(v, 0, length);
      case FLOAT32 -> {
        for (int i = 0; i < length; i++) {
          v[i] = Bytes.getFloat(bytes, index + i);
        }
      }
      case BFLOAT16 -> {
        for (int i = 0; i < length; i++) {
          v[i] = Float.intBitsToFloat(Bytes.getShort(bytes, index + i) << 16);
        }
      }
      default -> {
        for (int i = 0; i < length; i++) {
          v[i] =
              SmallFloats.decode(
                  dtype, dtype.isHalf() ? Bytes.getShort(bytes, index + i) : bytes[index + i]);
        }
      }
    }
  }

  @Override
  void store(DType target, byte[] bytes, int index) {
    double[] v = values;
    int n = count;
    switch (target) {
      case FLOAT64 -> Bytes.run(bytes, index, n, 8).asDoubleBuffer().put(v, 0, n);
      case FLOAT32 -> {
        for (int i = 0; i < n; i++) {
          Bytes.setFloat(bytes, index + i, (float) v[i]);
        }
      }
      case BFLOAT16 -> {
        for (int i = 0; i < n; i++) {
          Bytes.setShort(bytes, index + i, toBfloat16(v[i]));
        }
      }
      case FLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2 -> {
        for (int i = 0; i < n; i++) {
          storeSmall(target, bytes, index + i, v[i]);
        }
      }
      case BOOL -> {
        for (int i = 0; i < n; i++) {
          bytes[index + i] = (byte) (v[i] != 0 ? 1 : 0);
        }
      }

      default -> saturated(target).store(target, bytes, index);
    }
  }

  static void storeSmall(DType target, byte[] bytes, int index, double value) {
    int bits = SmallFloats.encode(target, value);
    if (target.isHalf()) {
      Bytes.setShort(bytes, index, bits);
    } else {
      bytes[index] = (byte) bits;
    }
  }

  private static int toBfloat16(double value) {
    float single = (float) value;
    // Where float32 holds the value exactly, rounding its upper half is the only rounding.
    return single == value
        ? Bytes.bfloat16(Float.floatToRawIntBits(single))
        : SmallFloats.encode(DType.BFLOAT16, value);
  }

  /** Java's own conversion to long saturates, and turns NaN into 0. */
  private IntegerLane saturated(DType target) {
    IntegerLane whole = new IntegerLane(target, count);
    whole.count = count;
    int spare = 64 - 8 * target.itemSize();
    long least = target.isSignedInteger() ? Long.MIN_VALUE >> spare : 0;
    long most = target.isSignedInteger() ? Long.MAX_VALUE >> spare : -1L >>> Math.max(1, spare);
    for (int i = 0; i < count; i++) {
      double value = values[i];
      whole.values[i] =
          target == DType.UINT64 && value >= 0x1p63
              ? (long) (value - 0x1p63) | Long.MIN_VALUE
              : Math.max(least, Math.min(most, (long) value));
    }
    return whole;
  }

  @Override
  void apply(OpCode unary) {
    DoubleUnaryOperator function = RealFunctions.unary(unary);
    for (int i = 0; i < count; i++) {
      values[i] = function.applyAsDouble(values[i]);
    }
  }

  @Override
  void apply(OpCode binary, Lane other) {
    double[] a = values;
    double[] b = ((FloatLane) other).values;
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
      case DIVIDE -> {
        for (int i = 0; i < n; i++) {
          a[i] /= b[i];
        }
      }
      default -> {
        DoubleBinaryOperator function = RealFunctions.binary(binary, dtype);
        for (int i = 0; i < n; i++) {
          a[i] = function.applyAsDouble(a[i], b[i]);
        }
      }
    }
  }

  @Override
  void fold(OpCode reduction, Lane target, int position) {
    // NumPy's sums start from +0, which settles the sign of a sum of negative zeros.
    double result = reduction == OpCode.SUM ? 0.0 + sum(0, count) : values[0];
    for (int i = 1; i < count && reduction != OpCode.SUM; i++) {
      result =
          reduction == OpCode.PROD
              ? result * values[i]
              : reduction == OpCode.MAX ? Math.max(result, values[i]) : Math.min(result, values[i]);
    }
    ((FloatLane) target).values[position] = result;
  }

  /** Pairwise above the length of a lane, so that the error stops growing with the count. */
  private double sum(int from, int to) {
    if (to - from > LENGTH) {
      int middle = (from + to) >>> 1;
      return sum(from, middle) + sum(middle, to);
    }
    double sum = values[from];
    for (int i = from + 1; i < to; i++) {
      sum += values[i];
    }
    return sum;
  }

  @Override
  void accumulate(boolean resume) {
    double before = resume ? runningSum : -0.0;
    // Kahan's summation from lane to lane: this lane starts from what the last one's total lost.
    double sum = resume ? lostFromSum : -0.0;
    for (int i = 0; i < count; i++) {
      sum += values[i];
      values[i] = before + sum;
    }
    runningSum = before + sum;
    double lost = sum - (runningSum - before);
    lostFromSum = Double.isFinite(lost) && lost != 0 ? lost : -0.0;
  }

  @Override
  void addScaled(Lane other, Lane factors, int position) {
    double factor = ((FloatLane) factors).values[position];
    double[] terms = ((FloatLane) other).values;
    for (int i = 0; i < count; i++) {
      values[i] += factor * terms[i];
    }
  }

  @Override
  long sortKey(int position) {
    long bits = Double.doubleToRawLongBits(values[position]);
    return Double.isNaN(values[position])
        ? Long.MAX_VALUE
        : bits < 0 ? Long.MIN_VALUE - bits : bits;
  }
}
