package io.isomer.internal.compile;

import io.isomer.internal.runtime.TensorSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The specializations of one compiled function, by their input types. The oldest is evicted, unless
 * it has been used since its turn last came, so a burst of rare shapes leaves the common ones in
 * place.
 */
final class SpecializationCache {
  private final Map<List<TensorSpec>, Entry> byAge = new LinkedHashMap<>();
  private final int most;
  private @Nullable Specialization latest;
  private boolean closed;

  private static final class Entry {
    final Specialization specialization;

    /** Halved each time that it is spared. */
    int uses;

    Entry(Specialization specialization) {
      this.specialization = specialization;
    }
  }

  SpecializationCache(int most) {
    this.most = most;
  }

  /** The specialization for these inputs, which the caller releases, or null. */
  synchronized @Nullable Specialization find(List<TensorSpec> inputs) {
    if (closed) {
      throw new IllegalStateException("compile: the compiled function is closed");
    }
    Entry entry = byAge.get(inputs);
    if (entry == null) {
      return null;
    }
    entry.uses = Math.min(entry.uses + 1, Short.MAX_VALUE);
    entry.specialization.retain();
    latest = entry.specialization;
    return latest;
  }

  synchronized void add(List<TensorSpec> inputs, Specialization specialization) {
    if (closed || byAge.containsKey(inputs)) {
      return;
    }
    while (byAge.size() >= most) {
      List<TensorSpec> oldest = byAge.keySet().iterator().next();
      Entry entry = Objects.requireNonNull(byAge.remove(oldest));
      if (entry.uses == 0) {
        entry.specialization.release();
      } else {
        entry.uses /= 2;
        byAge.put(oldest, entry);
      }
    }
    specialization.retain();
    byAge.put(inputs, new Entry(specialization));
    latest = specialization;
  }

  synchronized void close() {
    closed = true;
    byAge.values().forEach(entry -> entry.specialization.release());
    byAge.clear();
    latest = null;
  }

  @Override
  public synchronized String toString() {
    return closed ? "(closed)" : Objects.toString(latest, "(not traced yet)");
  }
}
