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
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/**
 * The product of a row or two with a matrix, which is read once, where it lies. That is all that
 * such a product costs, so a copy would double it.
 */
final class ThinProduct implements Product {
  private static final int MAX_ROWS = 2;
  private static final int MAX_COLUMNS = 2048;

  /** With fewer multiplications than this, a task is not worth another thread. */
  private static final long MIN_TASK = 1 << 15;

  /** The sums of one row, and then a spare vector for each of four columns. */
  private static final ThreadLocal<float[]> SUMS =
      ThreadLocal.withInitial(() -> new float[MAX_COLUMNS + 4 * LANES]);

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
        && (isByRows(right)
            || (right.rows().dense() && left.columns().dense() && right.rows().count() >= LANES));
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

  /** A dot product for each column, four at a time. The last column stands in for those past it. */
  private void byColumns(
      byte[] a, byte[] b, byte[] c, int matrix, int column, int n, float[] sums) {
    int start = right.batch().at()[matrix];
    int[] columns = right.columns().at();
    int last = column + n - 1;
    int whole = depth - depth % LANES;
    for (int row = 0; row < left.rows().count(); row++) {
      int own = left.batch().at()[matrix] + left.rows().at()[row];
      for (int j = 0; j < n; j += 4) {
        int at = column + j;
        fourDots(
            a,
            own,
            b,
            whole,
            start + columns[at],
            start + columns[Math.min(at + 1, last)],
            start + columns[Math.min(at + 2, last)],
            start + columns[Math.min(at + 3, last)],
            sums);
        for (int i = 0; i < Math.min(4, n - j); i++) {
          float sum = VectorRows.total(sums, MAX_COLUMNS + i * LANES);
          for (int k = whole; k < depth; k++) {
            sum += Bytes.getFloat(a, own + k) * Bytes.getFloat(b, start + columns[at + i] + k);
          }
          sums[j + i] = sum;
        }
      }
      Tile.writeRow(sums, 0, result, c, matrix, row, column, n, false);
    }
  }

  private static void fourDots(
      byte[] a, int own, byte[] b, int terms, int w, int x, int y, int z, float[] lanes) {
    FloatVector s0 = FloatVector.zero(FLOATS);
    FloatVector s1 = FloatVector.zero(FLOATS);
    FloatVector s2 = FloatVector.zero(FLOATS);
    FloatVector s3 = FloatVector.zero(FLOATS);

    for (int k = 0; k < 4 * terms; k += 4 * LANES) {
      FloatVector factors = ByteVector.fromArray(BYTES, a, 4 * own + k).reinterpretAsFloats();
      s0 = ByteVector.fromArray(BYTES, b, 4 * w + k).reinterpretAsFloats().fma(factors, s0);
      s1 = ByteVector.fromArray(BYTES, b, 4 * x + k).reinterpretAsFloats().fma(factors, s1);
      s2 = ByteVector.fromArray(BYTES, b, 4 * y + k).reinterpretAsFloats().fma(factors, s2);
      s3 = ByteVector.fromArray(BYTES, b, 4 * z + k).reinterpretAsFloats().fma(factors, s3);
    }
    s0.intoArray(lanes, MAX_COLUMNS);
    s1.intoArray(lanes, MAX_COLUMNS + LANES);
    s2.intoArray(lanes, MAX_COLUMNS + 2 * LANES);
    s3.intoArray(lanes, MAX_COLUMNS + 3 * LANES);
  }
}
