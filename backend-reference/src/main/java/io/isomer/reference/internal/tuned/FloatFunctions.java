package io.isomer.reference.internal.tuned;

import static io.isomer.reference.internal.tuned.FloatLoops.clamp;
import static io.isomer.reference.internal.tuned.FloatLoops.multiply;
import static io.isomer.reference.internal.tuned.FloatLoops.scale;

import io.isomer.spi.OpCode;
import java.util.Arrays;

/**
 * The exponential and related functions on float32, as passes of {@link FloatLoops loops that
 * vectorise}. No element takes a branch.
 */
public final class FloatFunctions {
  /** The number of first arrays that a function may use for itself. */
  static final int SPARES = 7;

  /**
   * Adding it rounds to a whole number, and leaves that number's biased exponent in the lowest
   * bits.
   */
  public static final float ROUNDER = 0x1.8p23f + 127;

  // The logarithm of 4, with a head whose multiples are exact.
  public static final float LOG_4_HEAD = 0x1.62ep0f;
  public static final float LOG_4_REST = (float) (Math.log(4) - LOG_4_HEAD);
  public static final float INVERSE_LOG_4 = (float) (1 / Math.log(4));

  /** Times this, every number that matters is past 1. */
  private static final float STEEP = 1e30f;

  /** Taylor's series of (exp(r) - 1) / r. */
  private static final float[] EXPM1 = {
    1f / 362880, 1f / 40320, 1f / 5040, 1f / 720, 1f / 120, 1f / 24, 1f / 6, 1f / 2, 1
  };

  // From scripts/fit_erf.py.
  private static final float[] ERF = {
    -6.130682e-10f,
    2.1837929e-08f,
    -1.4350648e-07f,
    -3.898433e-06f,
    8.206169e-05f,
    -0.00061100075f,
    -0.00019813798f,
    0.10277069f,
    1.1283792f
  };
  private static final float[] ERFC = {
    -0.061001915f,
    0.04950365f,
    0.09566107f,
    -0.10324942f,
    -0.1718852f,
    0.1457561f,
    0.5589396f,
    0.68716073f,
    0.51079136f
  };

  private FloatFunctions() {}

  static void exp(float[] x, float[] out, float[][] spare, int n) {
    clamp(x, -105, 89, out, n);
    split(out, spare, n);
    joinExp(out, spare[0], n);
  }

  /** With e = exp(2x) - 1 it is e / (e + 2). */
  static void tanh(float[] x, float[] out, float[][] spare, int n) {
    clamp(x, -10, 10, out, n);
    scale(out, 2, out, n);
    split(out, spare, n);
    joinTanh(out, spare[0], n);
  }

  /** Exponentiates only what is not positive, so that nothing overflows. */
  static void sigmoid(float[] x, float[] out, float[][] spare, int n) {
    negativeSize(x, out, n);
    exp(out, out, spare, n);
    joinSigmoid(x, out, n);
  }

  static void erf(float[] x, float[] out, float[][] spare, int n) {
    clamp(x, -4, 4, spare[0], n);
    multiply(spare[0], spare[0], spare[1], n);
    polynomial(ERF, spare[1], out, n);
    multiply(out, spare[0], out, n);
    FloatLoops.BEST.apply(OpCode.TANH, out, out, out, out, spare, n);
  }

  static void erfc(float[] x, float[] out, float[][] spare, int n) {
    float[] centred = spare[3];
    float[] rest = spare[4];
    negativeSquare(x, out, n);
    FloatLoops.BEST.apply(OpCode.EXP, out, out, out, out, spare, n);
    centredInverse(x, centred, n);
    polynomial(ERFC, centred, rest, n);
    joinErfc(centred, rest, out, n);
    mirrorErfc(x, out, n);
  }

  /**
   * Writes exp(x) as (1 + e) s², and leaves e in x and s in the first spare. That is a power of
   * two, and a normal number even where s² is not.
   */
  private static void split(float[] x, float[][] spare, int n) {
    float[] root = spare[0];
    round(x, root, n);
    reduce(x, root, spare[1], n);
    polynomial(EXPM1, spare[1], spare[2], n);
    multiply(spare[1], spare[2], x, n);
    // A loop that converts between floats and their bits does not vectorise; these copies do.
    Scratch scratch = Scratch.get();
    scratch.bitsAsFloats.put(0, root, 0, n);
    scratch.bitsAsInts.get(0, scratch.ints, 0, n);
    toExponents(scratch.ints, n);
    scratch.bitsAsInts.put(0, scratch.ints, 0, n);
    scratch.bitsAsFloats.get(0, root, 0, n);
  }

  /**
   * The factor of exp(-x²) / (|x| + 2) in erfc, as a {@link #polynomial} of 2 / (|x| + 2) - 0.5.
   */
  public static float[] erfcCoefficients() {
    return ERFC.clone();
  }

  /** Of degree 8, with the highest power first. */
  private static void polynomial(float[] c, float[] x, float[] out, int n) {
    Arrays.fill(out, 0, n, c[0]);
    horner(x, c[1], c[2], c[3], c[4], out, n);
    horner(x, c[5], c[6], c[7], c[8], out, n);
  }

  private static void horner(float[] x, float a, float b, float c, float d, float[] sum, int n) {
    for (int i = 0; i < n; i++) {
      sum[i] = (((sum[i] * x[i] + a) * x[i] + b) * x[i] + c) * x[i] + d;
    }
  }

  private static void round(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = x[i] * INVERSE_LOG_4 + ROUNDER;
    }
  }

  private static void reduce(float[] x, float[] rounded, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      float whole = rounded[i] - ROUNDER;
      out[i] = (x[i] - whole * LOG_4_HEAD) - whole * LOG_4_REST;
    }
  }

  private static void toExponents(int[] bits, int n) {
    for (int i = 0; i < n; i++) {
      bits[i] <<= 23;
    }
  }

  private static void joinExp(float[] e, float[] root, int n) {
    for (int i = 0; i < n; i++) {
      e[i] = (e[i] + 1) * root[i] * root[i];
    }
  }

  private static void joinTanh(float[] e, float[] root, int n) {
    for (int i = 0; i < n; i++) {
      float power = root[i] * root[i];
      float whole = e[i] * power - (1 - power);
      e[i] = whole / (whole + 2);
    }
  }

  private static void negativeSize(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = -Math.abs(x[i]);
    }
  }

  private static void joinSigmoid(float[] x, float[] small, int n) {
    for (int i = 0; i < n; i++) {
      small[i] = Math.max(small[i], Math.min(x[i] * STEEP, 1)) / (small[i] + 1);
    }
  }

  private static void negativeSquare(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = -(x[i] * x[i]);
    }
  }

  private static void centredInverse(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = 2 / (Math.abs(x[i]) + 2) - 0.5f;
    }
  }

  private static void joinErfc(float[] centred, float[] rest, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] *= (centred[i] + 0.5f) * rest[i];
    }
  }

  private static void mirrorErfc(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] += Math.min(Math.max(x[i] * -STEEP, 0), 1) * (2 - 2 * out[i]);
    }
  }
}
