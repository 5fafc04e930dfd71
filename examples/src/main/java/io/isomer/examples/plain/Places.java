package io.isomer.examples.plain;

import io.isomer.spi.TensorType;

/** Maps each row-major index of a shape to a place in another tensor. */
final class Places {
  private final long[] dims;
  private final long[] strides;
  private final long start;

  Places(long[] dims, long[] strides, long start) {
    this.dims = dims;
    this.strides = strides;
    this.start = start;
  }

  /** The places in a tensor of the shape {@code source} that broadcasts to {@code dims}. */
  static Places broadcast(long[] source, long[] dims) {
    long[] strides = new long[dims.length];
    long stride = 1;
    for (int fromEnd = 1; fromEnd <= source.length; fromEnd++) {
      long length = source[source.length - fromEnd];
      strides[dims.length - fromEnd] = length == 1 ? 0 : stride;
      stride *= length;
    }
    return new Places(dims, strides, 0);
  }

  static Places broadcast(Elements source, TensorType result) {
    return broadcast(source.type.dims(), result.dims());
  }

  /** The distance between neighbours on an axis. */
  static long stride(TensorType type, int axis) {
    return type.size(axis + 1, type.rank());
  }

  long of(long index) {
    long place = start;
    long rest = index;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      place += rest % dims[axis] * strides[axis];
      rest /= dims[axis];
    }
    return place;
  }
}
