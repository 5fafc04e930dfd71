package io.isomer.internal.runtime;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One of an engine's allocations, a view of one or a stand-in for one, and the count of its users.
 */
public final class Storage {
  private static final AtomicIntegerFieldUpdater<Storage> USERS =
      AtomicIntegerFieldUpdater.newUpdater(Storage.class, "users");

  final String device;
  final long bytes;

  /** The storage that owns the memory, if this is a view. It has this one among its users. */
  final @Nullable Storage base;

  /**
   * For strings: the most that one element counts for and, once a step has needed it, what each
   * does.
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
    // A plain volatile write would cost each step a fence.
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

  /** Whether it owns its memory, and has this many users and no more. */
  boolean isHeldOnlyBy(int known) {
    return base == null && users == known;
  }

  /** The engine's handle. Only a user may ask. */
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

  /** Adds a user, unless the last one has already gone. */
  boolean tryRetain() {
    for (int seen = users; seen > 0; seen = users) {
      if (USERS.compareAndSet(this, seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  /** Adds a user on behalf of one that is already there. */
  Storage retain() {
    USERS.incrementAndGet(this);
    return this;
  }

  /** Removes a user, and says whether it was the last. */
  boolean drop() {
    return USERS.decrementAndGet(this) == 0;
  }
}
