package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.vector.Lanes.BYTES;
import static io.isomer.reference.internal.vector.Lanes.FLOATS;
import static io.isomer.reference.internal.vector.Lanes.LANES;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.tuned.Layout;
import io.isomer.reference.internal.tuned.Offsets;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/**
 * One thread's working memory for {@link PackedProduct}: a block of the right matrix, cut into
 * panels two vectors wide, and a strip of four rows of the left one and of the result. A strip
 * times a panel is summed in eight registers: with more, the JIT spills some.
 */
final class Tile {
  static final int ROWS = 4;
  static final int PANEL = 2 * LANES;

  // A block of this size stays in the second-level cache.
  static final int MAX_TERMS = 256;
  static final int MAX_COLUMNS = 256;

  /** Between the rows of a strip. It is a constant, so that the JIT drops the bounds checks. */
  private static final int STRIDE = 272;

  private static final ThreadLocal<Tile> OWN = Parallel.perThread(Tile::new);

  private final float[] block = new float[MAX_TERMS * MAX_COLUMNS];
  private final float[] strip = new float[ROWS * STRIDE];
  private final float[] sums = new float[ROWS * STRIDE];

  static Tile get() {
    return OWN.get();
  }

  static boolean isInVectors(Offsets columns) {
    return columns.run() % LANES == 0 || columns.run() == columns.count();
  }

  void packRight(Layout right, byte[] source, int matrix, int first, int terms, int column, int n) {
    int start = right.batch().at()[matrix];
    int[] rows = right.rows().at();
    int[] columns = right.columns().at();
    int done = isInVectors(right.columns()) ? n - n % LANES : 0;
    for (int k = 0; k < terms && done > 0; k++) {
      packVectors(source, start + rows[first + k], columns, column, done, k * PANEL, terms);
    }
    // The last column stands in for those past it.
    for (int last = column + n - 1; done < n; done += 4) {
      gatherColumns(
          source,
          rows,
          first,
          terms,
          start + columns[column + done],
          start + columns[Math.min(column + done + 1, last)],
          start + columns[Math.min(column + done + 2, last)],
          start + columns[Math.min(column + done + 3, last)],
          block,
          (done & -PANEL) * terms + (done & (PANEL - 1)));
    }
  }

  private void packVectors(
      byte[] source, int start, int[] columns, int column, int n, int at, int terms) {
    float[] out = block;
    for (int j = 0; j < n; j += LANES) {
      ByteVector.fromArray(BYTES, source, 4 * (start + columns[column + j]))
          .reinterpretAsFloats()
          .intoArray(out, at + (j & -PANEL) * terms + (j & LANES));
    }
  }

  /** As {@link #packRight}, from int8 rows that are whole vectors long. */
  void widenRight(Layout right, byte[] source, int first, int terms, int column, int n) {
    int[] rows = right.rows().at();
    for (int k = 0; k < terms; k++) {
      widenVectors(source, rows[first + k] + column, n, k * PANEL, terms);
    }
  }

  private void widenVectors(byte[] source, int start, int n, int at, int terms) {
    float[] out = block;
    for (int j = 0; j < n; j += LANES) {
      ((FloatVector)
              ByteVector.fromArray(Lanes.FEW_BYTES, source, start + j)
                  .convertShape(VectorOperators.B2F, FLOATS, 0))
          .intoArray(out, at + (j & -PANEL) * terms + (j & LANES));
    }
  }

  private static void gatherColumns(
      byte[] source,
      int[] rows,
      int first,
      int terms,
      int w,
      int x,
      int y,
      int z,
      float[] out,
      int at) {
    for (int k = 0; k < terms; k++) {
      int row = rows[first + k];
      out[at + k * PANEL] = Bytes.getFloat(source, row + w);
      out[at + k * PANEL + 1] = Bytes.getFloat(source, row + x);
      out[at + k * PANEL + 2] = Bytes.getFloat(source, row + y);
      out[at + k * PANEL + 3] = Bytes.getFloat(source, row + z);
    }
  }

  void packLeft(Layout left, byte[] source, int matrix, int row, int count, int first, int terms) {
    int start = left.batch().at()[matrix];
    int[] rows = left.rows().at();
    int[] columns = left.columns().at();
    int run = left.columns().run();
    if (run < LANES) {
      int last = row + count - 1;
      gatherRows(
          source,
          columns,
          first,
          terms,
          start + rows[row],
          start + rows[Math.min(row + 1, last)],
          start + rows[Math.min(row + 2, last)],
          start + rows[last],
          strip);
      return;
    }
    for (int done = 0, length = run - first % run; done < terms; done += length, length = run) {
      for (int r = 0; r < count; r++) {
        Lanes.load(
            source,
            start + rows[row + r] + columns[first + done],
            strip,
            r * STRIDE + done,
            Math.min(length, terms - done));
      }
    }
  }

  private static void gatherRows(
      byte[] source, int[] columns, int first, int terms, int w, int x, int y, int z, float[] out) {
    for (int k = 0; k < terms; k++) {
      int column = columns[first + k];
      out[k] = Bytes.getFloat(source, column + w);
      out[k + STRIDE] = Bytes.getFloat(source, column + x);
      out[k + 2 * STRIDE] = Bytes.getFloat(source, column + y);
      out[k + 3 * STRIDE] = Bytes.getFloat(source, column + z);
    }
  }

  /** The strip times the block. What lies past their ends gives sums that nothing reads. */
  void multiply(int terms, int n) {
    for (int column = 0; column < n; column += PANEL) {
      sumPanel(strip, block, column * terms, terms, sums, column);
    }
  }

  void write(
      Layout result,
      byte[] target,
      int matrix,
      int row,
      int count,
      int column,
      int n,
      boolean adds) {
    for (int r = 0; r < count; r++) {
      writeRow(sums, r * STRIDE, result, target, matrix, row + r, column, n, adds);
    }
  }

  static void writeRow(
      float[] values,
      int at,
      Layout result,
      byte[] target,
      int matrix,
      int row,
      int column,
      int n,
      boolean adds) {
    int start = result.batch().at()[matrix] + result.rows().at()[row];
    int[] columns = result.columns().at();
    int run = result.columns().run();
    if (run < LANES) {
      for (int j = 0; j < n; j++) {
        int index = start + columns[column + j];
        Bytes.setFloat(
            target, index, adds ? Bytes.getFloat(target, index) + values[at + j] : values[at + j]);
      }
      return;
    }
    for (int done = 0, length = column < run ? run - column : run - column % run;
        done < n;
        done += length, length = run) {
      if (adds) {
        Lanes.add(
            values, at + done, target, start + columns[column + done], Math.min(length, n - done));
      } else {
        Lanes.store(
            values, at + done, target, start + columns[column + done], Math.min(length, n - done));
      }
    }
  }

  private static void sumPanel(
      float[] a, float[] b, int panel, int terms, float[] sums, int column) {
    FloatVector s0a = FloatVector.zero(FLOATS);
    FloatVector s0b = FloatVector.zero(FLOATS);
    FloatVector s1a = FloatVector.zero(FLOATS);
    FloatVector s1b = FloatVector.zero(FLOATS);
    FloatVector s2a = FloatVector.zero(FLOATS);
    FloatVector s2b = FloatVector.zero(FLOATS);
    FloatVector s3a = FloatVector.zero(FLOATS);
    FloatVector s3b = FloatVector.zero(FLOATS);
    for (int k = 0; k < terms; k++) {
      FloatVector low = FloatVector.fromArray(FLOATS, b, panel + k * PANEL);
      FloatVector high = FloatVector.fromArray(FLOATS, b, panel + k * PANEL + LANES);
      FloatVector factor = FloatVector.broadcast(FLOATS, a[k]);
      s0a = factor.fma(low, s0a);
      s0b = factor.fma(high, s0b);
      factor = FloatVector.broadcast(FLOATS, a[k + STRIDE]);
      s1a = factor.fma(low, s1a);
      s1b = factor.fma(high, s1b);
      factor = FloatVector.broadcast(FLOATS, a[k + 2 * STRIDE]);
      s2a = factor.fma(low, s2a);
      s2b = factor.fma(high, s2b);
      factor = FloatVector.broadcast(FLOATS, a[k + 3 * STRIDE]);
      s3a = factor.fma(low, s3a);
      s3b = factor.fma(high, s3b);
    }
    s0a.intoArray(sums, column);
    s0b.intoArray(sums, column + LANES);
    s1a.intoArray(sums, column + STRIDE);
    s1b.intoArray(sums, column + STRIDE + LANES);
    s2a.intoArray(sums, column + 2 * STRIDE);
    s2b.intoArray(sums, column + 2 * STRIDE + LANES);
    s3a.intoArray(sums, column + 3 * STRIDE);
    s3b.intoArray(sums, column + 3 * STRIDE + LANES);
  }
}
