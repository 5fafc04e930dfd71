package io.isomer.reference.internal.storage;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Allocates the memory for results, and reuses what is given back: that may still be in the cache,
 * and is not cleared, so a kernel writes all of it. Sizes are rounded up, so that inputs of other
 * shapes find it too.
 */
public final class Allocator {
  /** Never reuses memory. */
  public static final Allocator FRESH = new Allocator(0);

  /** Below this, new memory costs less than looking for old. */
  private static final int MIN_BYTES = 1 << 11;

  private final long budget;

  /** By size, for the sizes that were asked for. The garbage collector may take it all. */
  private SoftReference<Map<Integer, Deque<Store>>> idle = new SoftReference<>(new HashMap<>());

  private long idleBytes;

  /** It keeps at most this many bytes for reuse. */
  public Allocator(long budget) {
    this.budget = budget;
  }

  public Store take(TensorType type) {
    return take(type.dtype(), (int) type.size());
  }

  public Store take(DType dtype, int size) {
    int bytes = size * dtype.itemSize();
    if (dtype == DType.STRING || bytes < MIN_BYTES || bytes > budget / 2) {
      return Store.allocate(dtype, size);
    }
    int rounded = (bytes + step(bytes) - 1) & -step(bytes);
    Store used = reuse(rounded);
    return used != null ? used : new Store(new byte[rounded]);
  }

  public Store zeros(TensorType type) {
    Store store = take(type);
    Arrays.fill(store.bytes(), 0, (int) type.byteSize(), (byte) 0);
    return store;
  }

  /** Nothing may use it afterwards. */
  public void giveBack(Store store) {
    if (store.cells instanceof byte[] bytes && bytes.length >= MIN_BYTES && budget > 0) {
      keep(store, bytes.length & -step(bytes.length));
    }
  }

  private static int step(int bytes) {
    return Integer.highestOneBit(bytes) / 8;
  }

  private synchronized @Nullable Store reuse(int bytes) {
    Store store = bySize().computeIfAbsent(bytes, unused -> new ArrayDeque<>()).poll();
    idleBytes -= store == null ? 0 : store.bytes().length;
    return store;
  }

  private synchronized void keep(Store store, int bytes) {
    Map<Integer, Deque<Store>> all = bySize();
    Deque<Store> same = all.get(bytes);
    if (same == null) {
      return;
    }
    same.push(store);
    idleBytes += store.bytes().length;
    // The size that holds most gives way, so that one no longer in use cannot keep the others out.
    while (idleBytes > budget) {
      Comparator<Map.Entry<Integer, Deque<Store>>> byBytes =
          Comparator.comparingLong(entry -> (long) entry.getKey() * entry.getValue().size());
      idleBytes -= Collections.max(all.entrySet(), byBytes).getValue().removeLast().bytes().length;
    }
  }

  private Map<Integer, Deque<Store>> bySize() {
    Map<Integer, Deque<Store>> all = idle.get();
    if (all == null) {
      all = new HashMap<>();
      idle = new SoftReference<>(all);
      idleBytes = 0;
    }
    return all;
  }
}
