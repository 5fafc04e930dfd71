package io.isomer.reference.internal.plain;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;

/**
 * Combines rows by their ids. Each row of the result is made by one thread, from its terms in
 * order.
 */
final class Scatters {
  private Scatters() {}

  static Store scatter(Operation operation, Store rows, Store ids) {
    Store result = Store.allocate(operation.result());
    int length = (int) operation.result().dim(0);
    int width = (int) operation.result().dim(1);
    int count = (int) operation.input(1).size();
    // A list of its terms for each row; indices count from 1, so that 0 ends a list.
    int[] first = new int[length];
    int[] next = new int[count];
    for (int term = count - 1; term >= 0; term--) {
      int id = (int) Bytes.getLong(ids.bytes(), term);
      next[term] = first[id];
      first[id] = term + 1;
    }
    OpCode combine =
        switch (operation.attributes(Attributes.Reduction.class).code()) {
          case SUM -> OpCode.ADD;
          case PROD -> OpCode.MULTIPLY;
          case MAX -> OpCode.MAXIMUM;
          default -> OpCode.MINIMUM;
        };
    Parallel.forRanges(
        length,
        (1L + count / length) * width,
        (from, to) -> {
          Lane total = Lane.of(operation.dtype(), Math.min(width, Lane.LENGTH));
          Lane lane = Lane.of(operation.dtype(), Math.min(width, Lane.LENGTH));
          for (int row = from; row < to; row++) {
            for (int at = 0; at < width && first[row] != 0; at += total.count) {
              total.load(
                  rows.bytes(), (first[row] - 1) * width + at, Math.min(width - at, Lane.LENGTH));
              for (int term = next[first[row] - 1]; term != 0; term = next[term - 1]) {
                lane.load(rows.bytes(), (term - 1) * width + at, total.count);
                total.apply(combine, lane);
              }
              total.store(operation.dtype(), result.bytes(), row * width + at);
            }
          }
        });
    return result;
  }
}
