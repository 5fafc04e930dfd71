package io.isomer.internal.programs;

import io.isomer.internal.runtime.Place;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The routines of one compiled function, by their input types. The one that was used longest ago
 * makes room.
 */
final class Routines {
  private final Map<List<Place>, Routine> recent = new LinkedHashMap<>(16, 0.75f, true);
  private final int most;
  private boolean warned;
  private boolean closed;

  Routines(int most) {
    this.most = most;
  }

  /** The routine for these inputs, which the caller releases, or null. */
  synchronized @Nullable Routine find(List<Place> inputs) {
    if (closed) {
      throw new IllegalStateException("compile: the compiled function is closed");
    }
    Routine routine = recent.get(inputs);
    if (routine != null) {
      routine.retain();
    }
    return routine;
  }

  synchronized void add(List<Place> inputs, Routine routine) {
    if (closed || recent.putIfAbsent(inputs, routine) != null) {
      return;
    }
    routine.retain();
    if (recent.size() <= most) {
      return;
    }
    Iterator<Routine> oldest = recent.values().iterator();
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
    recent.values().forEach(Routine::release);
    recent.clear();
  }

  @Override
  public synchronized String toString() {
    return closed
        ? "(closed)"
        : recent.values().stream()
            .reduce((older, newer) -> newer)
            .map(Routine::toString)
            .orElse("(not traced yet)");
  }
}
