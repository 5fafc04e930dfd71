package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A product with an int8 matrix. It widens a few of its columns at a time, which stay in the cache
 * while they are used.
 */
final class QuantizedProduct implements Kernel {
  /** Any sum of this many products of int8 numbers is exact in float32. */
  private static final int EXACT_TERMS = 1024;

  private static final int BLOCK_ELEMENTS = 1 << 16;

  /** As many int8 numbers as fill a line of the cache. */
  private static final int MIN_COLUMNS = 64;

  private final Operation op;
  private final boolean transposed;
  private final int rows;
  private final int depth;
  private final int columns;
  private final int width;

  /** Null unless the loops can widen as they multiply. */
  private final @Nullable Product direct;

  QuantizedProduct(Operation op) {
    this.op = op;
    this.transposed = op.attributes() instanceof Attributes.Transposed which && which.right();
    this.depth = (int) op.input(0).dim(-1);
    this.rows = (int) op.input(0).size() / depth;
    this.columns = (int) op.result().dim(-1);
    this.width =
        Math.min(
            columns,
            Math.max(1, Math.min(BLOCK_ELEMENTS / depth, Scratch.LENGTH) / MIN_COLUMNS)
                * MIN_COLUMNS);
    this.direct =
        op.code() == OpCode.MATMUL_QUANTIZED && !transposed && op.inputs().size() == 2
            ? FloatLoops.BEST.productWithBytes(rows, depth, columns)
            : null;
  }

  /** A block of columns must fit in an array. */
  static boolean takes(Operation op) {
    return op.input(0).dim(-1) < Integer.MAX_VALUE / Float.BYTES / MIN_COLUMNS;
  }

  @Override
  public Store run(List<Store> inputs, Allocator allocator) {
    boolean integers = op.code() == OpCode.MATMUL_INT8;
    Store result = integers ? allocator.zeros(op.result()) : allocator.take(op.result());
    if (direct != null) {
      direct.run(inputs.get(0), inputs.get(1), result);
      return result;
    }
    Parallel.forRanges(
        Parallel.parts(columns, width),
        (long) depth * width * (rows + 4) / 8,
        (from, to) -> {
          for (int block = from; block < to; block++) {
            int column = block * width;
            int count = Math.min(width, columns - column);
            if (integers) {
              addIntegers(inputs, column, count, result, allocator);
            } else {
              multiplyFloats(inputs, column, count, result, allocator);
            }
          }
        });
    return result;
  }

  private void multiplyFloats(
      List<Store> inputs, int column, int count, Store result, Allocator allocator) {
    Store scales = inputs.size() > 2 ? inputs.get(2) : null;
    Store weights =
        transposed
            ? widened(inputs.get(1), column * depth, count, depth, depth, scales, column, allocator)
            : widened(inputs.get(1), column, depth, count, columns, scales, column, allocator);
    FloatLoops.BEST
        .product(
            Layout.of(rows, depth),
            transposed ? Layout.of(count, depth).transposed() : Layout.of(depth, count),
            new Layout(Offsets.at(column), Offsets.of(rows, columns), Offsets.of(count, 1)),
            false)
        .run(inputs.get(0), weights, result);
    allocator.giveBack(weights);
  }

  private void addIntegers(
      List<Store> inputs, int column, int count, Store result, Allocator allocator) {
    int height =
        Math.min(rows, Math.max(MIN_COLUMNS, BLOCK_ELEMENTS / Math.min(depth, EXACT_TERMS)));
    Store sums = allocator.take(DType.FLOAT32, height * count);
    for (int first = 0; first < depth; first += EXACT_TERMS) {
      int terms = Math.min(EXACT_TERMS, depth - first);
      Store right =
          widened(
              inputs.get(1), first * columns + column, terms, count, columns, null, 0, allocator);
      for (int row = 0; row < rows; row += height) {
        int n = Math.min(height, rows - row);
        Store left =
            widened(inputs.get(0), row * depth + first, n, terms, depth, null, 0, allocator);
        FloatLoops.BEST
            .product(Layout.of(n, terms), Layout.of(terms, count), Layout.of(n, count), false)
            .run(left, right, sums);
        allocator.giveBack(left);
        for (int i = 0; i < n; i++) {
          addRow(sums.bytes(), i * count, result.bytes(), (row + i) * columns + column, count);
        }
      }
      allocator.giveBack(right);
    }
    allocator.giveBack(sums);
  }

  private static void addRow(byte[] floats, int from, byte[] ints, int to, int n) {
    for (int i = 0; i < n; i++) {
      Bytes.setInt(
          ints, to + i, Bytes.getInt(ints, to + i) + (int) Bytes.getFloat(floats, from + i));
    }
  }

  /** A block of an int8 matrix as floats, times the scales from {@code column} on. */
  private Store widened(
      Store source,
      int start,
      int height,
      int length,
      int stride,
      @Nullable Store scales,
      int column,
      Allocator allocator) {
    FloatLoops loops = FloatLoops.BEST;
    Store block = allocator.take(DType.FLOAT32, height * length);
    float[][] work = Scratch.get().arrays(2, Scratch.LENGTH);
    if (scales != null && !transposed) {
      loops.load(scales, column, work[1], 0, length);
    }
    for (int row = 0; row < height; row++) {
      for (int done = 0; done < length; done += Scratch.LENGTH) {
        int n = Math.min(Scratch.LENGTH, length - done);
        loops.widen(source.bytes(), start + row * stride + done, work[0], n);
        if (scales != null && transposed) {
          loops.shiftAndScale(work[0], 0, n, 0, Bytes.getFloat(scales.bytes(), column + row));
        } else if (scales != null) {
          loops.combine(OpCode.MULTIPLY, work[0], work[1], n);
        }
        block.floats().put(row * length + done, work[0], 0, n);
      }
    }
    return block;
  }
}
