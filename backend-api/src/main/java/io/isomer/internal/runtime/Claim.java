package io.isomer.internal.runtime;

import java.lang.ref.Cleaner;
import org.jspecify.annotations.Nullable;

/**
 * A handle's use of its storage: the part that outlives a forgotten handle. It is given up once.
 */
final class Claim implements Runnable {
  /** The scope that will close it. Only that scope's thread writes this. */
  @Nullable ThreadScope scope;

  private final EngineHost host;
  private final Storage storage;
  private final LeakTracker.@Nullable Origin origin;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean closed;

  Claim(Handle handle) {
    this.host = handle.host;
    this.storage = handle.storage;
    this.origin = host.ledger.tracker.opened(handle.type);
    this.cleanable = Collector.CLEANER.register(handle, this);
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    if (origin != null && !closed) {
      origin.noteClosing();
    }
    closed = true;
    cleanable.clean();
  }

  String whereClosed() {
    return origin == null ? "" : origin.whereClosed();
  }

  @Override
  public void run() {
    boolean forgotten = !closed;
    host.release(storage, 1);
    if (forgotten) {
      closed = true;
      Collector.noteForgotten();
    }
    if (origin != null) {
      host.ledger.tracker.closed(origin, forgotten && scope == null && !host.isClosed());
    }
  }
}
