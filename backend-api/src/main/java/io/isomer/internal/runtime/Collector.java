package io.isomer.internal.runtime;

import java.lang.ref.Cleaner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Frees the tensors that became unreachable without being closed. */
public final class Collector {
  public static final Cleaner CLEANER = Cleaner.create();

  private static final int PATIENCE_MILLIS = 400;
  private static final AtomicLong FOUND = new AtomicLong();

  private Collector() {}

  static void recordForgotten() {
    FOUND.incrementAndGet();
  }

  /** Runs the garbage collector, which cannot see native memory, and waits for the cleaner. */
  static void collect() {
    AtomicBoolean cleanerRan = new AtomicBoolean();
    CLEANER.register(new Object(), () -> cleanerRan.set(true));
    System.gc();
    // An interrupt is the caller's to act on; cutting the wait short would fail an allocation that
    // fits.
    boolean interrupted = false;
    long seen = -1;
    for (int waited = 0;
        waited < PATIENCE_MILLIS && (!cleanerRan.get() || seen != FOUND.get());
        waited += 2) {
      seen = cleanerRan.get() ? FOUND.get() : -1;
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
