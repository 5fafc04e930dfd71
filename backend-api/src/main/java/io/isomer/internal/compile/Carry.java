package io.isomer.internal.compile;

import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.UnaryOperator;

/**
 * The state that an eager loop carries between iterations. It holds one iteration's values at a
 * time.
 */
final class Carry implements AutoCloseable {
  private final OpContext context;
  private List<SavedValue> held;

  Carry(OpContext context, List<Value> first) {
    this.context = context;
    this.held = SavedValue.of(first);
  }

  List<Value> values() {
    return SavedValue.in(context, held);
  }

  /** Reads the last value, a bool scalar. */
  boolean lastHolds() {
    boolean[] holds = new boolean[1];
    context.scoped(
        () -> holds[0] = new Reader(held.get(held.size() - 1).in(context)).booleans()[0]);
    return holds[0];
  }

  /** Takes the first results of an iteration, and returns the others. */
  List<Value> advance(UnaryOperator<List<Value>> iteration) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException(context.call() + ": the thread was interrupted in a loop");
    }
    return context.nestedMany(
        () -> {
          List<Value> results = iteration.apply(values());
          List<SavedValue> next = SavedValue.of(results.subList(0, held.size()));
          close();
          held = next;
          return Lists.from(results, held.size());
        });
  }

  @Override
  public void close() {
    held.forEach(SavedValue::release);
  }
}
