package io.isomer.reference;

/**
 * Where each position along one side of a matrix lies in a tensor.
 *
 * @param at the offsets, in elements
 * @param dense whether they count up by one from 0
 */
@SuppressWarnings("ArrayRecordComponent")
record Offsets(int[] at, boolean dense) {
  /** All positions of some axes, in row-major order. */
  static Offsets of(long[] dims, long[] strides) {
    int count = 1;
    for (long dim : dims) {
      count *= (int) dim;
    }
    int[] at = new int[count];
    int filled = 1;
    boolean dense = true;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      dense &= dims[axis] == 1 || strides[axis] == filled;
      int stride = (int) strides[axis];
      int end = filled * (int) dims[axis];
      for (int i = filled; i < end; i++) {
        at[i] = at[i - filled] + stride;
      }
      filled = end;
    }
    return new Offsets(at, dense);
  }

  static Offsets of(long count, long stride) {
    return of(new long[] {count}, new long[] {stride});
  }

  int count() {
    return at.length;
  }
}
