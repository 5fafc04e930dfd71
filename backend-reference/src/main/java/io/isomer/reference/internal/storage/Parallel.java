package io.isomer.reference.internal.storage;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Splits work into ranges that depend on its size alone, never on the number of threads. */
public final class Parallel {
  /** Roughly the number of simple element operations that are worth sharing. */
  private static final int GRAIN = 1 << 16;

  /** Waking a thread takes longer than a small op, so an idle one stays up this long. */
  private static final long SPIN_NANOSECONDS = 200_000;

  /** The latest job, for the helpers that are up. */
  private static final AtomicReference<@Nullable Job> POSTED = new AtomicReference<>();

  private static final AtomicInteger IDLE_HELPERS = new AtomicInteger();

  private Parallel() {}

  /** The work on one range. */
  public interface RangeTask {
    void run(int from, int to);
  }

  public static void forRanges(int count, long costEach, RangeTask task) {
    if (count == 1 || count * costEach <= GRAIN) {
      task.run(0, count);
    } else {
      share(new Job(count, (int) Math.max(1, GRAIN / costEach), task));
    }
  }

  /** The number of threads that may share work. No result may depend on it. */
  public static int threads() {
    return ForkJoinTask.inForkJoinPool()
        ? ForkJoinTask.getPool().getParallelism()
        : ForkJoinPool.getCommonPoolParallelism() + 1;
  }

  /**
   * Working memory that a thread keeps. The common pool clears its threads' locals after each task,
   * so a plain local would be made anew for almost every op.
   */
  public static <T> ThreadLocal<T> perThread(Supplier<T> maker) {
    Map<Thread, T> kept = Collections.synchronizedMap(new WeakHashMap<>());
    return ThreadLocal.withInitial(
        () ->
            ForkJoinTask.inForkJoinPool()
                ? kept.computeIfAbsent(Thread.currentThread(), thread -> maker.get())
                : maker.get());
  }

  /** The number of pieces of this size that cover a positive count. */
  public static int parts(int count, int size) {
    return (count - 1) / size + 1;
  }

  /** The caller starts at once, and never waits for a helper that has not. */
  private static void share(Job job) {
    POSTED.set(job);
    Deque<ForkJoinTask<?>> helpers = new ArrayDeque<>();
    for (int i = 1 + IDLE_HELPERS.get(); i < Math.min(job.parts, threads()); i++) {
      helpers.push(ForkJoinTask.adapt(() -> help(job)).fork());
    }
    job.work(true);
    POSTED.compareAndSet(job, null);
    helpers.forEach(ForkJoinTask::tryUnfork);
    job.await();
  }

  private static void help(Job first) {
    for (Job job = first; job != null; job = nextJob()) {
      job.work(false);
    }
  }

  private static @Nullable Job nextJob() {
    IDLE_HELPERS.incrementAndGet();
    for (long start = System.nanoTime();
        open() == null && System.nanoTime() - start < SPIN_NANOSECONDS; ) {
      Thread.onSpinWait();
    }
    IDLE_HELPERS.decrementAndGet();
    // Once more, for a caller that has just counted on this thread.
    return open();
  }

  private static @Nullable Job open() {
    Job job = POSTED.get();
    return job != null && job.claimed.get() < job.parts ? job : null;
  }

  private static final class Job {
    final int parts;
    final AtomicInteger claimed = new AtomicInteger();
    private final int count;
    private final int step;
    private final RangeTask task;
    private final AtomicInteger fromTheEnd;
    private final AtomicInteger unfinished;
    private final Thread caller = Thread.currentThread();
    private volatile @Nullable Throwable failure;

    Job(int count, int step, RangeTask task) {
      this.parts = parts(count, step);
      this.count = count;
      this.step = step;
      this.task = task;
      this.fromTheEnd = new AtomicInteger(parts);
      this.unfinished = new AtomicInteger(parts);
    }

    /** Helpers start at the other end, so that a thread meets the same rows in the next op. */
    void work(boolean isCaller) {
      for (int next = 0; claimed.getAndIncrement() < parts; ) {
        int from = (isCaller ? next++ : fromTheEnd.decrementAndGet()) * step;
        try {
          if (failure == null) {
            task.run(from, from + Math.min(step, count - from));
          }
        } catch (RuntimeException | Error e) {
          failure = e;
        }
        if (unfinished.decrementAndGet() == 0 && !isCaller) {
          LockSupport.unpark(caller);
        }
      }
    }

    void await() {
      for (long start = System.nanoTime(); unfinished.get() > 0; ) {
        if (System.nanoTime() - start < SPIN_NANOSECONDS) {
          Thread.onSpinWait();
        } else {
          LockSupport.park(this);
        }
      }
      Throwable thrown = failure;
      if (thrown instanceof Error error) {
        throw error;
      }
      if (thrown != null) {
        throw (RuntimeException) thrown;
      }
    }
  }
}
