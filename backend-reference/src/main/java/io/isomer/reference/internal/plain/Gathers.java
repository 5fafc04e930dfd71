package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** Kernels that gather or select elements. They never look at its value. */
public final class Gathers {
  private static final int MIN_RUN = 8;

  private Gathers() {}

  static Store concatenate(Operation operation, List<Store> inputs) {
    TensorType type = operation.result();
    Store result = Store.allocate(type);
    int rows = (int) type.size(0, operation.axis());
    int rowLength = (int) type.size() / rows;
    int width = Store.width(type.dtype());
    Parallel.forRanges(
        rows,
        rowLength,
        (from, to) -> {
          int offset = 0;
          for (int i = 0; i < inputs.size(); i++) {
            int run = (int) operation.input(i).size() / rows;
            for (int row = from; row < to; row++) {
              Walk.copyRun(
                  inputs.get(i), row * run, 1, result, row * rowLength + offset, run, width);
            }
            offset += run;
          }
        });
    return result;
  }

  /** TAKE copies a whole inner block for each index, and TAKE_ALONG_AXIS one element. */
  static Store take(Operation operation, Store source, Store indices) {
    TensorType type = operation.input(0);
    Store result = Store.allocate(operation.result());
    int length = (int) type.dim(operation.axis());
    int inner = (int) type.size(operation.axis() + 1, type.rank());
    int perOuter = (int) (operation.result().size() / type.size(0, operation.axis()));
    int run = operation.code() == OpCode.TAKE ? inner : 1;
    int indexCount = (int) operation.input(1).size();
    boolean wide = operation.input(1).dtype() == DType.INT64;
    int width = Store.width(type.dtype());
    Parallel.forRanges(
        (int) operation.result().size() / run,
        run,
        (from, to) -> {
          for (int block = from; block < to; block++) {
            long index =
                wide
                    ? Bytes.getLong(indices.bytes(), block % indexCount)
                    : Bytes.getInt(indices.bytes(), block % indexCount);
            if (index < -length || index >= length) {
              throw new InvalidValueException();
            }
            int at = block * run;
            int position = (int) (index < 0 ? index + length : index);
            Walk.copyRun(
                source,
                (at / perOuter * length + position) * inner + at % inner,
                1,
                result,
                at,
                run,
                width);
          }
        });
    return result;
  }

  /**
   * Whether its condition stays the same for runs of elements, which are then best copied whole.
   */
  public static boolean choosesRuns(Operation where) {
    return Walk.broadcast(where.input(0), where.result()).repeats() >= MIN_RUN;
  }

  static Kernel where(Operation operation) {
    TensorType type = operation.result();
    Walk[] walks =
        operation.inputs().stream().map(input -> Walk.broadcast(input, type)).toArray(Walk[]::new);
    int run = walks[0].repeats();
    // The condition with one element for each run.
    Walk conditions = walks[0].withoutRepeats();
    return (inputs, allocator) -> {
      Store result = allocator.take(type);
      Parallel.forRanges(
          (int) type.size() / run,
          run,
          (from, to) -> {
            Store mask = Store.allocate(DType.BOOL, to - from);
            conditions.copy(inputs.get(0), from, to - from, mask, 0);
            if (run < MIN_RUN) {
              select(mask.bytes(), run, walks, inputs, result, from * run, type.dtype());
              return;
            }
            for (int start = 0, end = 1; start < to - from; start = end++) {
              byte flag = mask.bytes()[start];
              while (end < to - from && mask.bytes()[end] == flag) {
                end++;
              }
              walks[2 - flag].copy(
                  inputs.get(2 - flag),
                  (from + start) * run,
                  (end - start) * run,
                  result,
                  (from + start) * run);
            }
          });
      return result;
    };
  }

  private static void select(
      byte[] mask, int run, Walk[] walks, List<Store> inputs, Store result, int at, DType dtype) {
    int count = mask.length * run;
    Store whenTrue = Store.allocate(dtype, count);
    walks[1].copy(inputs.get(1), at, count, whenTrue, 0);
    walks[2].copy(inputs.get(2), at, count, result, at);
    for (int i = 0; i < mask.length; i++) {
      if (mask[i] != 0) {
        Walk.copyRun(whenTrue, i * run, 1, result, at + i * run, run, Store.width(dtype));
      }
    }
  }

  /** Writes the block of an update into a tensor, and returns that. */
  public static Store update(Operation operation, List<Store> inputs, Store target) {
    long[] strides = Walk.strides(operation.result().dims());
    long first = 0;
    for (int axis = 0; axis < strides.length; axis++) {
      first += Bytes.getLong(inputs.get(2).bytes(), axis) * strides[axis];
    }
    new Walk(operation.dtype(), first, operation.input(1).dims(), strides)
        .overwrite(target, inputs.get(1));
    return target;
  }
}
