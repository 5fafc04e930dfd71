package io.isomer.internal.rows;

import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/**
 * The axis that holds the rows, perhaps merged with heads or time. Index {@code i} on it belongs to
 * row {@code i / step % rows}.
 */
record RowAxis(int axis, long step) {
  /** For a {@link Use}'s stride. Null if a reshape has spread the rows over several axes. */
  static @Nullable RowAxis of(TensorType type, long stride, long rows) {
    for (int axis = 0; axis < type.rank(); axis++) {
      long inner = type.size(axis + 1, type.rank());
      if (stride % inner == 0 && inner * type.dim(axis) % (stride * rows) == 0) {
        return new RowAxis(axis, stride / inner);
      }
    }
    return null;
  }

  /** The stride in a tensor that has the rows on another axis, with the same step. */
  long strideIn(TensorType type, int other) {
    return step * type.size(other + 1, type.rank());
  }
}
