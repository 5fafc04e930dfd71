package io.isomer.reference;

import io.isomer.DType;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** Kernels that pick each element from one of several places. They never look at its value. */
final class Gathers {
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
            int place = (int) (index < 0 ? index + length : index);
            Walk.copyRun(
                source,
                (at / perOuter * length + place) * inner + at % inner,
                1,
                result,
                at,
                run,
                width);
          }
        });
    return result;
  }

  static Store where(Operation operation, List<Store> inputs) {
    TensorType type = operation.result();
    Store result = Store.allocate(type);
    Walk[] walks =
        operation.inputs().stream().map(input -> Walk.broadcast(input, type)).toArray(Walk[]::new);
    int width = Store.width(type.dtype());
    Parallel.forRanges(
        (int) type.size(),
        1,
        (from, to) -> {
          int count = to - from;
          Store mask = Store.allocate(DType.BOOL, count);
          Store whenTrue = Store.allocate(type.dtype(), count);
          walks[0].copy(inputs.get(0), from, count, mask, 0);
          walks[1].copy(inputs.get(1), from, count, whenTrue, 0);
          walks[2].copy(inputs.get(2), from, count, result, from);
          for (int i = 0; i < count; i++) {
            if (mask.bytes()[i] != 0) {
              Walk.copyRun(whenTrue, i, 0, result, from + i, 1, width);
            }
          }
        });
    return result;
  }
}
