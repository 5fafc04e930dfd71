package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.vector.Lanes.FLOATS;
import static io.isomer.reference.internal.vector.Lanes.LANES;

import io.isomer.reference.internal.storage.Parallel;
import jdk.incubator.vector.FloatVector;

/** Loops over part of an array, which touch nothing outside it. */
final class VectorRows {
  private static final ThreadLocal<float[]> LANE_VALUES =
      Parallel.perThread(() -> new float[LANES]);

  private VectorRows() {}

  static float sum(float[] x, int from, int to) {
    FloatVector partial = FloatVector.broadcast(FLOATS, 0f);
    int i = from;
    for (; i <= to - LANES; i += LANES) {
      partial = partial.add(FloatVector.fromArray(FLOATS, x, i));
    }
    float[] lanes = LANE_VALUES.get();
    partial.intoArray(lanes, 0);
    float result = total(lanes);
    for (; i < to; i++) {
      result += x[i];
    }
    return result;
  }

  static float dot(float[] a, float[] b, int from, int to) {
    FloatVector partial = FloatVector.broadcast(FLOATS, 0f);
    int i = from;
    for (; i <= to - LANES; i += LANES) {
      partial =
          FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), partial);
    }
    float[] lanes = LANE_VALUES.get();
    partial.intoArray(lanes, 0);
    float result = total(lanes);
    for (; i < to; i++) {
      result += a[i] * b[i];
    }
    return result;
  }

  static float largest(float[] x, int from, int to) {
    FloatVector partial = FloatVector.broadcast(FLOATS, Float.NEGATIVE_INFINITY);
    int i = from;
    for (; i <= to - LANES; i += LANES) {
      partial = partial.max(FloatVector.fromArray(FLOATS, x, i));
    }
    float[] lanes = LANE_VALUES.get();
    partial.intoArray(lanes, 0);
    float result = lanes[0];
    for (float lane : lanes) {
      result = Math.max(result, lane);
    }
    for (; i < to; i++) {
      result = Math.max(result, x[i]);
    }
    return result;
  }

  static float smallest(float[] x, int from, int to) {
    FloatVector partial = FloatVector.broadcast(FLOATS, Float.POSITIVE_INFINITY);
    int i = from;
    for (; i <= to - LANES; i += LANES) {
      partial = partial.min(FloatVector.fromArray(FLOATS, x, i));
    }
    float[] lanes = LANE_VALUES.get();
    partial.intoArray(lanes, 0);
    float result = lanes[0];
    for (float lane : lanes) {
      result = Math.min(result, lane);
    }
    for (; i < to; i++) {
      result = Math.min(result, x[i]);
    }
    return result;
  }

  /**
   * The sum of a vector's lanes. The API's own leaves their order open, and may change it in a run.
   */
  private static float total(float[] lanes) {
    float sum = 0;
    for (int i = 0; i < LANES; i += 4) {
      sum += (lanes[i] + lanes[i + 1]) + (lanes[i + 2] + lanes[i + 3]);
    }
    return sum;
  }

  static void shiftAndScale(float[] x, int from, int to, float shift, float factor) {
    int i = from;
    for (; i <= to - LANES; i += LANES) {
      FloatVector.fromArray(FLOATS, x, i).add(shift).mul(factor).intoArray(x, i);
    }
    for (; i < to; i++) {
      x[i] = (x[i] + shift) * factor;
    }
  }

  static void addScaled(float[] sums, float[] x, int from, int to, float factor) {
    int i = from;
    for (; i <= to - LANES; i += LANES) {
      FloatVector.fromArray(FLOATS, x, i)
          .mul(factor)
          .add(FloatVector.fromArray(FLOATS, sums, i))
          .intoArray(sums, i);
    }
    for (; i < to; i++) {
      sums[i] += x[i] * factor;
    }
  }
}
