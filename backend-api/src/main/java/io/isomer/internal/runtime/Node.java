package io.isomer.internal.runtime;

import io.isomer.internal.gradients.Mark;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a tensor, which its handles share. Storage cannot be that, since a view or a
 * stopped gradient may have the same.
 */
public final class Node {
  /** Null while no tape knows it, so that a step without a tape pays one test for each input. */
  private volatile @Nullable List<Mark> marks;

  public List<Mark> marks() {
    return Objects.requireNonNullElse(marks, List.of());
  }

  public boolean isMarked() {
    return marks != null;
  }

  /** Adds a mark, in place of any that the same tape or a closed one has left. */
  public synchronized void mark(Mark mark) {
    marks =
        marks == null
            ? List.of(mark)
            : Stream.concat(
                    marks().stream()
                        .filter(old -> old.tape() != mark.tape() && old.tape().isOpen()),
                    Stream.of(mark))
                .toList();
  }

  public synchronized void unmark(Mark mark) {
    List<Mark> rest = marks().stream().filter(old -> !old.equals(mark)).toList();
    marks = rest.isEmpty() ? null : rest;
  }
}
