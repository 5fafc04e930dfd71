package io.isomer.benchmarks;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The kinds of work that are timed. Inputs are float32 unless a name says otherwise. */
public enum Work {
  VIEW("view as int32"),
  VIEW_BYTES("view as uint8"),
  RESHAPE("reshape"),
  CAST_FLOAT64("cast to float64"),
  CAST_BFLOAT16("cast to bfloat16"),
  ZEROS_LIKE("zeros_like"),
  FULL_LIKE("full_like"),
  ADD("add"),
  ARANGE("arange"),
  CAST_INT32("exact cast to int32"),
  UPLOAD("float[] in"),
  DOWNLOAD("float[] out"),
  MATMUL("matmul 1024²"),
  SUM("sum"),
  SOFTMAX("softmax, rows of 1024"),
  CONV("conv 3×3, 32 to 64 channels, 16×64×64"),
  DIGITS("digits"),
  START("start to first result");

  static final int SIDE = 1024;
  static final long[] IMAGES = {16, 64, 64, 32};
  static final long[] FILTERS = {3, 3, 32, 64};

  final String title;

  Work(String title) {
    this.title = title;
  }

  /** The same values for every library: seeded, and well inside int32. */
  static float[] values(long... dims) {
    float[] values = new float[(int) Arrays.stream(dims).reduce(1, Math::multiplyExact)];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat() * 16 - 8;
    }
    return values;
  }
}
