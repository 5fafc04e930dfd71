package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;

/** Layer and RMS normalization and their gradients, one row at a time. */
final class Norms implements Kernel.Several {
  // Outside these, a mean square may have lost terms to overflow or underflow.
  private static final float LEAST = 0x1p-100f;
  private static final float MOST = 0x1p100f;

  private final Operation op;
  private final Attributes.Normalization how;
  private final boolean centers;
  private final int length;

  Norms(Operation op) {
    this.op = op;
    this.how = op.attributes(Attributes.Normalization.class);
    this.centers = op.code() == OpCode.LAYER_NORM || op.code() == OpCode.LAYER_NORM_GRADIENT;
    this.length = (int) op.result().size(how.axes().get(0), op.result().rank());
  }

  static boolean takes(Operation op) {
    List<Integer> axes = op.attributes(Attributes.Normalization.class).axes();
    if (!Softmaxes.areLast(axes, op.result())) {
      return false;
    }
    long length = op.result().size(axes.get(0), op.result().rank());
    return length <= Fusion.LONGEST_ROW
        && op.inputs().stream()
            .skip(op.results().size())
            .allMatch(
                weight ->
                    weight.size() == length
                        && weight.size(0, Math.max(0, weight.rank() - axes.size())) == 1);
  }

  @Override
  public List<Store> runAll(List<Store> inputs, Allocator allocator) {
    boolean gradient = op.results().size() == 2;
    Store result = allocator.take(op.result());
    List<Store> results = gradient ? List.of(result, allocator.take(op.result())) : List.of(result);
    Parallel.forRanges(
        (int) op.result().size() / length,
        4L * length,
        (from, to) -> {
          // One array for each input.
          float[][] work = Scratch.get().arrays(inputs.size(), length);
          for (int i = results.size(); i < inputs.size(); i++) {
            FloatLoops.BEST.load(inputs.get(i), 0, work[i], 0, length);
          }
          for (int at = from * length; at < to * length; at += length) {
            float factor = normalize(inputs.get(0), at, work[0]);
            if (gradient) {
              results.get(1).floats().put(at, work[0], 0, length);
              FloatLoops.BEST.load(inputs.get(1), at, work[1], 0, length);
              result.floats().put(at, backward(work, factor), 0, length);
            } else {
              result.floats().put(at, weighted(work, inputs.size()), 0, length);
            }
          }
        });
    return results;
  }

  private float[] weighted(float[][] work, int inputs) {
    for (int i = 1; i < inputs; i++) {
      FloatLoops.BEST.combine(
          i == 1 && how.hasScale() ? OpCode.MULTIPLY : OpCode.ADD, work[0], work[i], length);
    }
    return work[0];
  }

  private float[] backward(float[][] work, float factor) {
    FloatLoops loops = FloatLoops.BEST;
    float[] g = work[1];
    if (how.hasScale()) {
      loops.combine(OpCode.MULTIPLY, g, work[2], length);
    }
    float mean = centers ? mean(g) : 0;
    loops.addScaled(g, work[0], 0, length, -loops.dot(g, work[0], 0, length) / length);
    loops.shiftAndScale(g, 0, length, -mean, factor);
    return g;
  }

  /** Leaves the normalized row in the array, and returns the factor that it took. */
  private float normalize(Store x, int at, float[] row) {
    FloatLoops loops = FloatLoops.BEST;
    loops.load(x, at, row, 0, length);
    // The second pass removes the rounding of the mean, which a tiny variance would magnify.
    for (int pass = 0; centers && pass < 2; pass++) {
      loops.shiftAndScale(row, 0, length, -mean(row), 1);
    }
    double square = loops.dot(row, row, 0, length) / (double) length + how.epsilon();
    if (!(square > LEAST && square < MOST)) {
      loops.load(x, at, row, 0, length);
      return normalizeInDoubles(row);
    }
    float factor = (float) (1 / Math.sqrt(square));
    loops.shiftAndScale(row, 0, length, -0f, factor);
    return factor;
  }

  private float mean(float[] row) {
    return FloatLoops.BEST.fold(OpCode.SUM, row, 0, length) / length;
  }

  private float normalizeInDoubles(float[] row) {
    double sum = 0;
    for (int i = 0; centers && i < length; i++) {
      sum += row[i];
    }
    double mean = sum / length;
    double squares = 0;
    for (int i = 0; i < length; i++) {
      squares += (row[i] - mean) * (row[i] - mean);
    }
    double factor = 1 / Math.sqrt(squares / length + how.epsilon());
    for (int i = 0; i < length; i++) {
      row[i] = (float) ((row[i] - mean) * factor);
    }
    return (float) factor;
  }
}
