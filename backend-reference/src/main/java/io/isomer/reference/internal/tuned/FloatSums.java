package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;

/**
 * Float32 sums over neighbouring axes, as sums of whole arrays. Each pass adds a few rows, so the
 * errors make a shallow tree.
 */
final class FloatSums {
  private static final int ROWS_AT_ONCE = 32;

  private FloatSums() {}

  static boolean takes(Operation sum) {
    int[] axes = sum.axes();
    long terms = sum.input(0).size() / sum.result().size();
    return sum.dtype() == DType.FLOAT32
        && terms > 1
        && sum.input(0).size(axes[0], axes[axes.length - 1] + 1) == terms;
  }

  static Kernel of(Operation sum) {
    int outer = (int) sum.input(0).size(0, sum.axes()[0]);
    int terms = (int) (sum.input(0).size() / sum.result().size());
    return (inputs, allocator) ->
        sum(inputs.get(0), outer, terms, (int) sum.result().size() / outer, allocator);
  }

  /** Sums the middle one of three axes. */
  static Store sum(Store x, int outer, int terms, int inner, Allocator allocator) {
    // Short rows are read several at a time, as one that is worth a loop.
    int joined = Math.max(1, Math.min(Scratch.LENGTH / inner, terms / ROWS_AT_ONCE));
    int width = joined * inner;
    int blocks = Parallel.parts(terms, joined * ROWS_AT_ONCE);
    int pieces = Parallel.parts(width, Scratch.LENGTH);
    Store partials =
        (blocks * joined == 1 ? allocator : Allocator.FRESH)
            .take(DType.FLOAT32, outer * blocks * width);
    Parallel.forRanges(
        outer * blocks * pieces,
        Math.min(terms, ROWS_AT_ONCE) * (Math.min(width, Scratch.LENGTH) / 4L + 1),
        (from, to) -> {
          float[][] work = Scratch.get().arrays(2, Scratch.LENGTH);
          for (int index = from; index < to; index++) {
            int column = index % pieces * Scratch.LENGTH;
            int block = index / pieces;
            int n = Math.min(Scratch.LENGTH, width - column);
            long end = (block / blocks + 1L) * terms * inner;
            long at =
                ((long) (block / blocks) * terms + (long) (block % blocks) * joined * ROWS_AT_ONCE)
                        * inner
                    + column;
            Arrays.fill(work[0], 0, n, 0);
            for (int row = 0; row < ROWS_AT_ONCE && at < end; row++, at += width) {
              int count = (int) Math.min(n, end - at);
              x.floats().get((int) at, work[1], 0, count);
              FloatLoops.add(work[0], work[1], work[0], count);
            }
            partials.floats().put(block * width + column, work[0], 0, n);
          }
        });
    return blocks * joined == 1
        ? partials
        : sum(partials, outer, blocks * joined, inner, allocator);
  }

  /** False if an element is NaN or infinite, and also if a sum of some overflows. */
  static boolean isFinite(Store x, int size) {
    float[] values = Scratch.get().arrays(1, Scratch.LENGTH)[0];
    for (int at = 0; at < size; at += Scratch.LENGTH) {
      int n = Math.min(Scratch.LENGTH, size - at);
      FloatLoops.BEST.load(x, at, values, 0, n);
      if (!Float.isFinite(FloatLoops.BEST.fold(OpCode.SUM, values, 0, n))) {
        return false;
      }
    }
    return true;
  }
}
