package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.internal.prims.Blocks;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The blocks that one call has written in place into its variables, which it takes back if it
 * fails.
 */
public final class Overwrites implements AutoCloseable {
  private final Set<Object> writable = new HashSet<>();

  /** For each write, the latest first: the tensor, the corner and the block that was there. */
  private final Deque<List<Retained>> written = new ArrayDeque<>();

  /** Allows writes into those of these freshly read variables that nothing else shares. */
  public Overwrites(List<Value> variables) {
    for (Value variable : variables) {
      if (isOnlyTheVariables(variable)) {
        writable.add(variable.identity());
      }
    }
  }

  /** Whether a value that was just read has no users but its variable and that read. */
  static boolean isOnlyTheVariables(Value value) {
    return !value.isTraced() && value.dtype() != DType.STRING && value.storage().isHeldOnlyBy(2);
  }

  static boolean write(Value x, Value corner, Value block) {
    OpContext context = x.context();
    Operation update =
        new Operation(
            OpCode.UPDATE,
            List.of(x.type(), block.type(), corner.type()),
            x.type(),
            OpContext.NONE);
    return block.size() > 0
        && block.size() < x.size()
        && context.supports(update)
        && context
            .host()
            .allocator
            .updateInPlace(update, new Value[] {x, block, corner}, x.device());
  }

  /** An {@link OpCode#UPDATE} that is the last use of {@code x}. */
  public Value update(Value x, Value block, Value corner) {
    if (writable.contains(x.identity())) {
      Value before = Blocks.read(x, corner, block.dims());
      if (write(x, corner, block)) {
        written.push(Retained.of(List.of(x, corner, before)));
        return x;
      }
    }
    return Blocks.write(x, corner, block);
  }

  public void undo(OpContext context) {
    for (List<Retained> write : written) {
      List<Value> parts = Retained.in(context, write);
      context.on(parts.get(0).device(), () -> write(parts.get(0), parts.get(1), parts.get(2)));
    }
  }

  @Override
  public void close() {
    written.forEach(write -> write.forEach(Retained::release));
  }
}
