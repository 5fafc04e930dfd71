package io.isomer.internal.programs;

import io.isomer.internal.data.Reader;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Value;
import java.util.List;
import java.util.function.UnaryOperator;

/** What an eager loop hands from turn to turn. It holds one turn's values at a time. */
final class Carry implements AutoCloseable {
  private final Frame frame;
  private List<Retained> held;

  Carry(Frame frame, List<Value> first) {
    this.frame = frame;
    this.held = Retained.of(first);
  }

  List<Value> values() {
    return Retained.in(frame, held);
  }

  /** Reads the last value, a bool scalar. */
  boolean lastHolds() {
    boolean[] holds = new boolean[1];
    frame.nestedMany(
        () -> {
          holds[0] = new Reader(held.get(held.size() - 1).in(frame)).booleans()[0];
          return List.of();
        });
    return holds[0];
  }

  /** Takes the first results of a turn, and returns the others. */
  List<Value> advance(UnaryOperator<List<Value>> turn) {
    return frame.nestedMany(
        () -> {
          List<Value> results = turn.apply(values());
          List<Retained> next = Retained.of(results.subList(0, held.size()));
          close();
          held = next;
          return Programs.from(results, held.size());
        });
  }

  @Override
  public void close() {
    held.forEach(Retained::release);
  }
}
