package io.isomer.internal.runtime;

import io.isomer.Memory;
import io.isomer.MemoryLimitException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Knows every live storage of one backend, and keeps their bytes within the limit. */
final class MemoryTracker implements Memory {
  private static final long MIN_COLLECTION_MARK =
      Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 4);

  /** The mark falls no sooner, so that a loop that fills and empties memory rarely collects. */
  private static final long MARK_LIFETIME_NANOS = TimeUnit.SECONDS.toNanos(10);

  final LeakTracker tracker = new LeakTracker();

  private final AtomicLong tensors = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private volatile long limit;

  /**
   * Growth past this runs the garbage collector to find unclosed tensors. It doubles, so that real
   * growth costs little.
   */
  private volatile long collectionMark = MIN_COLLECTION_MARK;

  private volatile long markedAt;

  private @Nullable Storage newest;

  MemoryTracker(long limit) {
    this.limit = limit;
  }

  /** Counts the bytes of a storage that is about to be made. */
  void reserve(Object what, long wanted) {
    if (collectionMark > MIN_COLLECTION_MARK
        && bytes.get() < collectionMark / 8
        && System.nanoTime() - markedAt > MARK_LIFETIME_NANOS) {
      collectionMark = Math.max(MIN_COLLECTION_MARK, collectionMark / 4);
    }
    if (wanted == 0 || tryReserve(wanted, Math.min(limit, collectionMark))) {
      return;
    }
    if (wanted <= limit) {
      Collector.collect();
      if (tryReserve(wanted, limit)) {
        collectionMark = Math.max(MIN_COLLECTION_MARK, 2 * bytes.get());
        markedAt = System.nanoTime();
        return;
      }
    }
    throw new MemoryLimitException(
        what
            + " needs "
            + wanted
            + " bytes; with "
            + bytes.get()
            + " live, that is past the memory limit of "
            + limit);
  }

  private boolean tryReserve(long wanted, long ceiling) {
    for (long live = bytes.get(); wanted <= ceiling - live; live = bytes.get()) {
      if (bytes.compareAndSet(live, live + wanted)) {
        return true;
      }
    }
    return false;
  }

  void giveBack(long reserved) {
    bytes.addAndGet(-reserved);
  }

  void countTensors(int change) {
    tensors.addAndGet(change);
  }

  synchronized Storage add(Storage storage) {
    storage.older = newest;
    if (newest != null) {
      newest.newer = storage;
    }
    newest = storage;
    return storage;
  }

  synchronized void remove(Storage storage) {
    if (storage.older != null) {
      storage.older.newer = storage.newer;
    }
    if (storage.newer != null) {
      storage.newer.older = storage.older;
    } else {
      newest = storage.older;
    }
    storage.older = null;
    storage.newer = null;
  }

  /** Empties the memory tracker. Views come before their bases, being newer. */
  synchronized List<Storage> drain() {
    List<Storage> all = new ArrayList<>();
    for (Storage storage = newest; storage != null; storage = newest) {
      all.add(storage);
      remove(storage);
    }
    tensors.set(0);
    bytes.set(0);
    return all;
  }

  @Override
  public long liveTensors() {
    return tensors.get();
  }

  @Override
  public long liveBytes() {
    return bytes.get();
  }

  @Override
  public long limit() {
    return limit;
  }

  @Override
  public void setLimit(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("setLimit: the limit " + bytes + " is negative");
    }
    limit = bytes;
  }

  @Override
  public void trackOrigins(boolean enabled) {
    tracker.enable(enabled);
  }

  @Override
  public List<Leak> leaks() {
    return tracker.leaks();
  }
}
