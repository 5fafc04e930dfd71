package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;

/**
 * Reductions and cumulative sums. Their order of work is fixed, so threads never change a result.
 */
final class Reductions {
  private Reductions() {}

  /**
   * Folds each lane of a row, and then those partial results: a shallow tree, which loses little.
   */
  static Store reduce(Operation operation, Store input) {
    Rows rows = Rows.along(input, operation.input(0), operation.axes());
    DType dtype = operation.dtype();
    Store result = Store.allocate(operation.result());
    int lanes = Parallel.parts(rows.length(), Lane.LENGTH);
    Parallel.forRanges(
        rows.count(),
        rows.length(),
        (from, to) -> {
          Lane partials = Lane.of(dtype, lanes);
          for (int row = from; row < to; row++) {
            foldLanes(operation, rows, row, partials, lanes);
            partials.count = lanes;
            partials.fold(operation.code(), partials, 0);
            partials.count = 1;
            partials.store(dtype, result.bytes(), row);
          }
        });
    return result;
  }

  private static void foldLanes(Operation operation, Rows rows, int row, Lane partials, int lanes) {
    Parallel.forRanges(
        lanes,
        Lane.LENGTH,
        (from, to) -> {
          Lane lane = rows.newLane(operation.dtype());
          for (int i = from; i < to; i++) {
            rows.load(lane, row, i * Lane.LENGTH).fold(operation.code(), partials, i);
          }
        });
  }

  static Store cumsum(Operation operation, Store input) {
    TensorType type = operation.result();
    Rows rows = Rows.along(input, type, operation.axis());
    Store sums = Store.allocate(type);
    Parallel.forRanges(
        rows.count(),
        rows.length(),
        (from, to) -> {
          Lane lane = rows.newLane(type.dtype());
          for (int row = from; row < to; row++) {
            for (int position = 0; position < rows.length(); position += lane.count) {
              rows.load(lane, row, position).accumulate(position > 0);
              lane.store(type.dtype(), sums.bytes(), row * rows.length() + position);
            }
          }
        });
    long inner = type.size(operation.axis() + 1, type.rank());
    // Moving the inner axes behind the summed one again restores the layout.
    return Rows.along(
            sums, TensorType.of(type.dtype(), rows.count() / inner, inner, rows.length()), 1)
        .store();
  }
}
