package io.isomer.internal.autodiff;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A checkpointed segment of one thread's ops, whose intermediate values the enclosing tapes do not
 * save.
 */
final class Remat {
  private static final ThreadLocal<Remat> CURRENT = new ThreadLocal<>();

  private final long tapesBefore = Recording.opened();

  /** For each tape, the index at which the segment starts. */
  private final Map<Recording, Integer> starts = new HashMap<>();

  private Remat() {}

  /** A segment inside another is simply part of it. */
  static <T> T run(Supplier<T> work) {
    Remat outer = CURRENT.get();
    if (outer != null && outer.tapesBefore == Recording.opened()) {
      return work.get();
    }
    CURRENT.set(new Remat());
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  static boolean isOpenOn(Recording tape) {
    Remat current = CURRENT.get();
    return current != null && tape.number <= current.tapesBefore;
  }

  /** Where the segment starts that a tape's next entry is part of, or -1 if it is part of none. */
  static int startOn(Recording tape) {
    return isOpenOn(tape)
        ? CURRENT.get().starts.computeIfAbsent(tape, unused -> tape.entries.size())
        : -1;
  }
}
