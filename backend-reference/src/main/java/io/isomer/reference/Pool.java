package io.isomer.reference;

import io.isomer.DType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Memory that one run of a {@link Schedule} is done with, by its size. It is still in the cache,
 * and need not be cleared.
 */
final class Pool implements Allocator {
  /** Below this, new memory costs less than looking for old. */
  private static final int MIN_BYTES = 1 << 11;

  private static final int MAX_OF_A_SIZE = 32;
  private static final long MAX_BYTES = 64 << 20;

  private final Map<Integer, Deque<Store>> free = new HashMap<>();
  private long bytes;

  @Override
  public Store take(DType dtype, int size) {
    int length = dtype == DType.STRING ? 0 : size * dtype.itemSize();
    Store store =
        length < MIN_BYTES
            ? null
            : free.computeIfAbsent(length, unused -> new ArrayDeque<>()).poll();
    if (store == null) {
      return Store.allocate(dtype, size);
    }
    bytes -= length;
    return store;
  }

  /** Keeps it only if that size has been asked for. */
  void giveBack(Store store) {
    int length = store.cells instanceof byte[] array ? array.length : 0;
    Deque<Store> same = length < MIN_BYTES ? null : free.get(length);
    if (same != null && same.size() < MAX_OF_A_SIZE && bytes + length <= MAX_BYTES) {
      same.push(store);
      bytes += length;
    }
  }
}
