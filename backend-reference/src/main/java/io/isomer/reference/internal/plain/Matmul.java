package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;

/** Matrix products by lanes, a tile of the result at a time. */
final class Matmul {
  private static final int TILE_ROWS = 64;
  private static final int TILE_COLUMNS = 1024;

  /** Rows of the right matrix that are unpacked at once: they stay in the second-level cache. */
  private static final int PANEL = 64;

  private final DType dtype;
  private final int rows;
  private final int depth;
  private final int columns;
  private final byte[] left;
  private final byte[] right;
  private final byte[] result;

  /** Where a tile starts in each matrix, in elements, and its size. */
  private record Tile(int left, int right, int result, int rows, int columns) {}

  private Matmul(Operation operation, Store left, Store right, Store result) {
    this.dtype = operation.dtype();
    this.depth = (int) operation.input(0).dim(-1);
    this.columns = (int) operation.result().dim(-1);
    // With a single right matrix, the left batch is one tall matrix.
    this.rows =
        (int)
            (operation.input(1).size() == (long) depth * columns
                ? operation.result().size() / columns
                : operation.result().dim(-2));
    this.left = left.bytes();
    this.right = right.bytes();
    this.result = result.bytes();
  }

  static Store multiply(Operation operation, Store left, Store right) {
    Store result = Store.allocate(operation.result());
    new Matmul(operation, left, right, result).run(operation);
    return result;
  }

  private void run(Operation operation) {
    TensorType batch = batchOf(operation.result());
    Walk lefts = Walk.broadcast(batchOf(operation.input(0)), batch);
    Walk rights = Walk.broadcast(batchOf(operation.input(1)), batch);
    int down = Parallel.parts(rows, TILE_ROWS);
    int across = Parallel.parts(columns, TILE_COLUMNS);
    int matrices = (int) operation.result().size() / (rows * columns);
    long cost = (long) Math.min(rows, TILE_ROWS) * Math.min(columns, TILE_COLUMNS) * depth / 8;
    Parallel.forRanges(
        matrices * down * across,
        cost,
        (from, to) -> {
          for (int index = from; index < to; index++) {
            int matrix = index / (down * across);
            int row = index / across % down * TILE_ROWS;
            int column = index % across * TILE_COLUMNS;
            Tile tile =
                new Tile(
                    (lefts.indexAt(matrix) * rows + row) * depth,
                    rights.indexAt(matrix) * depth * columns + column,
                    (matrix * rows + row) * columns + column,
                    Math.min(TILE_ROWS, rows - row),
                    Math.min(TILE_COLUMNS, columns - column));
            laneTile(tile);
          }
        });
  }

  private static TensorType batchOf(TensorType matrices) {
    return TensorType.of(DType.BOOL, Arrays.copyOf(matrices.dims(), matrices.rank() - 2));
  }

  private void laneTile(Tile tile) {
    Lane[] sums = lanes(tile.rows, tile.columns);
    Lane[] panel = lanes(Math.min(PANEL, depth), tile.columns);
    Lane factors = Lane.of(dtype, panel.length);
    for (int first = 0; first < depth; first += factors.count) {
      int count = Math.min(PANEL, depth - first);
      for (int k = 0; k < count; k++) {
        panel[k].load(right, tile.right + (first + k) * columns, tile.columns);
      }
      for (int row = 0; row < tile.rows; row++) {
        factors.load(left, tile.left + row * depth + first, count);
        for (int k = 0; k < count; k++) {
          sums[row].addScaled(panel[k], factors, k);
        }
      }
    }
    for (int row = 0; row < tile.rows; row++) {
      sums[row].store(dtype, result, tile.result + row * columns);
    }
  }

  private Lane[] lanes(int count, int length) {
    Lane[] lanes = new Lane[count];
    for (int i = 0; i < count; i++) {
      lanes[i] = Lane.of(dtype, length);
      lanes[i].count = length;
    }
    return lanes;
  }
}
