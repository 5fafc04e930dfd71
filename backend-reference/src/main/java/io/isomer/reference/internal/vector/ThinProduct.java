package io.isomer.reference.internal.vector;

import static io.isomer.reference.internal.vector.Lanes.BYTES;
import static io.isomer.reference.internal.vector.Lanes.FLOATS;
import static io.isomer.reference.internal.vector.Lanes.LANES;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.tuned.Layout;
import io.isomer.reference.internal.tuned.Product;
import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * The product of a row or two with a matrix, which is read once, where it lies. That is all that
 * such a product costs, so a copy would double it.
 */
final class ThinProduct implements Product {
  static final int MAX_ROWS = 2;
  private static final int MAX_COLUMNS = 2048;

  /** With fewer multiplications than this, a task is not worth another thread. */
  private static final long MIN_TASK = 1 << 15;

  private static final int DOTS = 8;

  /** The sums of one row. */
  private static final ThreadLocal<float[]> SUMS =
      Parallel.perThread(() -> new float[MAX_COLUMNS + DOTS]);

  private final Layout left;
  private final Layout right;
  private final Layout result;
  private final boolean swapped;
  private final int depth;
  private final int width;

  private ThinProduct(Layout left, Layout right, Layout result, boolean swapped) {
    int columns = result.columns().count();
    this.left = left;
    this.right = right;
    this.result = result;
    this.swapped = swapped;
    this.depth = left.columns().count();
    int shares =
        result.batch().count() > 1
            ? 1
            : (int) Math.max(1, Math.min(Parallel.threads(), (long) columns * depth / MIN_TASK));
    int across = Parallel.parts(Parallel.parts(columns, MAX_COLUMNS), shares) * shares;
    this.width = Parallel.parts(Parallel.parts(columns, across), LANES) * LANES;
  }

  static @Nullable Product ifSuited(Layout left, Layout right, Layout result, boolean adds) {
    if (adds) {
      return null;
    }
    if (suits(left, right)) {
      return new ThinProduct(left, right, result, false);
    }
    return suits(right.transposed(), left.transposed())
        ? new ThinProduct(right.transposed(), left.transposed(), result.transposed(), true)
        : null;
  }

  private static boolean suits(Layout left, Layout right) {
    return left.rows().count() <= MAX_ROWS
        && (isByRows(right) || (isByColumns(right) && left.columns().dense()));
  }

  private static boolean isByColumns(Layout right) {
    int[] columns = right.columns().at();
    return right.rows().dense()
        && columns.length >= DOTS
        && IntStream.range(0, columns.length).allMatch(i -> columns[i] == i * columns[1]);
  }

  private static boolean isByRows(Layout right) {
    return right.columns().dense() && right.columns().count() >= LANES;
  }

  @Override
  public void run(Store first, Store second, Store c) {
    byte[] a = (swapped ? second : first).bytes();
    byte[] b = (swapped ? first : second).bytes();
    int columns = result.columns().count();
    int across = Parallel.parts(columns, width);
    Parallel.forRanges(
        result.batch().count() * across,
        2L * width * depth,
        (from, to) -> {
          float[] sums = SUMS.get();
          for (int index = from; index < to; index++) {
            int column = index % across * width;
            int n = Math.min(width, columns - column);
            if (isByRows(right)) {
              byRows(a, b, c.bytes(), index / across, column, n, sums);
            } else {
              byColumns(a, b, c.bytes(), index / across, column, n, sums);
            }
          }
        });
  }

  /** Adds up multiples of the right matrix's rows, in the chains of {@link PackedProduct}. */
  private void byRows(byte[] a, byte[] b, byte[] c, int matrix, int column, int n, float[] sums) {
    int step = PackedProduct.termsAtOnce(depth);
    int start = right.batch().at()[matrix] + column;
    int[] rows = right.rows().at();
    int[] terms = left.columns().at();
    for (int first = 0; first < depth; first += step) {
      int end = Math.min(depth, first + step);
      for (int row = 0; row < left.rows().count(); row++) {
        int own = left.batch().at()[matrix] + left.rows().at()[row];
        Arrays.fill(sums, 0, n, 0);
        int k = first;
        for (; k + 4 <= end; k += 4) {
          addFour(sums, n, b, start, rows, a, own, terms, k);
        }
        for (; k < end; k++) {
          addOne(sums, 0, n, b, start + rows[k], Bytes.getFloat(a, own + terms[k]));
        }
        Tile.writeRow(sums, 0, result, c, matrix, row, column, n, first > 0);
      }
    }
  }

  private static void addFour(
      float[] sums, int n, byte[] b, int start, int[] rows, byte[] a, int own, int[] terms, int k) {
    int at0 = 4 * (start + rows[k]);
    FloatVector factor0 = FloatVector.broadcast(FLOATS, Bytes.getFloat(a, own + terms[k]));
    int at1 = 4 * (start + rows[k + 1]);
    FloatVector factor1 = FloatVector.broadcast(FLOATS, Bytes.getFloat(a, own + terms[k + 1]));
    int at2 = 4 * (start + rows[k + 2]);
    FloatVector factor2 = FloatVector.broadcast(FLOATS, Bytes.getFloat(a, own + terms[k + 2]));
    int at3 = 4 * (start + rows[k + 3]);
    FloatVector factor3 = FloatVector.broadcast(FLOATS, Bytes.getFloat(a, own + terms[k + 3]));

    int j = 0;
    for (; j <= n - LANES; j += LANES) {
      FloatVector sum = FloatVector.fromArray(FLOATS, sums, j);
      sum = ByteVector.fromArray(BYTES, b, at0 + 4 * j).reinterpretAsFloats().fma(factor0, sum);
      sum = ByteVector.fromArray(BYTES, b, at1 + 4 * j).reinterpretAsFloats().fma(factor1, sum);
      sum = ByteVector.fromArray(BYTES, b, at2 + 4 * j).reinterpretAsFloats().fma(factor2, sum);
      sum = ByteVector.fromArray(BYTES, b, at3 + 4 * j).reinterpretAsFloats().fma(factor3, sum);

      sum.intoArray(sums, j);
    }
    for (int i = k; j < n && i < k + 4; i++) {
      addOne(sums, j, n, b, start + rows[i], Bytes.getFloat(a, own + terms[i]));
    }
  }

  private static void addOne(float[] sums, int from, int to, byte[] b, int at, float factor) {
    int j = from;
    for (; j <= to - LANES; j += LANES) {
      ByteVector.fromArray(BYTES, b, 4 * (at + j))
          .reinterpretAsFloats()
          .fma(FloatVector.broadcast(FLOATS, factor), FloatVector.fromArray(FLOATS, sums, j))
          .intoArray(sums, j);
    }
    for (; j < to; j++) {
      sums[j] = Math.fma(Bytes.getFloat(b, at + j), factor, sums[j]);
    }
  }

  /** A dot product for each column, in the same chains, and so without vectors. */
  private void byColumns(
      byte[] a, byte[] b, byte[] c, int matrix, int column, int n, float[] sums) {
    int step = PackedProduct.termsAtOnce(depth);
    int start = right.batch().at()[matrix];
    int stride = right.columns().at()[1];
    for (int row = 0; row < left.rows().count(); row++) {
      int own = left.batch().at()[matrix] + left.rows().at()[row];
      Arrays.fill(sums, 0, n + DOTS, -0f);
      for (int j = 0; j < n; j += DOTS) {
        // The last columns overlap those before them.
        int skipped = Math.max(0, column + j + DOTS - result.columns().count());
        for (int first = 0; first < depth; first += step) {
          addDots(
              a,
              own + first,
              b,
              start + (column + j - skipped) * stride + first,
              stride,
              Math.min(step, depth - first),
              sums,
              j);
        }
        System.arraycopy(sums, j + skipped, sums, j, DOTS - skipped);
      }
      Tile.writeRow(sums, 0, result, c, matrix, row, column, n, false);
    }
  }

  /** Several at once, so that no multiply-add waits for the one before. */
  private static void addDots(
      byte[] a, int own, byte[] b, int at, int stride, int terms, float[] sums, int j) {
    float s0 = 0;
    float s1 = 0;
    float s2 = 0;
    float s3 = 0;
    float s4 = 0;
    float s5 = 0;
    float s6 = 0;
    float s7 = 0;
    for (int k = 0; k < terms; k++) {
      float factor = Bytes.getFloat(a, own + k);
      s0 = Math.fma(Bytes.getFloat(b, at + k), factor, s0);
      s1 = Math.fma(Bytes.getFloat(b, at + stride + k), factor, s1);
      s2 = Math.fma(Bytes.getFloat(b, at + 2 * stride + k), factor, s2);
      s3 = Math.fma(Bytes.getFloat(b, at + 3 * stride + k), factor, s3);
      s4 = Math.fma(Bytes.getFloat(b, at + 4 * stride + k), factor, s4);
      s5 = Math.fma(Bytes.getFloat(b, at + 5 * stride + k), factor, s5);
      s6 = Math.fma(Bytes.getFloat(b, at + 6 * stride + k), factor, s6);
      s7 = Math.fma(Bytes.getFloat(b, at + 7 * stride + k), factor, s7);
    }
    sums[j] += s0;
    sums[j + 1] += s1;
    sums[j + 2] += s2;
    sums[j + 3] += s3;
    sums[j + 4] += s4;
    sums[j + 5] += s5;
    sums[j + 6] += s6;
    sums[j + 7] += s7;
  }
}
