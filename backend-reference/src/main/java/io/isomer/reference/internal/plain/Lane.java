package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.spi.OpCode;

/**
 * A short run of elements, widened to one of two compute types: long for bools and integers, double
 * for floats. Kernels load a lane, work on it while it is in the cache, and store it, which is the
 * only rounding. So one loop serves every dtype.
 */
abstract sealed class Lane permits IntegerLane, FloatLane {
  static final int LENGTH = 512;

  final DType dtype;

  /** The number of elements now held. */
  int count;

  Lane(DType dtype) {
    this.dtype = dtype;
  }

  static Lane of(DType dtype, int capacity) {
    return dtype.isFloat() ? new FloatLane(dtype, capacity) : new IntegerLane(dtype, capacity);
  }

  abstract void load(byte[] bytes, int index, int length);

  /** Writes the elements as any real dtype, by the rules of cast. */
  abstract void store(DType target, byte[] bytes, int index);

  abstract void apply(OpCode unary);

  /** Combines each element with that of another lane of this dtype. A comparison leaves 0 or 1. */
  abstract void apply(OpCode binary, Lane other);

  /** Reduces the elements by SUM, PROD, MAX or MIN, into an element of a lane, perhaps this one. */
  abstract void fold(OpCode reduction, Lane target, int position);

  /**
   * Turns the elements into their cumulative sum, which goes on from the last call if {@code
   * resume}.
   */
  abstract void accumulate(boolean resume);

  /** Adds another lane, times one element of a third. */
  abstract void addScaled(Lane other, Lane factors, int position);

  /**
   * A number that sorts as the element does. Zeros are equal, and NaN is {@link Long#MAX_VALUE}.
   */
  abstract long sortKey(int position);

  static IllegalStateException unknown(Object what) {
    return new IllegalStateException("the reference has no kernel for " + what);
  }
}
