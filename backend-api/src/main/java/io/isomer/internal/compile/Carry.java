package io.isomer.internal.compile;

import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/** What an eager loop hands from turn to turn. It holds one turn's values at a time. */
final class Carry implements AutoCloseable {
  private final OpContext context;
  private List<Retained> held;

  Carry(OpContext context, List<Value> first) {
    this.context = context;
    this.held = Retained.of(first);
  }

  List<Value> values() {
    return Retained.in(context, held);
  }

  /** Reads the last value, a bool scalar. */
  boolean lastHolds() {
    boolean[] holds = new boolean[1];
    context.nestedMany(
        () -> {
          holds[0] = new Reader(held.get(held.size() - 1).in(context)).booleans()[0];
          return List.of();
        });
    return holds[0];
  }

  /** Takes the first results of a turn, and returns the others. */
  List<Value> advance(UnaryOperator<List<Value>> iteration) {
    return context.nestedMany(
        () -> {
          List<Value> results = iteration.apply(values());
          List<Retained> next = Retained.of(results.subList(0, held.size()));
          close();
          held = next;
          return Lists.from(results, held.size());
        });
  }

  @Override
  public void close() {
    held.forEach(Retained::release);
  }
}
