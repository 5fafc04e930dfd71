package io.isomer.internal.prims;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;

/**
 * A value of a function that runs on a whole batch.
 *
 * @param value the value
 * @param varies whether it has a leading axis with one entry for each of the batch
 */
public record Batched(Value value, boolean varies) {
  /** With that axis in any case. */
  public Value forEach(long count) {
    return varies ? value : value.broadcastTo(Shapes.splice(value.dims(), 0, 0, count));
  }

  /** Shaped to broadcast against entries of this rank. */
  Value aligned(int rank) {
    return varies
        ? value.reshape(
            Shapes.splice(
                value.dims(), 1, 0, Shapes.withRank(new long[0], rank + 1 - value.rank())))
        : value;
  }
}
