package io.isomer.internal.compile;

import io.isomer.internal.prims.Blocks;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The blocks that one call has written in place into its variables, which it rolls back if it
 * fails.
 */
final class Overwrites implements AutoCloseable {
  private final Set<Object> writable = new HashSet<>();

  /** For each write, the latest first: the tensor, the corner and the block that was there. */
  private final Deque<List<SavedValue>> written = new ArrayDeque<>();

  /** Allows writes into those of these freshly read variables that nothing else shares. */
  Overwrites(List<Value> variables) {
    for (Value variable : variables) {
      if (variable.isOwnedByVariableAlone()) {
        writable.add(variable.identity());
      }
    }
  }

  /** An {@link OpCode#UPDATE} that is the last use of {@code x}. */
  Value update(Value x, Value block, Value corner) {
    if (writable.contains(x.identity())) {
      Value before = Blocks.read(x, corner, block.dims());
      if (x.overwrite(corner, block)) {
        written.push(SavedValue.of(List.of(x, corner, before)));
        return x;
      }
    }
    return Blocks.write(x, corner, block);
  }

  void undo(OpContext context) {
    for (List<SavedValue> write : written) {
      List<Value> parts = SavedValue.in(context, write);
      context.on(parts.get(0).device(), () -> parts.get(0).overwrite(parts.get(1), parts.get(2)));
    }
  }

  @Override
  public void close() {
    written.forEach(write -> write.forEach(SavedValue::release));
  }
}
