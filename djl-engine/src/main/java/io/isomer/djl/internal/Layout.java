package io.isomer.djl.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The strides that a view has on PyTorch, which decide what it may be reshaped to and written. */
final class Layout {
  final long[] dims;
  final long[] strides;

  Layout(long[] dims, long[] strides) {
    this.dims = dims;
    this.strides = strides;
  }

  static Layout contiguous(long[] dims) {
    long[] strides = new long[dims.length];
    long stride = 1;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= Math.max(1, dims[axis]);
    }
    return new Layout(dims, strides);
  }

  /** Whether several of its elements are one in memory. */
  boolean repeats() {
    boolean repeats = false;
    for (int axis = 0; axis < dims.length; axis++) {
      repeats |= dims[axis] > 1 && strides[axis] == 0;
    }
    return repeats && !isEmpty();
  }

  /** Null if a new axis would span old ones that are not evenly spaced, which takes a copy. */
  @Nullable Layout reshaped(long[] to) {
    if (isEmpty()) {
      return contiguous(to);
    }
    long[] result = new long[to.length];
    int next = dims.length - 1;
    // What is left of the old axes that have been opened so far: so many elements, so far apart.
    long left = 1;
    long stride = 1;
    for (int axis = to.length - 1; axis >= 0; axis--) {
      for (; left % to[axis] != 0; left *= dims[next--]) {
        if (left == 1) {
          stride = strides[next];
        } else if (dims[next] > 1 && strides[next] != stride * left) {
          return null;
        }
      }
      result[axis] = stride;
      stride *= to[axis];
      left /= to[axis];
    }
    return new Layout(to, result);
  }

  private boolean isEmpty() {
    return Arrays.stream(dims).anyMatch(length -> length == 0);
  }
}
