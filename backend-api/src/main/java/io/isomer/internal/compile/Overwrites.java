package io.isomer.internal.compile;

import io.isomer.internal.prims.Blocks;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * What one call may write in place: its variables, which it rolls back if it fails, and its own
 * copies.
 */
final class Overwrites implements AutoCloseable {
  private final Set<Object> writable = new HashSet<>();

  private final Set<Object> copies = Collections.newSetFromMap(new WeakHashMap<>());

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
    if (copies.contains(x.identity()) && x.overwrite(corner, block)) {
      return x;
    }
    Value copy = Blocks.write(x, corner, block);
    // An empty or a whole block gives back an input.
    if (block.size() > 0 && block.size() < x.size()) {
      copies.add(copy.identity());
    }
    return copy;
  }

  /** Ends the writes into a value. */
  void share(Value x) {
    writable.remove(x.identity());
    copies.remove(x.identity());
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
