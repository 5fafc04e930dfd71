package io.isomer.reference.internal.tuned;

import io.isomer.spi.OpCode;

/** GELU and its gradient: x times a gate, by the formulas of backend-api's decomposition. */
final class Gelu {
  private static final float LINEAR = (float) (2 * Math.sqrt(2 / Math.PI));
  private static final float CUBIC = (float) (0.044715 * 2 * Math.sqrt(2 / Math.PI));
  private static final float DENSITY_AT_0 = (float) (1 / Math.sqrt(2 * Math.PI));

  /** Past this the gate is flat, and the powers of x in its derivative would only overflow. */
  private static final float FLAT = 100;

  private Gelu() {}

  static void apply(boolean byTanh, float[] x, float[] out, float[][] spare, int n) {
    gate(byTanh, x, out, spare, n);
    FloatLoops.BEST.combine(OpCode.MULTIPLY, out, x, n);
  }

  static void gradient(
      boolean byTanh, float[] input, float[] g, float[] out, float[][] spare, int n) {
    FloatLoops loops = FloatLoops.BEST;
    float[] x = spare[FloatFunctions.SPARES - 2];
    float[] rest = spare[FloatFunctions.SPARES - 1];
    FloatLoops.clamp(input, -FLAT, FLAT, x, n);
    gate(byTanh, x, out, spare, n);
    if (byTanh) {
      loops.oddCubic(x, LINEAR, 3 * CUBIC, rest, n);
      addSlopeOfSigmoid(out, rest, n);
    } else {
      loops.apply(OpCode.MULTIPLY, x, x, x, rest, spare, n);
      loops.shiftAndScale(rest, 0, n, 0, -0.5f);
      loops.apply(OpCode.EXP, rest, rest, rest, rest, spare, n);
      loops.combine(OpCode.MULTIPLY, rest, x, n);
      loops.addScaled(out, rest, 0, n, DENSITY_AT_0);
    }
    loops.combine(OpCode.MULTIPLY, out, g, n);
  }

  private static void gate(boolean byTanh, float[] x, float[] out, float[][] spare, int n) {
    FloatLoops loops = FloatLoops.BEST;
    float[] argument = spare[FloatFunctions.SPARES - 1];
    if (byTanh) {
      loops.oddCubic(x, LINEAR, CUBIC, argument, n);
      loops.apply(OpCode.SIGMOID, argument, argument, argument, out, spare, n);
    } else {
      FloatLoops.scale(x, (float) -Math.sqrt(0.5), argument, n);
      loops.apply(OpCode.ERFC, argument, argument, argument, out, spare, n);
      loops.shiftAndScale(out, 0, n, 0, 0.5f);
    }
  }

  private static void addSlopeOfSigmoid(float[] gate, float[] factor, int n) {
    for (int i = 0; i < n; i++) {
      gate[i] += gate[i] * (1 - gate[i]) * factor[i];
    }
  }
}
