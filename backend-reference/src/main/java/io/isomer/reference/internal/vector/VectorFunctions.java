package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.tuned.FloatFunctions.INVERSE_LOG_4;
import static io.isomer.reference.internal.tuned.FloatFunctions.LOG_4_HEAD;
import static io.isomer.reference.internal.tuned.FloatFunctions.LOG_4_REST;
import static io.isomer.reference.internal.tuned.FloatFunctions.ROUNDER;
import static io.isomer.reference.internal.vector.Lanes.FLOATS;
import static io.isomer.reference.internal.vector.Lanes.LANES;

import io.isomer.reference.internal.tuned.FloatFunctions;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The exponential and related functions, by the method of {@link FloatFunctions}, in whole vectors.
 * The result may be the input.
 */
final class VectorFunctions {
  private static final float[] ERFC = FloatFunctions.erfcCoefficients();

  private VectorFunctions() {}

  static void exp(float[] x, float[] out, float[][] spare, int n) {
    reduce(x, 1, -105, 89, spare[1], spare[0], n);
    expm1(spare[1], n);
    joinExp(spare[1], spare[0], out, n);
  }

  /** With e = exp(2x) - 1 it is e / (e + 2). */
  static void tanh(float[] x, float[] out, float[][] spare, int n) {
    reduce(x, 2, -20, 20, spare[1], spare[0], n);
    expm1(spare[1], n);
    joinTanh(spare[1], spare[0], out, n);
  }

  /** Exponentiates only what is not positive, so that nothing overflows. */
  static void sigmoid(float[] x, float[] out, float[][] spare, int n) {
    size(x, spare[1], n);
    reduce(spare[1], -1, -105, 0, spare[1], spare[0], n);
    expm1(spare[1], n);
    joinSigmoid(x, spare[1], spare[0], out, n);
  }

  static void erfc(float[] x, float[] out, float[][] spare, int n) {
    float[] gauss = spare[2];
    VectorArithmetic.multiply(x, x, gauss, n);
    reduce(gauss, -1, -105, 0, spare[1], spare[0], n);
    expm1(spare[1], n);
    joinExp(spare[1], spare[0], gauss, n);
    erfcFactor(x, spare[1], n);
    joinErfc(x, gauss, spare[1], out, n);
  }

  private static void erfcFactor(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector t =
          FloatVector.broadcast(FLOATS, 2f).div(FloatVector.fromArray(FLOATS, x, i).abs().add(2f));
      FloatVector c = t.sub(0.5f);
      c.fma(ERFC[0], ERFC[1])
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[2]))
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[3]))
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[4]))
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[5]))
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[6]))
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[7]))
          .fma(c, FloatVector.broadcast(FLOATS, ERFC[8]))
          .mul(t)
          .intoArray(out, i);
    }
  }

  private static void joinErfc(float[] x, float[] gauss, float[] factor, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector tail =
          FloatVector.fromArray(FLOATS, gauss, i).mul(FloatVector.fromArray(FLOATS, factor, i));
      tail.blend(
              FloatVector.broadcast(FLOATS, 2f).sub(tail),
              FloatVector.fromArray(FLOATS, x, i).lt(0f))
          .intoArray(out, i);
    }
  }

  /**
   * Writes the exponential of x times a factor as exp(rest) root², with a power of two for root.
   */
  private static void reduce(
      float[] x, float factor, float least, float most, float[] rest, float[] root, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FloatVector.fromArray(FLOATS, x, i).mul(factor);
      v = v.blend(least, v.lt(least)).blend(most, v.compare(VectorOperators.GT, most));
      FloatVector rounded = v.fma(INVERSE_LOG_4, ROUNDER);
      FloatVector whole = rounded.sub(ROUNDER);
      whole
          .fma(
              FloatVector.broadcast(FLOATS, -LOG_4_REST),
              whole.fma(FloatVector.broadcast(FLOATS, -LOG_4_HEAD), v))
          .intoArray(rest, i);
      rounded
          .reinterpretAsInts()
          .lanewise(VectorOperators.LSHL, 23)
          .reinterpretAsFloats()
          .intoArray(root, i);
    }
  }

  /** Taylor's series. */
  private static void expm1(float[] x, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector r = FloatVector.fromArray(FLOATS, x, i);
      r.fma(1f / 362880, 1f / 40320)
          .fma(r, FloatVector.broadcast(FLOATS, 1f / 5040))
          .fma(r, FloatVector.broadcast(FLOATS, 1f / 720))
          .fma(r, FloatVector.broadcast(FLOATS, 1f / 120))
          .fma(r, FloatVector.broadcast(FLOATS, 1f / 24))
          .fma(r, FloatVector.broadcast(FLOATS, 1f / 6))
          .fma(r, FloatVector.broadcast(FLOATS, 1f / 2))
          .fma(r, FloatVector.broadcast(FLOATS, 1f))
          .mul(r)
          .intoArray(x, i);
    }
  }

  private static void size(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, x, i).abs().intoArray(out, i);
    }
  }

  private static void joinExp(float[] e, float[] root, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector s = FloatVector.fromArray(FLOATS, root, i);
      FloatVector.fromArray(FLOATS, e, i).fma(s, s).mul(s).intoArray(out, i);
    }
  }

  private static void joinTanh(float[] e, float[] root, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector s = FloatVector.fromArray(FLOATS, root, i);
      FloatVector power = s.mul(s);
      FloatVector whole =
          FloatVector.fromArray(FLOATS, e, i)
              .mul(power)
              .sub(FloatVector.broadcast(FLOATS, 1f).sub(power));
      whole.div(whole.add(2f)).intoArray(out, i);
    }
  }

  private static void joinSigmoid(float[] x, float[] e, float[] root, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector s = FloatVector.fromArray(FLOATS, root, i);
      FloatVector small = FloatVector.fromArray(FLOATS, e, i).fma(s, s).mul(s);
      small
          .blend(1f, FloatVector.fromArray(FLOATS, x, i).compare(VectorOperators.GT, 0f))
          .div(small.add(1f))
          .intoArray(out, i);
    }
  }
}
