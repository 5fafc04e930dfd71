package io.isomer.internal.runtime;

import io.isomer.spi.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An op that runs only when its elements are needed, so that a matmul can absorb a transpose. It
 * stands in for an engine's handle.
 */
final class Deferred {
  private final Operation operation;

  /** The source until it is made, and then the result. This holds a reference to it. */
  private Storage held;

  private boolean made;

  Deferred(Operation operation, Storage source) {
    this.operation = operation;
    this.held = source.retain();
  }

  synchronized @Nullable Pending pending(OpContext context) {
    return made
        ? null
        : new Pending(
            operation, List.of(context.hold(held.retain(), operation.input(0), new Node())), false);
  }

  synchronized Storage result(Allocator allocator) {
    if (!made) {
      Storage source = held;
      held = allocator.compute(operation, new Storage[] {source}, source.device, null);
      made = true;
      allocator.release(source);
    }
    return held;
  }

  synchronized @Nullable Storage resultIfMade() {
    return made ? held : null;
  }

  synchronized Storage held() {
    return held;
  }
}
