package io.isomer.reference.internal.storage;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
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

  /** By size. The garbage collector may take it all. */
  private SoftReference<NavigableMap<Integer, Deque<Store>>> idle =
      new SoftReference<>(new TreeMap<>());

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
    if (used != null) {
      return used;
    }
    Store made = new Store(new byte[rounded]);
    made.reusable = true;
    return made;
  }

  public Store zeros(TensorType type) {
    Store store = take(type);
    Arrays.fill(store.bytes(), 0, (int) type.byteSize(), (byte) 0);
    return store;
  }

  /**
   * Nothing may use it afterwards. Memory from elsewhere is not kept: it would pile up, as the
   * kernel that made it never asks for any.
   */
  public void giveBack(Store store) {
    if (store.reusable && budget > 0) {
      keep(store);
    }
  }

  private static int step(int bytes) {
    return Integer.highestOneBit(bytes) / 8;
  }

  /** Somewhat more than was asked for will do, so that many shapes share few arrays. */
  private synchronized @Nullable Store reuse(int bytes) {
    for (Deque<Store> same : bySize().subMap(bytes, true, bytes + bytes / 2, true).values()) {
      if (!same.isEmpty()) {
        idleBytes -= same.element().bytes().length;
        return same.pop();
      }
    }
    return null;
  }

  private synchronized void keep(Store store) {
    Map<Integer, Deque<Store>> all = bySize();
    all.computeIfAbsent(store.bytes().length, unused -> new ArrayDeque<>()).push(store);
    idleBytes += store.bytes().length;
    // The size that holds most gives way, so that one no longer in use cannot keep the others out.
    while (idleBytes > budget) {
      Comparator<Map.Entry<Integer, Deque<Store>>> byBytes =
          Comparator.comparingLong(entry -> (long) entry.getKey() * entry.getValue().size());
      idleBytes -= Collections.max(all.entrySet(), byBytes).getValue().removeLast().bytes().length;
    }
  }

  private NavigableMap<Integer, Deque<Store>> bySize() {
    NavigableMap<Integer, Deque<Store>> all = idle.get();
    if (all == null) {
      all = new TreeMap<>();
      idle = new SoftReference<>(all);
      idleBytes = 0;
    }
    return all;
  }
}
