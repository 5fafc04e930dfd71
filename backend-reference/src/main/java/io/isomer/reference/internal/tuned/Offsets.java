package io.isomer.reference.internal.tuned;

import java.util.Arrays;

/**
 * Where each position along one side of a matrix lies in a tensor.
 *
 * @param at the offsets, in elements
 * @param run how many in a row count up by one, from each multiple of that number
 */
@SuppressWarnings("ArrayRecordComponent")
public record Offsets(int[] at, int run) {
  /** All positions of some axes, in row-major order. */
  static Offsets of(long[] dims, long[] strides) {
    int count = 1;
    for (long dim : dims) {
      count *= (int) dim;
    }
    int[] at = new int[count];
    int filled = 1;
    int run = 1;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      run *= run == filled && strides[axis] == filled ? (int) dims[axis] : 1;
      int stride = (int) strides[axis];
      int end = filled * (int) dims[axis];
      for (int i = filled; i < end; i++) {
        at[i] = at[i - filled] + stride;
      }
      filled = end;
    }
    return new Offsets(at, run);
  }

  static Offsets of(long count, long stride) {
    return of(new long[] {count}, new long[] {stride});
  }

  /** Where a single matrix starts. */
  static Offsets at(long start) {
    return new Offsets(new int[] {(int) start}, 1);
  }

  public int count() {
    return at.length;
  }

  /** Whether they all count up by one from 0. */
  public boolean dense() {
    return run == at.length && at[0] == 0;
  }

  /** Some of them. */
  Offsets part(int first, int count) {
    return new Offsets(Arrays.copyOfRange(at, first, first + count), 1);
  }
}
