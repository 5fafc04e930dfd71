package io.isomer.internal.compile;

import io.isomer.internal.runtime.TensorSpec;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The specializations of one compiled function, by their input types. The least recently used one
 * is evicted.
 */
final class SpecializationCache {
  private final Map<List<TensorSpec>, Specialization> recent = new LinkedHashMap<>(16, 0.75f, true);
  private final int most;
  private boolean warned;
  private boolean closed;

  SpecializationCache(int most) {
    this.most = most;
  }

  /** The specialization for these inputs, which the caller releases, or null. */
  synchronized @Nullable Specialization find(List<TensorSpec> inputs) {
    if (closed) {
      throw new IllegalStateException("compile: the compiled function is closed");
    }
    Specialization specialization = recent.get(inputs);
    if (specialization != null) {
      specialization.retain();
    }
    return specialization;
  }

  synchronized void add(List<TensorSpec> inputs, Specialization specialization) {
    if (closed || recent.putIfAbsent(inputs, specialization) != null) {
      return;
    }
    specialization.retain();
    if (recent.size() <= most) {
      return;
    }
    Iterator<Specialization> oldest = recent.values().iterator();
    oldest.next().release();
    oldest.remove();
    if (!warned) {
      warned = true;
      System.getLogger("io.isomer")
          .log(
              System.Logger.Level.WARNING,
              "a compiled function keeps being traced for new shapes or dtypes, now for "
                  + inputs
                  + ", and keeps only "
                  + most
                  + " programs: pad its inputs to a few sizes, or raise CompileOptions.withCacheSize");
    }
  }

  synchronized void close() {
    closed = true;
    recent.values().forEach(Specialization::release);
    recent.clear();
  }

  @Override
  public synchronized String toString() {
    return closed
        ? "(closed)"
        : recent.values().stream()
            .reduce((older, newer) -> newer)
            .map(Specialization::toString)
            .orElse("(not traced yet)");
  }
}
