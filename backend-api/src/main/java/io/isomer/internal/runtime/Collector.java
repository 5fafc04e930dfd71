package io.isomer.internal.runtime;

import java.lang.ref.Cleaner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Frees the tensors that nobody closed. */
final class Collector {
  static final Cleaner CLEANER = Cleaner.create();

  private static final int PATIENCE_MILLIS = 200;
  private static final AtomicLong FOUND = new AtomicLong();

  private Collector() {}

  static void noteForgotten() {
    FOUND.incrementAndGet();
  }

  /** Runs the garbage collector, which cannot see native memory, and waits for the cleaner. */
  static void collect() {
    CountDownLatch cleanerRan = new CountDownLatch(1);
    CLEANER.register(new Object(), cleanerRan::countDown);
    System.gc();
    try {
      if (!cleanerRan.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        return;
      }
      long seen = -1;
      for (int waited = 0; waited < PATIENCE_MILLIS && seen != FOUND.get(); waited += 2) {
        seen = FOUND.get();
        Thread.sleep(2);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
