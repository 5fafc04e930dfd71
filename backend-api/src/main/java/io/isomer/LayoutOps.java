package io.isomer;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Operations that move elements. Part of {@link Backend}.
 *
 * <p>They take every dtype and keep every bit. A negative axis or index counts from the end; one
 * out of range is refused.
 */
public interface LayoutOps {
  /** Reverses the order of the axes. */
  Tensor transpose(Tensor x);

  /** Permutes the axes: axis i of the result is {@code axes[i]} of {@code x}. */
  Tensor transpose(Tensor x, int... axes);

  /** Inserts axes of length 1 at these positions of the result, sharing storage. */
  Tensor expandDims(Tensor x, int... axis);

  /** Drops every axis of length 1, sharing storage. */
  Tensor squeeze(Tensor x);

  /** Drops these axes, each of which must have length 1, sharing storage. */
  Tensor squeeze(Tensor x, int... axis);

  /** Repeats {@code x} to a shape that it broadcasts to. */
  Tensor broadcastTo(Tensor x, long... shape);

  /** {@link #broadcastTo(Tensor, long...)} with a {@link Shape}. */
  Tensor broadcastTo(Tensor x, Shape shape);

  /** Joins tensors along the first axis. */
  default Tensor concatenate(List<Tensor> xs) {
    return concatenate(xs, 0);
  }

  /** Joins tensors along an axis, in their promoted dtype. */
  Tensor concatenate(List<Tensor> xs, int axis);

  /** Joins tensors of one shape along a new first axis. */
  default Tensor stack(List<Tensor> x) {
    return stack(x, 0);
  }

  /** Joins tensors of one shape along a new axis, in their promoted dtype. */
  Tensor stack(List<Tensor> x, int axis);

  /** Cuts the first axis into equal parts. */
  default List<Tensor> split(Tensor x, int sections) {
    return split(x, sections, 0);
  }

  /** Cuts an axis into equal parts, at most 2<sup>20</sup>; its length must divide. */
  List<Tensor> split(Tensor x, int sections, int axis);

  /** Cuts the first axis before each index. */
  default List<Tensor> split(Tensor x, long[] indices) {
    return split(x, indices, 0);
  }

  /** Cuts an axis before each index. As in NumPy, an index past the end gives an empty part. */
  List<Tensor> split(Tensor x, long[] indices, int axis);

  /** Repeats the whole tensor along each axis; the shorter of shape and repeats is led by ones. */
  Tensor tile(Tensor x, long... repeats);

  /** Reverses the elements along every axis. */
  Tensor flip(Tensor x);

  /** Reverses the elements along these axes. */
  Tensor flip(Tensor x, int... axis);

  /** Pads with zeros. */
  default Tensor pad(Tensor x, long[][] padWidth) {
    return pad(x, padWidth, PadMode.CONSTANT, null);
  }

  /** Pads in the given mode. */
  default Tensor pad(Tensor x, long[][] padWidth, PadMode mode) {
    return pad(x, padWidth, mode, null);
  }

  /**
   * Pads both ends of each axis.
   *
   * @param padWidth a (before, after) pair for each axis, or one pair for all
   * @param constantValues a literal or scalar tensor for {@link PadMode#CONSTANT}; null is zero
   */
  Tensor pad(Tensor x, long[][] padWidth, PadMode mode, @Nullable Object constantValues);

  /** The block of this shape at these indices. A length of -1 runs to the end of its axis. */
  Tensor slice(Tensor inputs, long[] startIndices, long[] shape);

  /** A copy of {@code inputs} with {@code updates}, cast to its dtype, written at these indices. */
  Tensor sliceUpdate(Tensor inputs, long[] startIndices, Tensor updates);

  /** Picks elements of the flattened tensor. */
  default Tensor take(Tensor x, Tensor indices) {
    return take(x, indices, null);
  }

  /** Picks along an axis (null flattens), which the shape of the indices replaces. */
  Tensor take(Tensor x, Tensor indices, @Nullable Integer axis);

  /** Picks elements of the flattened tensor with indices of rank 1. */
  default Tensor takeAlongAxis(Tensor x, Tensor indices) {
    return takeAlongAxis(x, indices, null);
  }

  /**
   * Picks along an axis (null flattens) with indices of the same rank; the other axes broadcast.
   */
  Tensor takeAlongAxis(Tensor x, Tensor indices, @Nullable Integer axis);

  /** The lower triangle of the last two axes. */
  default Tensor tril(Tensor x) {
    return tril(x, 0);
  }

  /** Zeroes what is above diagonal {@code k} of the last two axes. */
  Tensor tril(Tensor x, long k);

  /** The upper triangle of the last two axes. */
  default Tensor triu(Tensor x) {
    return triu(x, 0);
  }

  /** Zeroes what is below diagonal {@code k} of the last two axes. */
  Tensor triu(Tensor x, long k);
}
