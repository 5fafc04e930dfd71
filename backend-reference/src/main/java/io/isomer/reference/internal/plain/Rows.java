package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.TensorType;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * A tensor with some axes moved to the end and merged, so that kernels need only work along rows.
 *
 * @param store the elements, row after row
 * @param count the number of rows
 * @param length the elements in each
 */
record Rows(Store store, int count, int length) {
  static Rows along(Store store, TensorType type, int... axes) {
    BitSet moved = new BitSet();
    int length = 1;
    for (int axis : axes) {
      moved.set(axis);
      length *= (int) type.dim(axis);
    }
    int count = (int) type.size() / length;
    if (type.size(axes[0], type.rank()) == length) {
      return new Rows(store, count, length);
    }
    int[] order =
        IntStream.concat(
                IntStream.range(0, type.rank()).filter(axis -> !moved.get(axis)), moved.stream())
            .toArray();
    return new Rows(Walk.transposed(type, order).copyOf(store), count, length);
  }

  /** Loads as much of a row, from an index on, as a lane takes. */
  Lane load(Lane lane, int row, int position) {
    lane.load(store.bytes(), row * length + position, Math.min(Lane.LENGTH, length - position));
    return lane;
  }

  Lane newLane(DType dtype) {
    return Lane.of(dtype, Math.min(Lane.LENGTH, length));
  }
}
