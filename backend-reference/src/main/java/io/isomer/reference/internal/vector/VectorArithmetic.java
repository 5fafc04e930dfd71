package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.vector.Lanes.FLOATS;
import static io.isomer.reference.internal.vector.Lanes.LANES;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Element-wise arithmetic, in whole vectors: the arrays have room for that. Each op has a loop of
 * its own, as the JIT needs a constant operator.
 */
final class VectorArithmetic {
  private VectorArithmetic() {}

  static void add(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .add(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  static void subtract(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .sub(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  static void multiply(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .mul(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  static void divide(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .div(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  /** Floats from 2^23 on are whole, so adding that rounds, with ties to even. */
  static void round(float[] a, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector x = FloatVector.fromArray(FLOATS, a, i);
      FloatVector size = x.abs();
      size.blend(size.add(0x1p23f).sub(0x1p23f), size.lt(0x1p23f))
          .reinterpretAsInts()
          .or(x.reinterpretAsInts().and(Integer.MIN_VALUE))
          .reinterpretAsFloats()
          .intoArray(out, i);
    }
  }

  static void maximum(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .max(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  static void minimum(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .min(FloatVector.fromArray(FLOATS, b, i))
          .intoArray(out, i);
    }
  }

  static void less(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.zero(FLOATS)
          .blend(
              1f,
              FloatVector.fromArray(FLOATS, a, i)
                  .compare(VectorOperators.LT, FloatVector.fromArray(FLOATS, b, i)))
          .intoArray(out, i);
    }
  }

  static void lessEqual(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.zero(FLOATS)
          .blend(
              1f,
              FloatVector.fromArray(FLOATS, a, i)
                  .compare(VectorOperators.LE, FloatVector.fromArray(FLOATS, b, i)))
          .intoArray(out, i);
    }
  }

  static void equal(float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.zero(FLOATS)
          .blend(
              1f,
              FloatVector.fromArray(FLOATS, a, i)
                  .compare(VectorOperators.EQ, FloatVector.fromArray(FLOATS, b, i)))
          .intoArray(out, i);
    }
  }

  static void where(float[] condition, float[] a, float[] b, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector.fromArray(FLOATS, a, i)
          .blend(
              FloatVector.fromArray(FLOATS, b, i),
              FloatVector.fromArray(FLOATS, condition, i).eq(0f))
          .intoArray(out, i);
    }
  }

  static void relu(float[] x, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FloatVector.fromArray(FLOATS, x, i);
      v.blend(0f, v.compare(VectorOperators.LE, 0f)).intoArray(out, i);
    }
  }

  static void oddCubic(float[] x, float linear, float cubic, float[] out, int n) {
    for (int i = 0; i < n; i += LANES) {
      FloatVector v = FloatVector.fromArray(FLOATS, x, i);
      v.mul(v).fma(cubic, linear).mul(v).intoArray(out, i);
    }
  }
}
