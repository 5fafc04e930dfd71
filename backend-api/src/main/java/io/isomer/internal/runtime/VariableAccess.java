package io.isomer.internal.runtime;

import io.isomer.internal.types.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The variables that a program reads and assigns.
 *
 * @param assigned those that it gives new values
 * @param read the others
 */
public record VariableAccess(List<VariableState> assigned, List<VariableState> read) {
  /**
   * The assigned variables' values, then the program's own arguments, then the other variables'
   * values.
   */
  public List<Value> arguments(OpContext context, List<Value> own) {
    return Lists.join(values(context, assigned), own, values(context, read));
  }

  private static List<Value> values(OpContext context, List<VariableState> variables) {
    return variables.stream().map(variable -> variable.read(context)).toList();
  }

  /** Assigns a program's first results, and returns its own. */
  public List<Value> commit(List<Value> results) {
    for (int i = 0; i < assigned.size(); i++) {
      assigned.get(i).store(results.get(i));
    }
    return results.subList(assigned.size(), results.size());
  }

  /** Reads them all atomically, and keeps the assigned ones locked until the program has run. */
  public List<Value> atomically(
      OpContext context, List<Value> own, UnaryOperator<List<Value>> program) {
    if (assigned.isEmpty() && read.isEmpty()) {
      return program.apply(own);
    }
    // Every thread locks in one order, so that no two wait for each other.
    Lists.join(assigned, read).stream()
        .sorted(Comparator.comparingLong(variable -> variable.number))
        .forEach(variable -> variable.lock.lock());
    try {
      List<Value> arguments;
      try {
        arguments = arguments(context, own);
      } finally {
        read.forEach(variable -> variable.lock.unlock());
      }
      return commit(program.apply(arguments));
    } finally {
      assigned.forEach(variable -> variable.lock.unlock());
    }
  }
}
