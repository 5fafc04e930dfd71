package io.isomer.reference.internal.tuned;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Where each position along one side of a matrix lies in a tensor.
 *
 * @param at the offsets, in elements
 * @param run how many in a row count up by one, from each multiple of that number
 */
@SuppressWarnings("ArrayRecordComponent")
public record Offsets(int[] at, int run) {
  /** The products of a model have few sizes, so its programs share the offsets made last. */
  private static final AtomicReferenceArray<@Nullable Recent> RECENT =
      new AtomicReferenceArray<>(251);

  private record Recent(long[] dims, long[] strides, WeakReference<Offsets> offsets) {}

  /** All positions of some axes, in row-major order. */
  static Offsets of(long[] dims, long[] strides) {
    int slot =
        Math.floorMod(31 * Arrays.hashCode(dims) + Arrays.hashCode(strides), RECENT.length());
    Recent recent = RECENT.get(slot);
    Offsets offsets =
        recent != null && Arrays.equals(recent.dims, dims) && Arrays.equals(recent.strides, strides)
            ? recent.offsets.get()
            : null;
    if (offsets == null) {
      offsets = computed(dims, strides);
      RECENT.set(slot, new Recent(dims.clone(), strides.clone(), new WeakReference<>(offsets)));
    }
    return offsets;
  }

  private static Offsets computed(long[] dims, long[] strides) {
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
