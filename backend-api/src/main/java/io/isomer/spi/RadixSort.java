package io.isomer.spi;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** A stable sort in linear time, for an engine's {@link OpCode#ARGSORT} of long rows. */
public final class RadixSort {
  /** For fewer keys, a sort that compares is as fast. */
  public static final int MIN_LENGTH = 1 << 10;

  private static final int INDEX_BITS = 31;
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 3;

  private RadixSort() {}

  /**
   * Finds the order of some keys. It takes 20 bytes of the heap for each.
   *
   * @param keys gives the key at each index, several times
   * @return the indices, by ascending key
   */
  public static int[] order(int length, IntToLongFunction keys) {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = 0; i < length; i++) {
      long key = keys.applyAsLong(i);
      least = Math.min(least, key);
      most = Math.max(most, key);
    }
    int[] order = new int[length];
    Arrays.setAll(order, i -> i);
    // Each entry is a few digits of a key, above its index.
    long[] entries = new long[length];
    long[] spare = new long[length];
    int bits = Long.SIZE - Long.numberOfLeadingZeros(most - least);
    for (int done = 0; done < bits; done += DIGITS * DIGIT_BITS) {
      for (int i = 0; i < length; i++) {
        entries[i] = ((keys.applyAsLong(order[i]) - least) >>> done << INDEX_BITS) | order[i];
      }
      for (int digit = 0; digit < DIGITS && done + digit * DIGIT_BITS < bits; digit++) {
        long[] sorted = spare;
        distribute(entries, sorted, INDEX_BITS + digit * DIGIT_BITS);
        spare = entries;
        entries = sorted;
      }
      for (int i = 0; i < length; i++) {
        order[i] = (int) (entries[i] & Integer.MAX_VALUE);
      }
    }
    return order;
  }

  private static void distribute(long[] entries, long[] sorted, int shift) {
    int mask = (1 << DIGIT_BITS) - 1;
    int[] starts = new int[mask + 2];
    for (long entry : entries) {
      starts[((int) (entry >>> shift) & mask) + 1]++;
    }
    for (int digit = 1; digit <= mask; digit++) {
      starts[digit] += starts[digit - 1];
    }
    for (long entry : entries) {
      sorted[starts[(int) (entry >>> shift) & mask]++] = entry;
    }
  }
}
