package io.isomer.reference;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.FloatBuffer;
import java.util.Arrays;

/**
 * Matrix products, a tile of the result at a time. Each row of a tile gathers multiples of the
 * right matrix's rows, which is a loop that the JIT vectorises.
 */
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
            if (dtype == DType.FLOAT32) {
              floatTile(tile);
            } else {
              laneTile(tile);
            }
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

  /** Float32 is what models use, so it stays in floats: a vector then holds twice as many. */
  private void floatTile(Tile tile) {
    FloatBuffer source = Bytes.run(right, 0, right.length / 4, 4).asFloatBuffer();
    float[][] sums = new float[tile.rows][tile.columns];
    float[][] panel = new float[Math.min(PANEL, depth)][tile.columns];
    for (int first = 0; first < depth; first += PANEL) {
      int count = Math.min(PANEL, depth - first);
      for (int k = 0; k < count; k++) {
        source.get(tile.right + (first + k) * columns, panel[k]);
      }
      for (int row = 0; row < tile.rows; row++) {
        int at = tile.left + row * depth + first;
        int k = 0;
        for (; k + 4 <= count; k += 4) {
          addFour(
              sums[row],
              Bytes.getFloat(left, at + k),
              panel[k],
              Bytes.getFloat(left, at + k + 1),
              panel[k + 1],
              Bytes.getFloat(left, at + k + 2),
              panel[k + 2],
              Bytes.getFloat(left, at + k + 3),
              panel[k + 3]);
        }
        for (; k < count; k++) {
          addOne(sums[row], Bytes.getFloat(left, at + k), panel[k]);
        }
      }
    }
    FloatBuffer target = Bytes.run(result, 0, result.length / 4, 4).asFloatBuffer();
    for (int row = 0; row < tile.rows; row++) {
      target.put(tile.result + row * columns, sums[row]);
    }
  }

  private static void addFour(
      float[] sums,
      float a,
      float[] w,
      float b,
      float[] x,
      float c,
      float[] y,
      float d,
      float[] z) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += (a * w[i] + b * x[i]) + (c * y[i] + d * z[i]);
    }
  }

  private static void addOne(float[] sums, float a, float[] w) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += a * w[i];
    }
  }
}
