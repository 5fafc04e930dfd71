package io.isomer.internal.runtime;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the calls in flight, and shuts down once it is closed and the last has left. */
final class CloseGuard {
  private static final int CLOSED = 1 << 30;

  /** The calls in flight, plus {@link #CLOSED}. */
  private final AtomicInteger state = new AtomicInteger();

  private final Runnable shutDown;

  CloseGuard(Runnable shutDown) {
    this.shutDown = shutDown;
  }

  boolean isClosed() {
    return state.get() >= CLOSED;
  }

  boolean tryEnter() {
    for (int seen = state.get(); seen < CLOSED; seen = state.get()) {
      if (state.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  void leave() {
    if (state.decrementAndGet() == CLOSED) {
      shutDown.run();
    }
  }

  void close() {
    if (tryEnter()) {
      state.updateAndGet(seen -> seen | CLOSED);
      leave();
    }
  }
}
