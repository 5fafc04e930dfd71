package io.isomer.reference.internal.plain;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.RadixSort;
import java.util.Arrays;

/** Searching and sorting, on keys that order every dtype as longs. */
final class Ordering {
  private Ordering() {}

  static Store search(Operation operation, Store input) {
    Rows rows = Rows.along(input, operation.input(0), operation.axis());
    Store result = Store.allocate(operation.result());
    boolean smallest = operation.code() == OpCode.ARGMIN;
    boolean hasNan = operation.dtype().isFloat();
    Parallel.forRanges(
        rows.count(),
        rows.length(),
        (from, to) -> {
          Lane lane = rows.newLane(operation.dtype());
          for (int row = from; row < to; row++) {
            long bestKey = Long.MIN_VALUE;
            for (int position = 0; position < rows.length(); position += lane.count) {
              rows.load(lane, row, position);
              for (int i = 0; i < lane.count; i++) {
                long key = lane.sortKey(i);
                // Inverting reverses the order; NaN stays on top.
                key = smallest && !(hasNan && key == Long.MAX_VALUE) ? ~key : key;
                if (key > bestKey) {
                  bestKey = key;
                  Bytes.setInt(result.bytes(), row, position + i);
                }
              }
            }
          }
        });
    return result;
  }

  static Store argsort(Operation operation, Store input) {
    Rows rows = Rows.along(input, operation.input(0), operation.input(0).rank() - 1);
    Store result = Store.allocate(operation.result());
    int length = rows.length();
    Parallel.forRanges(
        rows.count(),
        16L * length,
        (from, to) -> {
          Lane lane = rows.newLane(operation.dtype());
          long[] keys = new long[length];

          for (int row = from; row < to; row++) {
            for (int position = 0; position < length; position += lane.count) {
              rows.load(lane, row, position);
              for (int i = 0; i < lane.count; i++) {
                keys[position + i] = lane.sortKey(i);
              }
            }
            Bytes.run(result.bytes(), row * length, length, 4).asIntBuffer().put(order(keys));
          }
        });
    return result;
  }

  private static int[] order(long[] keys) {
    if (keys.length >= RadixSort.MIN_LENGTH) {
      return RadixSort.order(keys.length, i -> keys[i]);
    }
    int[] order = new int[keys.length];
    Arrays.setAll(order, i -> i);
    mergeSort(keys, order.clone(), order, 0, keys.length);
    return order;
  }

  /** Sorts a range of indices stably into {@code target}. Both arrays start with the same ones. */
  private static void mergeSort(long[] keys, int[] source, int[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(keys, target, source, from, middle);
    mergeSort(keys, target, source, middle, to);
    int left = from;
    int right = middle;
    for (int i = from; i < to; i++) {
      target[i] =
          right == to || (left < middle && keys[source[left]] <= keys[source[right]])
              ? source[left++]
              : source[right++];
    }
  }
}
