package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The product for a JVM without the Vector API, a tile of the result at a time. Where a side is
 * long, the rows of a tile gather multiples of the right matrix's rows, which the JIT vectorises.
 * Every way adds the terms in the same order.
 */
final class RowProduct implements Product {
  /** Terms that are added in sequence. Longer sums are sums of such blocks, and so lose less. */
  private static final int BLOCK = 504;

  private static final int MAX_ROWS = 128;

  /** Rows of the right matrix that are unpacked at once. */
  private static final int PANEL = 24;

  /** What starting a vectorised loop costs, in its elements. */
  private static final int LOOP_COST = 290;

  private final Layout left;
  private final Layout right;
  private final Layout result;
  private final boolean adds;
  private final boolean overlaps;
  private final boolean swapped;
  private final boolean vectorised;
  private final int depth;
  private final int tileRows;
  private final int tileColumns;

  private record Tile(
      Store left,
      Store right,
      Store result,
      int matrix,
      int row,
      int rows,
      int column,
      int columns) {}

  RowProduct(Layout left, Layout right, Layout result, boolean adds) {
    this.depth = left.columns().count();
    double direct = vectorCost(right, result);
    double turned = vectorCost(left.transposed(), result.transposed());
    double scalar =
        (result.rows().count() + 1)
            / 2
            * 2
            * 0.2
            * ((result.columns().count() + 3) / 4 * 4)
            * depth;
    this.vectorised = Math.min(direct, turned) < scalar;
    this.swapped =
        vectorised
            ? turned < direct
            : result.columns().count() < Math.min(4, result.rows().count());
    this.left = swapped ? right.transposed() : left;
    this.right = swapped ? left.transposed() : right;
    this.result = swapped ? result.transposed() : result;
    this.adds = adds;
    this.overlaps = adds && result.mayOverlap();
    int rows = this.result.rows().count();
    this.tileColumns = evenPart(this.result.columns().count(), Scratch.LENGTH);
    // A single tile is halved, so that a second thread has work.
    boolean lone =
        result.batch().count() == 1 && tileColumns == this.result.columns().count() && rows >= 16;
    this.tileRows = evenPart(rows, lone ? Math.min(MAX_ROWS, rows / 2 + 1) : MAX_ROWS);
  }

  private static int evenPart(int count, int most) {
    return Parallel.parts(count, Parallel.parts(count, most));
  }

  /** Roughly in nanoseconds, for the loops and the copies around them. */
  private static double vectorCost(Layout right, Layout result) {
    double rows = result.rows().count();
    double columns = result.columns().count();
    double loops = rows * (columns + LOOP_COST * Math.ceil(columns / Scratch.LENGTH)) * 0.025;
    double unpacking =
        Math.ceil(rows / MAX_ROWS) * columns * (right.columns().dense() ? 0.05 : 0.6);
    return (loops + unpacking) * right.rows().count()
        + (result.columns().dense() ? 0 : rows * columns * 0.6);
  }

  @Override
  public void run(Store a, Store b, Store c) {
    int rows = result.rows().count();
    int columns = result.columns().count();
    int across = Parallel.parts(columns, tileColumns);
    int each = Parallel.parts(rows, tileRows) * across;
    // Tiles that add to the same elements must not run at once.
    int together = overlaps ? each : 1;
    long cost = (long) together * (tileRows + 4) * tileColumns * depth / (vectorised ? 8 : 2) + 1;
    Parallel.forRanges(
        result.batch().count() * each / together,
        cost,
        (from, to) -> {
          for (int index = from * together; index < to * together; index++) {
            int row = index % each / across * tileRows;
            int column = index % across * tileColumns;
            compute(
                new Tile(
                    swapped ? b : a,
                    swapped ? a : b,
                    c,
                    index / each,
                    row,
                    Math.min(tileRows, rows - row),
                    column,
                    Math.min(tileColumns, columns - column)));
          }
        });
  }

  /**
   * The working arrays are the panel, then the sums of a block, the factors, and the totals. Each
   * has a spare row, to make pairs.
   */
  private void compute(Tile tile) {
    int stride = tile.rows + 1;
    int totals = depth > BLOCK ? PANEL + 2 * stride : PANEL;
    float[][] work = Scratch.get().arrays(PANEL + 3 * stride, Scratch.LENGTH);
    for (int first = 0; first < depth; first += BLOCK) {
      int terms = Math.min(BLOCK, depth - first);
      left.read(tile.left, tile.matrix, tile.row, tile.rows, first, terms, work, PANEL + stride);
      if (vectorised) {
        byRows(tile, first, terms, work);
      } else {
        byElements(tile, first, terms, work);
      }
      for (int row = 0; row < tile.rows && depth > BLOCK; row++) {
        if (first == 0) {
          System.arraycopy(work[PANEL + row], 0, work[totals + row], 0, tile.columns);
        } else {
          FloatLoops.add(work[totals + row], work[PANEL + row], work[totals + row], tile.columns);
        }
      }
    }
    result.write(
        tile.result,
        tile.matrix,
        tile.row,
        tile.rows,
        tile.column,
        tile.columns,
        work,
        totals,
        adds);
  }

  private void byRows(Tile tile, int first, int terms, float[][] work) {
    int n = tile.columns;
    int factors = PANEL + tile.rows + 1;
    for (int row = 0; row < tile.rows; row++) {
      Arrays.fill(work[PANEL + row], 0, n, 0);
    }
    // A single row uses each panel once, so that stays small.
    int panel = tile.rows == 1 ? 4 : PANEL;
    for (int done = 0; done < terms; done += panel) {
      int count = Math.min(panel, terms - done);
      right.read(tile.right, tile.matrix, first + done, count, tile.column, n, work, 0);
      for (int row = 0; row < tile.rows; row += 2) {
        int k = 0;
        for (; row + 1 < tile.rows && k + 3 <= count; k += 3) {
          addThreeToTwo(
              work[PANEL + row],
              work[PANEL + row + 1],
              work[k],
              work[k + 1],
              work[k + 2],
              work[factors + row],
              work[factors + row + 1],
              done + k,
              n);
        }
        for (int own = row; own < Math.min(row + 2, tile.rows); own++) {
          addRest(work[PANEL + own], work, k, count, work[factors + own], done, n);
        }
      }
    }
  }

  private static void addRest(
      float[] sums, float[][] panel, int from, int to, float[] factors, int done, int n) {
    int k = from;
    for (; k + 4 <= to; k += 4) {
      addFour(sums, panel[k], panel[k + 1], panel[k + 2], panel[k + 3], factors, done + k, n);
    }
    for (; k < to; k++) {
      addOne(sums, panel[k], factors[done + k], n);
    }
  }

  /** The largest loop that the JIT still vectorises. */
  private static void addThreeToTwo(
      float[] s,
      float[] t,
      float[] x,
      float[] y,
      float[] z,
      float[] forS,
      float[] forT,
      int k,
      int n) {
    float a = forS[k];
    float b = forS[k + 1];
    float c = forS[k + 2];
    float d = forT[k];
    float e = forT[k + 1];
    float f = forT[k + 2];
    for (int i = 0; i < n; i++) {
      float p = x[i];
      float q = y[i];
      float r = z[i];
      s[i] = s[i] + a * p + b * q + c * r;
      t[i] = t[i] + d * p + e * q + f * r;
    }
  }

  private static void addFour(
      float[] s, float[] w, float[] x, float[] y, float[] z, float[] factors, int k, int n) {
    float a = factors[k];
    float b = factors[k + 1];
    float c = factors[k + 2];
    float d = factors[k + 3];
    for (int i = 0; i < n; i++) {
      s[i] = s[i] + a * w[i] + b * x[i] + c * y[i] + d * z[i];
    }
  }

  private static void addOne(float[] s, float[] x, float a, int n) {
    for (int i = 0; i < n; i++) {
      s[i] += a * x[i];
    }
  }

  /**
   * Two rows by four columns at a time, with their sums in registers. The last column stands in for
   * those past it.
   */
  private void byElements(Tile tile, int first, int terms, float[][] work) {
    int start = right.batch().at()[tile.matrix];
    int[] columns = right.columns().at();
    int last = tile.column + tile.columns - 1;
    int factors = PANEL + tile.rows + 1;
    for (int column = 0; column < tile.columns; column += 4) {
      int at = tile.column + column;
      int w = start + columns[at];
      int x = start + columns[Math.min(at + 1, last)];
      int y = start + columns[Math.min(at + 2, last)];
      int z = start + columns[Math.min(at + 3, last)];
      for (int row = 0; row < tile.rows; row += 2) {
        dots(
            work[factors + row],
            row + 1 < tile.rows ? work[factors + row + 1] : null,
            tile.right.bytes(),
            first,
            terms,
            w,
            x,
            y,
            z,
            work[PANEL + row],
            work[PANEL + row + 1],
            column);
      }
    }
  }

  private void dots(
      float[] upper,
      float @Nullable [] lower,
      byte[] bytes,
      int first,
      int terms,
      int w,
      int x,
      int y,
      int z,
      float[] s,
      float[] t,
      int column) {
    int[] rows = right.rows().at();
    float s0 = 0;
    float s1 = 0;
    float s2 = 0;
    float s3 = 0;
    float t0 = 0;
    float t1 = 0;
    float t2 = 0;
    float t3 = 0;
    for (int k = 0; k < terms; k++) {
      int row = rows[first + k];
      float a = Bytes.getFloat(bytes, row + w);
      float b = Bytes.getFloat(bytes, row + x);
      float c = Bytes.getFloat(bytes, row + y);
      float d = Bytes.getFloat(bytes, row + z);
      s0 += upper[k] * a;
      s1 += upper[k] * b;
      s2 += upper[k] * c;
      s3 += upper[k] * d;
      if (lower != null) {
        t0 += lower[k] * a;
        t1 += lower[k] * b;
        t2 += lower[k] * c;
        t3 += lower[k] * d;
      }
    }
    s[column] = s0;
    s[column + 1] = s1;
    s[column + 2] = s2;
    s[column + 3] = s3;
    t[column] = t0;
    t[column + 1] = t1;
    t[column + 2] = t2;
    t[column + 3] = t3;
  }
}
