package io.isomer.internal.runtime;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The storages that one call keeps alive, as a stack. */
final class Arena {
  private final Allocator allocator;
  private @Nullable Storage[] held = new Storage[4];
  private int count;

  Arena(Allocator allocator) {
    this.allocator = allocator;
  }

  int mark() {
    return count;
  }

  /** Takes over one reference to the storage. */
  Storage add(Storage storage) {
    if (count == held.length) {
      held = Arrays.copyOf(held, 2 * count);
    }
    held[count++] = storage;
    return storage;
  }

  /** Gives the caller a reference to a storage that it holds. */
  Storage handOver(Storage storage) {
    // A result is nearly always the last thing held, and taking that saves two atomic operations.
    if (count > 0 && held[count - 1] == storage) {
      count--;
      return storage;
    }
    return storage.retain();
  }

  void keepOnly(int mark, Storage... kept) {
    for (Storage storage : kept) {
      storage.retain();
    }
    try {
      releaseFrom(mark);
    } finally {
      for (Storage storage : kept) {
        add(storage);
      }
    }
  }

  void releaseFrom(int mark) {
    while (count > mark) {
      allocator.release(Objects.requireNonNull(held[--count]));
    }
  }
}
