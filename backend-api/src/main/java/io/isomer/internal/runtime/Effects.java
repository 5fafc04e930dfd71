package io.isomer.internal.runtime;

import io.isomer.internal.programs.Programs;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The variables that a program reaches for.
 *
 * @param assigned those that it gives new values
 * @param read the others
 */
public record Effects(List<Cell> assigned, List<Cell> read) {
  /** Puts their present values round a program's own arguments. */
  public List<Value> arguments(Frame frame, List<Value> own) {
    return Programs.join(values(frame, assigned), own, values(frame, read));
  }

  private static List<Value> values(Frame frame, List<Cell> cells) {
    return cells.stream().map(cell -> cell.read(frame)).toList();
  }

  /** Assigns a program's first results, and returns its own. */
  public List<Value> commit(List<Value> results) {
    for (int i = 0; i < assigned.size(); i++) {
      assigned.get(i).store(results.get(i));
    }
    return results.subList(assigned.size(), results.size());
  }

  /**
   * Reads them all at one moment, and lets nobody else at the assigned ones until the program has
   * run.
   */
  public List<Value> atomically(Frame frame, List<Value> own, UnaryOperator<List<Value>> program) {
    if (assigned.isEmpty() && read.isEmpty()) {
      return program.apply(own);
    }
    // Every thread locks in one order, so that no two wait for each other.
    Programs.join(assigned, read).stream()
        .sorted(Comparator.comparingLong(cell -> cell.number))
        .forEach(cell -> cell.lock.lock());
    try {
      List<Value> arguments;
      try {
        arguments = arguments(frame, own);
      } finally {
        read.forEach(cell -> cell.lock.unlock());
      }
      return commit(program.apply(arguments));
    } finally {
      assigned.forEach(cell -> cell.lock.unlock());
    }
  }
}
