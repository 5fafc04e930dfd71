package io.isomer.internal.runtime;

import io.isomer.Memory;
import io.isomer.spi.TensorType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers where tensors were made, while that is switched on. */
final class LeakTracker {
  private static final int MAX_COLLECTED = 1000;

  private final Set<Origin> open = new LinkedHashSet<>();
  private final Deque<Origin> collected = new ArrayDeque<>();
  private volatile boolean enabled = Boolean.getBoolean("isomer.trackOrigins");

  /** Where one tensor was created. Compared by identity. */
  static final class Origin {
    private final TensorType type;
    private final Throwable trace = new Throwable();

    private volatile @Nullable Throwable closing;

    private Origin(TensorType type) {
      this.type = type;
    }

    void recordClosing() {
      closing = new Throwable();
    }

    String whereClosed() {
      Throwable closed = closing;
      return closed == null
          ? ""
          : "; it was made at " + caller(trace) + " and closed at " + caller(closed);
    }

    private static String caller(Throwable trace) {
      return Arrays.stream(trace.getStackTrace())
          .filter(frame -> !isOurs(frame) && !frame.getClassName().startsWith("java."))
          .findFirst()
          .map(StackTraceElement::toString)
          .orElse("an unknown location");
    }

    private Memory.Leak describe(boolean wasCollected) {
      return new Memory.Leak(
          type.toString(),
          Arrays.stream(trace.getStackTrace()).dropWhile(Origin::isOurs).toList(),
          wasCollected);
    }

    private static boolean isOurs(StackTraceElement frame) {
      return frame.getClassName().matches("io\\.isomer\\.(internal\\..*|\\w+Ops|Tensor|Tape|TopK)");
    }
  }

  void enable(boolean on) {
    enabled = on;
  }

  @Nullable Origin opened(TensorType type) {
    if (!enabled) {
      return null;
    }
    Origin origin = new Origin(type);
    synchronized (this) {
      open.add(origin);
    }
    return origin;
  }

  void closed(Origin origin, boolean forgotten) {
    synchronized (this) {
      open.remove(origin);
      if (!forgotten) {
        return;
      }
      collected.addLast(origin);
      if (collected.size() > MAX_COLLECTED) {
        collected.removeFirst();
      }
    }
    System.getLogger("io.isomer")
        .log(System.Logger.Level.WARNING, () -> origin.describe(true).toString());
  }

  synchronized List<Memory.Leak> leaks() {
    return Stream.concat(
            open.stream().map(origin -> origin.describe(false)),
            collected.stream().map(origin -> origin.describe(true)))
        .toList();
  }
}
