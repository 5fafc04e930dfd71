package io.isomer.internal.runtime;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One of an engine's allocations, a view of one or a stand-in for one, with its reference count.
 */
public final class Storage {
  private static final AtomicIntegerFieldUpdater<Storage> USERS =
      AtomicIntegerFieldUpdater.newUpdater(Storage.class, "users");

  final String device;
  final long bytes;

  /** The storage that owns the memory, if this is a view. This holds a reference to it. */
  final @Nullable Storage base;

  /**
   * For strings: the size of the largest element and, once an op has needed them, the sizes of all.
   */
  long longestString;

  volatile long @Nullable [] stringSizes;

  // Links of the memory tracker's list, guarded by the memory tracker.
  @Nullable Storage older;
  @Nullable Storage newer;

  private @Nullable Object data;
  private volatile int users;

  Storage(Object data, String device, long bytes, @Nullable Storage base) {
    this.data = data;
    this.device = device;
    this.bytes = bytes;
    this.base = base;
    // A plain volatile write would cost each op a fence.
    USERS.lazySet(this, 1);
  }

  Storage owner() {
    if (data instanceof Deferred deferred) {
      Storage made = deferred.resultIfMade();
      return made == null ? this : made.owner();
    }
    return base == null ? this : base;
  }

  @Nullable Symbol symbol() {
    return data instanceof Symbol symbol ? symbol : null;
  }

  @Nullable Pending pending(OpContext context) {
    if (data instanceof Symbol symbol && symbol.operation != null) {
      return new Pending(symbol.operation, symbol.inputs, symbol.needed);
    }
    return data instanceof Deferred deferred ? deferred.pending(context) : null;
  }

  /** Whether it owns its memory, and has exactly this many references. */
  boolean isHeldOnlyBy(int known) {
    return base == null && users == known;
  }

  /** The engine's handle. The caller must hold a reference. */
  Object data() {
    return Objects.requireNonNull(data);
  }

  /** Hands over the engine's handle and forgets it, so that a closed tensor pins no memory. */
  Object takeData() {
    Object taken = data();
    data = null;
    stringSizes = null;
    return taken;
  }

  /** Adds a reference, unless the last one was already released. */
  boolean tryRetain() {
    for (int seen = users; seen > 0; seen = users) {
      if (USERS.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Adds a reference. The caller must already hold one. */
  Storage retain() {
    USERS.incrementAndGet(this);
    return this;
  }

  /** Releases a reference, and returns whether it was the last. */
  boolean drop() {
    return USERS.decrementAndGet(this) == 0;
  }
}
