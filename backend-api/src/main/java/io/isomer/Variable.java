package io.isomer;

import org.tensorflow.ndarray.Shape;

/**
 * A tensor that can be replaced, such as a weight or a moment of an optimiser. It belongs to no
 * scope, keeps its dtype, shape and device, and frees its old value when it gets a new one.
 * Thread-safe. Do not implement this interface: it grows.
 */
public non-sealed interface Variable extends Watchable, AutoCloseable {
  /** The type of the elements. */
  DType dtype();

  /** The dimensions. */
  Shape shape();

  /**
   * A handle on the present value, without a copy. It joins the current scope, and later
   * assignments do not change it.
   */
  Tensor value();

  /**
   * Takes a value of the same dtype, shape and device, without a copy. No gradient flows through an
   * assignment.
   */
  void assign(Tensor value);

  /** Adds a tensor of the same dtype that broadcasts to the shape, in one atomic step. */
  void assignAdd(Tensor delta);

  /** Subtracts a tensor of the same dtype that broadcasts to the shape, in one atomic step. */
  void assignSub(Tensor delta);

  /**
   * Replaces a block, as {@link IndexingOps#sliceUpdate(Tensor, Tensor, Tensor)} would, by updates
   * of the same dtype. While no tensor that was read from the variable is open, the built-in
   * backends write in place.
   */
  void assignSlice(Tensor startIndices, Tensor updates);

  /**
   * Replaces what a key names, as {@link IndexingOps#setItem} would. A key of integers and whole
   * stretches is written in place, as by {@link #assignSlice}.
   */
  void assignItem(Tensor value, Object... key);

  /** Gives up the value. Closing twice is harmless. */
  @Override
  void close();
}
