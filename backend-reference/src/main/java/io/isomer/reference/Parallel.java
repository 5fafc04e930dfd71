package io.isomer.reference;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Splits work into ranges that depend on its size alone, never on the number of threads. */
final class Parallel {
  /** Roughly the number of simple element operations that make a thread worth waking. */
  private static final int GRAIN = 1 << 17;

  /** A helper is usually about to finish, and being woken takes about this long. */
  private static final long SPIN_NANOSECONDS = 100_000;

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

  /** The caller starts at once, and never waits for a helper that has not. */
  private static void split(int count, int step, RangeTask task) {
    int parts = parts(count, step);
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          for (int part = next.getAndIncrement(); part < parts; part = next.getAndIncrement()) {
            task.run(part * step, part * step + Math.min(step, count - part * step));
          }
        };
    int threads =
        ForkJoinTask.inForkJoinPool()
            ? ForkJoinTask.getPool().getParallelism()
            : ForkJoinPool.getCommonPoolParallelism() + 1;
    Deque<ForkJoinTask<?>> helpers = new ArrayDeque<>();
    for (int i = 1; i < Math.min(parts, threads); i++) {
      helpers.push(ForkJoinTask.adapt(work).fork());
    }
    try {
      work.run();
    } finally {
      next.set(parts);
      helpers.forEach(Parallel::await);
    }
  }

  private static void await(ForkJoinTask<?> helper) {
    if (helper.tryUnfork()) {
      return;
    }
    for (long start = System.nanoTime();
        !helper.isDone() && System.nanoTime() - start < SPIN_NANOSECONDS; ) {
      Thread.onSpinWait();
    }
    helper.join();
  }

  /** The number of pieces of this size that cover a positive count. */
  static int parts(int count, int size) {
    return (count - 1) / size + 1;
  }
}
