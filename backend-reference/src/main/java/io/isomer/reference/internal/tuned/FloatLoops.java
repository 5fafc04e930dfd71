package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.plain.RealFunctions;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.OpCode;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Float32 arithmetic on the first n elements of arrays, with bools as 0 and 1. The JIT of Java 17
 * vectorises a loop only if it is short, has a method of its own, and uses one index throughout.
 */
public class FloatLoops {
  /** Those on the Vector API if this JVM can run them, and else these. */
  public static final FloatLoops BEST = Vectors.loops();

  private static final float[][] NO_SPARES = {};

  private final String description;

  protected FloatLoops(String description) {
    this.description = description;
  }

  /**
   * With {@code adds} it adds to the result, in which the elements of one matrix may then coincide.
   */
  protected Product product(Layout left, Layout right, Layout result, boolean adds) {
    return new RowProduct(left, right, result, adds);
  }

  /** A product whose right matrix is of int8, or null if that must be widened first. */
  protected @Nullable Product productWithBytes(int rows, int depth, int columns) {
    return null;
  }

  /** From this many elements on, {@link #load} is faster than a gather. */
  protected int shortestCopy() {
    return 64;
  }

  protected void load(Store source, int index, float[] out, int at, int n) {
    source.floats().get(index, out, at, n);
  }

  /** Reads int8 numbers. */
  protected void widen(byte[] source, int index, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = source[index + i];
    }
  }

  /**
   * The arrays are {@link Scratch}'s, and only arithmetic may write over an input. What lies past n
   * may change.
   */
  protected void apply(
      OpCode code, float[] a, float[] b, float[] c, float[] out, float[][] spare, int n) {
    switch (code) {
      case ADD -> add(a, b, out, n);
      case SUBTRACT -> subtract(a, b, out, n);
      case MULTIPLY -> multiply(a, b, out, n);
      case DIVIDE -> divide(a, b, out, n);
      case MAXIMUM -> maximum(a, b, out, n);
      case MINIMUM -> minimum(a, b, out, n);
      case LESS -> less(a, b, out, n);
      case WHERE -> where(a, b, c, out, n);
      case BROADCAST -> System.arraycopy(a, 0, out, 0, n);
      case NEGATIVE -> negative(a, out, n);
      case RELU -> clamp(a, 0, Float.POSITIVE_INFINITY, out, n);
      case SQRT -> sqrt(a, out, n);
      case EXP -> FloatFunctions.exp(a, out, spare, n);
      case TANH -> FloatFunctions.tanh(a, out, spare, n);
      case SIGMOID -> FloatFunctions.sigmoid(a, out, spare, n);
      case ERF -> FloatFunctions.erf(a, out, spare, n);
      case ERFC -> FloatFunctions.erfc(a, out, spare, n);
      case GELU, GELU_TANH -> Gelu.apply(code == OpCode.GELU_TANH, a, out, spare, n);
      case GELU_GRADIENT, GELU_TANH_GRADIENT ->
          Gelu.gradient(code == OpCode.GELU_TANH_GRADIENT, a, b, out, spare, n);
      case LESS_EQUAL, EQUAL, NOT_EQUAL, FLOOR_DIVIDE, MOD, POWER, ATAN2 ->
          asDoubles(RealFunctions.binary(code, DType.FLOAT32), a, b, out, n);
      default -> asDoubles(RealFunctions.unary(code), a, out, n);
    }
  }

  /** The sum, the largest or the smallest of some elements. */
  protected float fold(OpCode reduction, float[] x, int from, int to) {
    return switch (reduction) {
      case SUM -> (float) sum(x, from, to);
      case MAX -> largest(x, from, to);
      default -> smallest(x, from, to);
    };
  }

  protected float dot(float[] a, float[] b, int from, int to) {
    double even = 0;
    double odd = 0;
    int i = from;
    for (; i < to - 1; i += 2) {
      even += a[i] * b[i];
      odd += a[i + 1] * b[i + 1];
    }
    return (float) (even + odd + (i < to ? a[i] * b[i] : 0));
  }

  /** Replaces some elements by {@code (x + shift) * factor}. */
  protected void shiftAndScale(float[] x, int from, int to, float shift, float factor) {
    for (int i = from; i < to; i++) {
      x[i] = (x[i] + shift) * factor;
    }
  }

  /** Adds a multiple of some elements. */
  protected void addScaled(float[] sums, float[] x, int from, int to, float factor) {
    for (int i = from; i < to; i++) {
      sums[i] += x[i] * factor;
    }
  }

  /** Computes {@code x * (linear + cubic * x * x)}. */
  protected void oddCubic(float[] x, float linear, float cubic, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = (x[i] * x[i] * cubic + linear) * x[i];
    }
  }

  /** A binary op, in place. */
  final void combine(OpCode code, float[] x, float[] other, int n) {
    apply(code, x, other, other, x, NO_SPARES, n);
  }

  @Override
  public final String toString() {
    return description;
  }

  /** Four sums, so that no addition waits for the one before. */
  private static double sum(float[] x, int from, int to) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      a += x[i];
      b += x[i + 1];
      c += x[i + 2];
      d += x[i + 3];
    }
    for (; i < to; i++) {
      a += x[i];
    }
    return (a + b) + (c + d);
  }

  private static float largest(float[] x, int from, int to) {
    float largest = Float.NEGATIVE_INFINITY;
    for (int i = from; i < to; i++) {
      largest = Math.max(largest, x[i]);
    }
    return largest;
  }

  private static float smallest(float[] x, int from, int to) {
    float smallest = Float.POSITIVE_INFINITY;
    for (int i = from; i < to; i++) {
      smallest = Math.min(smallest, x[i]);
    }
    return smallest;
  }

  static void add(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] + b[i];
    }
  }

  static void multiply(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] * b[i];
    }
  }

  static void clamp(float[] x, float least, float most, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = Math.min(Math.max(x[i], least), most);
    }
  }

  static void scale(float[] x, float factor, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = x[i] * factor;
    }
  }

  private static void subtract(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void divide(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = a[i] / b[i];
    }
  }

  static void maximum(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = Math.max(a[i], b[i]);
    }
  }

  private static void minimum(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = Math.min(a[i], b[i]);
    }
  }

  private static void negative(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = -x[i];
    }
  }

  private static void sqrt(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = (float) Math.sqrt(x[i]);
    }
  }

  private static void less(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = Float.intBitsToFloat(a[i] < b[i] ? 0x3F800000 : 0);
    }
  }

  /** By masks, since a processor cannot guess such a branch. */
  private static void where(float[] condition, float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      int mask = -Float.floatToRawIntBits(condition[i]) >> 31;
      out[i] =
          Float.intBitsToFloat(
              (Float.floatToRawIntBits(a[i]) & mask) | (Float.floatToRawIntBits(b[i]) & ~mask));
    }
  }

  private static void asDoubles(DoubleUnaryOperator function, float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = (float) function.applyAsDouble(x[i]);
    }
  }

  private static void asDoubles(
      DoubleBinaryOperator function, float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = (float) function.applyAsDouble(a[i], b[i]);
    }
  }
}
