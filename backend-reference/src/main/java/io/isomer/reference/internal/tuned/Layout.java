package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Store;
import java.util.stream.IntStream;

/**
 * Matrices inside a float32 tensor. An element lies at the sum of three offsets, which describes a
 * transpose and the windows of an image alike.
 *
 * @param batch where each matrix starts
 * @param rows where its rows start
 * @param columns where the elements of a row lie
 */
public record Layout(Offsets batch, Offsets rows, Offsets columns) {
  /** One matrix that fills a tensor. */
  public static Layout of(int rows, int columns) {
    return new Layout(Offsets.at(0), Offsets.of(rows, columns), Offsets.of(columns, 1));
  }

  public Layout transposed() {
    return new Layout(batch, columns, rows);
  }

  /** Whether two elements of one matrix may lie at the same place. */
  public boolean mayOverlap() {
    int[] starts = rows.at();
    return !columns.dense()
        || IntStream.range(1, starts.length)
            .anyMatch(i -> starts[i] - starts[i - 1] < columns.count());
  }

  /** Copies {@code count} rows, each of {@code n} elements, into arrays from {@code first} on. */
  void read(
      Store source,
      int matrix,
      int row,
      int count,
      int column,
      int n,
      float[][] arrays,
      int first) {
    int start = batch.at()[matrix];
    int[] starts = rows.at();
    boolean inRuns = columns.dense() || columns.run() >= FloatLoops.BEST.shortestCopy();
    int done = 0;
    // Across a transpose, four rows share their lines of the cache.
    for (; !inRuns && done + 4 <= count; done += 4) {
      gatherFour(source.bytes(), start, row + done, column, n, arrays, first + done);
    }
    for (; done < count; done++) {
      if (inRuns) {
        readRuns(source, start + starts[row + done], column, n, arrays[first + done]);
      } else {
        gather(source.bytes(), start + starts[row + done], column, n, arrays[first + done]);
      }
    }
  }

  /** The reverse of {@link #read}. With {@code adds} it adds to what is there. */
  void write(
      Store target,
      int matrix,
      int row,
      int count,
      int column,
      int n,
      float[][] arrays,
      int first,
      boolean adds) {
    int start = batch.at()[matrix];
    int[] starts = rows.at();
    int done = 0;
    for (; !columns.dense() && !adds && done + 4 <= count; done += 4) {
      scatterFour(target.bytes(), start, row + done, column, n, arrays, first + done);
    }
    for (; done < count; done++) {
      if (columns.dense() && !adds) {
        target.floats().put(start + starts[row + done] + column, arrays[first + done], 0, n);
      } else {
        scatter(target.bytes(), start + starts[row + done], column, n, arrays[first + done], adds);
      }
    }
  }

  private void readRuns(Store source, int start, int column, int n, float[] out) {
    int run = columns.run();
    for (int done = 0, length = run - column % run; done < n; done += length, length = run) {
      FloatLoops.BEST.load(
          source, start + columns.at()[column + done], out, done, Math.min(length, n - done));
    }
  }

  private void gather(byte[] bytes, int start, int column, int n, float[] out) {
    int[] at = columns.at();
    for (int i = 0; i < n; i++) {
      out[i] = Bytes.getFloat(bytes, start + at[column + i]);
    }
  }

  private void scatter(byte[] bytes, int start, int column, int n, float[] values, boolean adds) {
    int[] at = columns.at();
    for (int i = 0; i < n; i++) {
      int index = start + at[column + i];
      Bytes.setFloat(bytes, index, adds ? Bytes.getFloat(bytes, index) + values[i] : values[i]);
    }
  }

  private void gatherFour(
      byte[] bytes, int start, int row, int column, int n, float[][] arrays, int first) {
    int[] at = columns.at();
    int a = start + rows.at()[row];
    float[] w = arrays[first];
    int b = start + rows.at()[row + 1];
    float[] x = arrays[first + 1];
    int c = start + rows.at()[row + 2];
    float[] y = arrays[first + 2];
    int d = start + rows.at()[row + 3];
    float[] z = arrays[first + 3];
    for (int i = 0; i < n; i++) {
      int offset = at[column + i];
      w[i] = Bytes.getFloat(bytes, a + offset);
      x[i] = Bytes.getFloat(bytes, b + offset);
      y[i] = Bytes.getFloat(bytes, c + offset);
      z[i] = Bytes.getFloat(bytes, d + offset);
    }
  }

  private void scatterFour(
      byte[] bytes, int start, int row, int column, int n, float[][] arrays, int first) {
    int[] at = columns.at();
    int a = start + rows.at()[row];
    float[] w = arrays[first];
    int b = start + rows.at()[row + 1];
    float[] x = arrays[first + 1];
    int c = start + rows.at()[row + 2];
    float[] y = arrays[first + 2];
    int d = start + rows.at()[row + 3];
    float[] z = arrays[first + 3];
    for (int i = 0; i < n; i++) {
      int offset = at[column + i];
      Bytes.setFloat(bytes, a + offset, w[i]);
      Bytes.setFloat(bytes, b + offset, x[i]);
      Bytes.setFloat(bytes, c + offset, y[i]);
      Bytes.setFloat(bytes, d + offset, z[i]);
    }
  }
}
