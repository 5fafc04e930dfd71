package io.isomer.reference;

import java.util.stream.IntStream;

/** Splits work into ranges that depend on its size alone, never on the number of threads. */
final class Parallel {
  /** Roughly the number of simple element operations that make a thread worth waking. */
  private static final int GRAIN = 1 << 17;

  private Parallel() {}

  interface RangeTask {
    void run(int from, int to);
  }

  static void forRanges(int count, long costEach, RangeTask task) {
    if (count == 1 || count * costEach <= GRAIN) {
      task.run(0, count);
    } else {
      split(count, (int) Math.max(1, GRAIN / costEach), task);
    }
  }

  private static void split(int count, int step, RangeTask task) {
    IntStream.range(0, parts(count, step))
        .parallel()
        .forEach(part -> task.run(part * step, part * step + Math.min(step, count - part * step)));
  }

  /** The number of pieces of this size that cover a positive count. */
  static int parts(int count, int size) {
    return (count - 1) / size + 1;
  }
}
