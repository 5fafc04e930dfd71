package io.isomer;

import org.tensorflow.ndarray.Shape;

/**
 * A mutable tensor, such as a weight or the state of an optimizer. Create one with {@link
 * GradientOps#variable}.
 *
 * <pre>{@code
 * try (Variable w = k.variable(k.zeros(3))) {
 *   w.assignSub(gradient.times(0.1));
 * }
 * }</pre>
 *
 * <p>It belongs to no scope, keeps its dtype, shape and device, and frees its old value when it
 * gets a new one. Thread-safe. Do not implement this interface, since later versions may add
 * methods.
 */
public non-sealed interface Variable extends Watchable, AutoCloseable {
  /** Returns the type of the elements. */
  DType dtype();

  /** Returns the dimensions. */
  Shape shape();

  /**
   * Reads the current value, without a copy.
   *
   * @return a tensor that joins the current scope, and that later assignments do not change
   * @throws IllegalStateException if the variable is closed
   */
  Tensor value();

  /**
   * Replaces the value, without a copy. No gradient flows through an assignment.
   *
   * @param value a tensor of the same dtype, shape and device
   * @throws IllegalArgumentException if any of those differs
   * @throws IllegalStateException if the variable is closed
   */
  void assign(Tensor value);

  /**
   * Adds to the value atomically.
   *
   * @param delta a tensor of the same dtype and device, which broadcasts to the shape
   * @throws IllegalArgumentException if it does not
   * @throws IllegalStateException if the variable is closed
   */
  void assignAdd(Tensor delta);

  /**
   * Subtracts from the value atomically.
   *
   * @param delta a tensor of the same dtype and device, which broadcasts to the shape
   * @throws IllegalArgumentException if it does not
   * @throws IllegalStateException if the variable is closed
   */
  void assignSub(Tensor delta);

  /**
   * Replaces a block, like {@link IndexingOps#sliceUpdate(Tensor, Tensor, Tensor)}. While no tensor
   * that was read from the variable is open, the built-in backends write in place.
   *
   * @param startIndices an integer vector with the start of the block on each axis
   * @param updates the block, of the same dtype and rank as the variable
   * @throws IllegalArgumentException if the dtype differs, or the block is out of range
   * @throws IllegalStateException if the variable is closed
   */
  void assignSlice(Tensor startIndices, Tensor updates);

  /**
   * Replaces the elements that a key selects, like {@link IndexingOps#setItem}. A key of integers
   * and contiguous spans is written in place, as by {@link #assignSlice}.
   *
   * @param value the new elements, which broadcast to the selection
   * @param key the indices, as for {@link Tensor#get}
   * @throws IllegalArgumentException if the key is out of range, or the value does not fit the
   *     selection
   * @throws IllegalStateException if the variable is closed
   */
  void assignItem(Tensor value, Object... key);

  /** Frees the value. Closing twice is harmless. */
  @Override
  void close();
}
