package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.vector.Lanes.LANES;

import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.tuned.Layout;
import io.isomer.reference.internal.tuned.Offsets;
import io.isomer.reference.internal.tuned.Product;

/**
 * The product of matrices that are large enough to be worth copying into a {@link Tile}. An element
 * is the sum of a few chains of multiply-adds, which depend on the depth alone, so it has the same
 * bits in any batch and layout, and on any number of threads.
 */
final class PackedProduct implements Product {
  // What reading or writing an element costs, roughly in cycles: in a vector, and by itself.
  private static final double COPY = 0.3;
  private static final double GATHER = 1.3;

  /** With fewer multiplications than this, a task is not worth another thread. */
  private static final long MIN_TASK = 1 << 17;

  /** A longer task would leave the other threads waiting at the end. */
  private static final int MAX_ROWS = 512;

  private final Layout left;
  private final Layout right;
  private final Layout result;
  private final boolean adds;
  private final boolean overlaps;
  private final boolean swapped;
  private final boolean widens;
  private final int depth;
  private final int tileRows;
  private final int tileColumns;

  private PackedProduct(
      Layout left, Layout right, Layout result, boolean adds, boolean swapped, boolean widens) {
    this.widens = widens;
    this.left = left;
    this.right = right;
    this.result = result;
    this.adds = adds;
    this.overlaps = adds && (swapped ? result.transposed() : result).mayOverlap();
    this.swapped = swapped;
    this.depth = left.columns().count();
    int rows = result.rows().count();
    int columns = result.columns().count();
    int matrices = result.batch().count();
    int down = Parallel.parts(rows, MAX_ROWS);
    int across = Parallel.parts(columns, Tile.MAX_COLUMNS);
    int threads = Parallel.threads();
    // Cuts the side whose copies cost less to repeat, until all threads have about equal shares.
    for (long tasks = (long) matrices * down * across;
        !overlaps
            && tasks % threads != 0
            && tasks < 8L * threads
            && (double) matrices * rows * columns * depth > (double) (tasks * MIN_TASK);
        tasks = (long) matrices * down * across) {
      if ((double) rows / down * cost(left.columns())
          > (double) columns / across * cost(right.columns())) {
        down++;
      } else {
        across++;
      }
    }
    this.tileRows = roundedUp(Parallel.parts(rows, down), Tile.ROWS);
    this.tileColumns = roundedUp(Parallel.parts(columns, across), Tile.PANEL);
  }

  /** Computes the transposed result instead, where that copies less. */
  static Product of(Layout left, Layout right, Layout result, boolean adds) {
    return cost(right.transposed(), left.transposed(), result.transposed())
            < cost(left, right, result)
        ? new PackedProduct(
            right.transposed(), left.transposed(), result.transposed(), adds, true, false)
        : new PackedProduct(left, right, result, adds, false, false);
  }

  /** Its right matrix is of int8. */
  static Product withBytes(Layout left, Layout right, Layout result) {
    return new PackedProduct(left, right, result, false, false, true);
  }

  private static double cost(Layout left, Layout right, Layout result) {
    int rows = result.rows().count();
    int columns = result.columns().count();
    double each =
        (double) roundedUp(rows, Tile.ROWS) * roundedUp(columns, Tile.PANEL) / Tile.PANEL
            + (double) rows * Parallel.parts(columns, Tile.MAX_COLUMNS) * cost(left.columns())
            + (double) columns * Parallel.parts(rows, MAX_ROWS) * cost(right.columns());
    int depth = left.columns().count();
    return each * depth
        + 2.0 * rows * columns * Parallel.parts(depth, Tile.MAX_TERMS) * cost(result.columns());
  }

  private static double cost(Offsets columns) {
    return columns.run() >= LANES ? COPY : GATHER;
  }

  private static int roundedUp(int count, int step) {
    return Parallel.parts(count, step) * step;
  }

  /** The length of a chain. */
  static int termsAtOnce(int depth) {
    return Parallel.parts(depth, Parallel.parts(depth, Tile.MAX_TERMS));
  }

  @Override
  public void run(Store a, Store b, Store c) {
    int across = Parallel.parts(result.columns().count(), tileColumns);
    int each = Parallel.parts(result.rows().count(), tileRows) * across;
    // Tiles that add to the same elements must not run at once.
    int together = overlaps ? each : 1;
    Parallel.forRanges(
        result.batch().count() * each / together,
        (long) together * tileRows * tileColumns * (depth + LANES) / 4,
        (from, to) -> {
          for (int index = from * together; index < to * together; index++) {
            compute(
                (swapped ? b : a).bytes(),
                (swapped ? a : b).bytes(),
                c.bytes(),
                index / each,
                index % each / across * tileRows,
                index % across * tileColumns);
          }
        });
  }

  private void compute(byte[] a, byte[] b, byte[] c, int matrix, int top, int column) {
    Tile tile = Tile.get();
    int end = Math.min(top + tileRows, result.rows().count());
    int n = Math.min(tileColumns, result.columns().count() - column);
    int step = termsAtOnce(depth);
    for (int first = 0; first < depth; first += step) {
      int terms = Math.min(step, depth - first);
      if (widens) {
        tile.widenRight(right, b, first, terms, column, n);
      } else {
        tile.packRight(right, b, matrix, first, terms, column, n);
      }
      for (int row = top; row < end; row += Tile.ROWS) {
        int count = Math.min(Tile.ROWS, end - row);
        tile.packLeft(left, a, matrix, row, count, first, terms);
        tile.multiply(terms, n);
        tile.write(result, c, matrix, row, count, column, n, adds || first > 0);
      }
    }
  }
}
