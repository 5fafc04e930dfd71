package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Parallel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * The working arrays of one thread. Their user must not wait for other tasks, which the thread
 * might run meanwhile.
 */
final class Scratch {
  /**
   * Whole vectors, and just under 4 KiB, so that arrays made in a row do not share the same few
   * sets of the cache.
   */
  static final int LENGTH = 1008;

  private static final ThreadLocal<Scratch> OWN = Parallel.perThread(Scratch::new);

  private final ByteBuffer bits =
      ByteBuffer.allocate(Float.BYTES * Fusion.LONGEST_ROW).order(ByteOrder.nativeOrder());
  final FloatBuffer bitsAsFloats = bits.asFloatBuffer();
  final IntBuffer bitsAsInts = bits.asIntBuffer();
  final int[] ints = new int[Fusion.LONGEST_ROW];
  private float[][] usual = {};
  private float[][] longest = {};

  static Scratch get() {
    return OWN.get();
  }

  /** At least so many arrays, each at least so long. */
  float[][] arrays(int count, int length) {
    if (length <= LENGTH) {
      usual = grown(usual, count, LENGTH);
      return usual;
    }
    longest = grown(longest, count, Fusion.LONGEST_ROW);
    return longest;
  }

  private static float[][] grown(float[][] arrays, int count, int length) {
    if (arrays.length >= count) {
      return arrays;
    }
    float[][] more = Arrays.copyOf(arrays, count);
    for (int i = arrays.length; i < count; i++) {
      more[i] = new float[length];
    }
    return more;
  }
}
