package io.isomer.internal.runtime;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identity of a tensor, which its handles share. Storage cannot be that, since a view or a
 * stopped gradient may have the same.
 */
public final class Node {
  /** Null while no tape knows it, so that an op without a tape pays one test for each input. */
  private volatile @Nullable List<Mark> marks;

  private volatile @Nullable List<Lineage.Member> memberships;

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

  /** Stands in for another tensor, on every tape that knows that one. */
  public void standFor(Node other) {
    other.marks().forEach(this::mark);
    other.memberships().forEach(this::join);
  }

  /** Whether an open {@link Lineage} follows it. */
  public boolean isFollowed() {
    List<Lineage.Member> all = memberships;
    for (int i = 0; all != null && i < all.size(); i++) {
      if (all.get(i).lineage().isOpen()) {
        return true;
      }
    }
    return false;
  }

  List<Lineage.Member> memberships() {
    return Objects.requireNonNullElse(memberships, List.of());
  }

  /** Its number in a lineage, or -1. */
  int numberIn(Lineage lineage) {
    for (Lineage.Member member : memberships()) {
      if (member.lineage() == lineage) {
        return member.number();
      }
    }
    return -1;
  }

  synchronized void join(Lineage.Member member) {
    memberships =
        !isFollowed()
            ? List.of(member)
            : Stream.concat(
                    memberships().stream()
                        .filter(old -> old.lineage() != member.lineage() && old.lineage().isOpen()),
                    Stream.of(member))
                .toList();
  }
}
