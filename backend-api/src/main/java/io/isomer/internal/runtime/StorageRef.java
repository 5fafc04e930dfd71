package io.isomer.internal.runtime;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A handle's reference to its storage. It outlives a garbage-collected handle, and is released
 * once.
 */
final class StorageRef implements Runnable {
  /** The scope that will close it. Only that scope's thread writes this. */
  @Nullable ThreadScope scope;

  private final EngineHost host;
  private final Storage storage;
  private final LeakTracker.@Nullable Origin origin;
  private final Cleaner.Cleanable cleanable;

  /** Written without a fence, since the cleaner's lock follows at once. */
  private final AtomicBoolean closed = new AtomicBoolean();

  StorageRef(Handle handle) {
    this.host = handle.host;
    this.storage = handle.storage;
    this.origin = host.memory.tracker.opened(handle.type);
    this.cleanable = Collector.CLEANER.register(handle, this);
  }

  boolean isClosed() {
    return closed.get();
  }

  void close() {
    if (origin != null && !closed.get()) {
      origin.recordClosing();
    }
    closed.lazySet(true);
    cleanable.clean();
  }

  String whereClosed() {
    return origin == null ? "" : origin.whereClosed();
  }

  @Override
  public void run() {
    boolean forgotten = !closed.get();
    host.release(storage, 1);
    if (forgotten) {
      closed.lazySet(true);
      Collector.recordForgotten();
    }
    if (origin != null) {
      host.memory.tracker.closed(origin, forgotten && scope == null && !host.isClosed());
    }
  }
}
