package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Bytes;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.OpCode;
import java.util.Arrays;

/**
 * Max pooling of float32, a block of windows at a time.
 *
 * @param windows a matrix for each image, with a row for each tap, and a column for each result
 */
record MaxPooling(Layout windows) {
  /** Its square lifts the least gap between two floats above the number of any tap. */
  private static final float MAGNIFIER = 1e30f;

  private interface Block {
    /** The working arrays are the taps and then two spare ones. */
    void run(int image, int column, int n, float[] largest, float[][] work);
  }

  Store maxima(Store x, Store result) {
    forBlocks(
        x,
        (image, column, n, largest, work) ->
            result.floats().put(image * windows.columns().count() + column, largest, 0, n));
    return result;
  }

  /** Adds each cotangent to the position of its window's first largest element. */
  Store gradient(Store x, Store cotangent, Store sums) {
    int[] taps = windows.rows().at();
    int[] corners = windows.columns().at();
    forBlocks(
        x,
        (image, column, n, largest, work) -> {
          float[] chosen = work[taps.length];
          Arrays.fill(chosen, 0, n, taps.length);
          for (int tap = 0; tap < taps.length; tap++) {
            chooseFirst(largest, work[tap], tap, chosen, n);
          }
          int start = windows.batch().at()[image];
          for (int i = 0; i < n; i++) {
            int tap = Float.isFinite(largest[i]) ? (int) chosen[i] : find(largest[i], work, i);
            int index = start + corners[column + i] + taps[tap];
            float slope = Bytes.getFloat(cotangent.bytes(), image * corners.length + column + i);
            Bytes.setFloat(sums.bytes(), index, Bytes.getFloat(sums.bytes(), index) + slope);
          }
        });
    return sums;
  }

  /** Windows may overlap, so an image stays on one thread. */
  private void forBlocks(Store x, Block block) {
    int taps = windows.rows().count();
    int columns = windows.columns().count();
    Parallel.forRanges(
        windows.batch().count(),
        2L * columns * taps,
        (from, to) -> {
          float[][] work = Scratch.get().arrays(taps + 2, Scratch.LENGTH);
          float[] largest = work[taps + 1];
          for (int image = from; image < to; image++) {
            for (int column = 0; column < columns; column += Scratch.LENGTH) {
              int n = Math.min(Scratch.LENGTH, columns - column);
              windows.read(x, image, 0, taps, column, n, work, 0);
              System.arraycopy(work[0], 0, largest, 0, n);
              for (int tap = 1; tap < taps; tap++) {
                FloatLoops.BEST.combine(OpCode.MAXIMUM, largest, work[tap], n);
              }
              block.run(image, column, n, largest, work);
            }
          }
        });
  }

  /** By arithmetic, since the JIT vectorises no comparison. It needs a finite maximum. */
  private static void chooseFirst(float[] largest, float[] x, float tap, float[] chosen, int n) {
    for (int i = 0; i < n; i++) {
      chosen[i] = Math.min(chosen[i], (largest[i] - x[i]) * MAGNIFIER * MAGNIFIER + tap);
    }
  }

  private static int find(float notFinite, float[][] taps, int column) {
    int tap = 0;
    while (Float.compare(taps[tap][column], notFinite) != 0) {
      tap++;
    }
    return tap;
  }
}
