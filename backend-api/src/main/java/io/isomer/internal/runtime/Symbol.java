package io.isomer.internal.runtime;

import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of a {@link Trace}. It stands in for an engine's handle, and is compared by identity. */
public final class Symbol {
  public final Trace trace;
  public final TensorSpec spec;
  private final Storage storage;

  /** The operation that gives it and its inputs, once a program is being simplified. */
  public @Nullable Operation operation;

  public List<Value> inputs = List.of();
  public boolean needed;

  /** Its number in the program, once that is written. */
  public int number;

  public Symbol(Trace trace, TensorSpec spec) {
    this.trace = trace;
    this.spec = spec;
    this.storage = new Storage(this, spec.device(), 0, null);
  }

  public Value in(OpContext context) {
    return new Value(context, storage, spec.type(), new Node());
  }

  static IllegalStateException unreadable(String call, TensorType type) {
    return new IllegalStateException(
        call
            + ": "
            + type
            + " is being traced by compile, and has no value yet. Return it from the function and read it outside; decide with where, cond or whileLoop; and compute outside whatever a shape depends on");
  }

  static IllegalStateException leaked(String call, TensorType type) {
    return new IllegalStateException(
        call
            + ": "
            + type
            + " was traced by compile, and exists only inside that run of its function, on that thread. Return it from the function, or assign it to a variable");
  }
}
