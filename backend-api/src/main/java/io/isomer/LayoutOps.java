package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.BlockRules;
import io.isomer.internal.ops.IndexingRules;
import io.isomer.internal.ops.LayoutRules;
import io.isomer.internal.ops.Subscripts;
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
  default Tensor transpose(Tensor x) {
    return Calls.run(this, "transpose", x, LayoutRules::transpose);
  }

  /** Permutes the axes: axis i of the result is {@code axes[i]} of {@code x}. */
  default Tensor transpose(Tensor x, int... axes) {
    return Calls.run(this, "transpose", x, value -> LayoutRules.transpose(value, axes));
  }

  /** Exchanges two axes. */
  default Tensor swapaxes(Tensor x, int axis1, int axis2) {
    return Calls.run(this, "swapaxes", x, value -> LayoutRules.swapaxes(value, axis1, axis2));
  }

  /** Inserts axes of length 1 at these positions of the result, sharing storage. */
  default Tensor expandDims(Tensor x, int... axis) {
    return Calls.run(this, "expand_dims", x, value -> LayoutRules.expandDims(value, axis));
  }

  /** Drops every axis of length 1, sharing storage. */
  default Tensor squeeze(Tensor x) {
    return Calls.run(this, "squeeze", x, LayoutRules::squeeze);
  }

  /** Drops these axes, each of which must have length 1, sharing storage. */
  default Tensor squeeze(Tensor x, int... axis) {
    return Calls.run(this, "squeeze", x, value -> LayoutRules.squeeze(value, axis));
  }

  /** Repeats {@code x} to a shape that it broadcasts to. */
  default Tensor broadcastTo(Tensor x, long... shape) {
    return Calls.run(this, "broadcast_to", x, value -> LayoutRules.broadcastTo(value, shape));
  }

  /** {@link #broadcastTo(Tensor, long...)} with a {@link Shape}. */
  default Tensor broadcastTo(Tensor x, Shape shape) {
    return Calls.run(this, "broadcast_to", x, value -> LayoutRules.broadcastTo(value, shape));
  }

  /** Joins tensors along the first axis. */
  default Tensor concatenate(List<Tensor> xs) {
    return concatenate(xs, 0);
  }

  /** Joins tensors along an axis, in their promoted dtype. */
  default Tensor concatenate(List<Tensor> xs, int axis) {
    return Calls.run(
        this, "concatenate", context -> LayoutRules.concatenate(context.useAll(xs), axis));
  }

  /** Joins tensors of one shape along a new first axis. */
  default Tensor stack(List<Tensor> x) {
    return stack(x, 0);
  }

  /** Joins tensors of one shape along a new axis, in their promoted dtype. */
  default Tensor stack(List<Tensor> x, int axis) {
    return Calls.run(this, "stack", context -> LayoutRules.stack(context.useAll(x), axis));
  }

  /** Cuts the first axis into equal parts. */
  default List<Tensor> split(Tensor x, int sections) {
    return split(x, sections, 0);
  }

  /** Cuts an axis into equal parts, at most 2<sup>20</sup>; its length must divide. */
  default List<Tensor> split(Tensor x, int sections, int axis) {
    return Calls.runForMany(
        this, "split", context -> LayoutRules.split(context.use(x, "x"), sections, axis));
  }

  /** Cuts the first axis before each index. */
  default List<Tensor> split(Tensor x, long[] indices) {
    return split(x, indices, 0);
  }

  /** Cuts an axis before each index. As in NumPy, an index past the end gives an empty part. */
  default List<Tensor> split(Tensor x, long[] indices, int axis) {
    return Calls.runForMany(
        this, "split", context -> LayoutRules.split(context.use(x, "x"), indices, axis));
  }

  /** Repeats the whole tensor along each axis; the shorter of shape and repeats is led by ones. */
  default Tensor tile(Tensor x, long... repeats) {
    return Calls.run(this, "tile", x, value -> LayoutRules.tile(value, repeats));
  }

  /** Reverses the elements along every axis. */
  default Tensor flip(Tensor x) {
    return Calls.run(this, "flip", x, LayoutRules::flip);
  }

  /** Reverses the elements along these axes. */
  default Tensor flip(Tensor x, int... axis) {
    return Calls.run(this, "flip", x, value -> LayoutRules.flip(value, axis));
  }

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
  default Tensor pad(Tensor x, long[][] padWidth, PadMode mode, @Nullable Object constantValues) {
    return Calls.run(
        this, "pad", x, value -> LayoutRules.pad(value, padWidth, mode, constantValues));
  }

  /** The block of this shape at these indices. A length of -1 runs to the end of its axis. */
  default Tensor slice(Tensor inputs, long[] startIndices, long[] shape) {
    return Calls.run(this, "slice", inputs, value -> BlockRules.slice(value, startIndices, shape));
  }

  /** A copy of {@code inputs} with {@code updates}, cast to its dtype, written at these indices. */
  default Tensor sliceUpdate(Tensor inputs, long[] startIndices, Tensor updates) {
    return Calls.run(
        this,
        "slice_update",
        context ->
            BlockRules.sliceUpdate(
                context.use(inputs, "x"), startIndices, context.use(updates, "updates")));
  }

  /**
   * {@link #slice(Tensor, long[], long[])} with the starts in an integer vector, which it reads.
   */
  default Tensor slice(Tensor inputs, Tensor startIndices, long[] shape) {
    return Calls.run(
        this,
        "slice",
        inputs,
        x -> BlockRules.slice(x, x.context().use(startIndices, "start_indices"), shape));
  }

  /**
   * {@link #slice(Tensor, long[], long[])} with each start a scalar tensor or a {@link Literal}.
   */
  default Tensor slice(Tensor inputs, List<? extends Operand> startIndices, long[] shape) {
    return Calls.run(
        this,
        "slice",
        inputs,
        x -> BlockRules.slice(x, BlockRules.starts(x.context(), startIndices), shape));
  }

  /**
   * {@link #sliceUpdate(Tensor, long[], Tensor)} with each start a scalar tensor or a {@link
   * Literal}.
   */
  default Tensor sliceUpdate(Tensor inputs, List<? extends Operand> startIndices, Tensor updates) {
    return Calls.run(
        this,
        "slice_update",
        inputs,
        x ->
            BlockRules.sliceUpdate(
                x,
                BlockRules.starts(x.context(), startIndices),
                x.context().use(updates, "updates")));
  }

  /**
   * {@link #sliceUpdate(Tensor, long[], Tensor)} with the starts in an integer vector, which it
   * reads.
   */
  default Tensor sliceUpdate(Tensor inputs, Tensor startIndices, Tensor updates) {
    return Calls.run(
        this,
        "slice_update",
        inputs,
        x ->
            BlockRules.sliceUpdate(
                x,
                x.context().use(startIndices, "start_indices"),
                x.context().use(updates, "updates")));
  }

  /**
   * NumPy's indexing, {@code x[key]}. Axes that the key does not reach stay whole. Each part of the
   * key is:
   *
   * <ul>
   *   <li>an integer, which picks one place and drops the axis;
   *   <li>a {@link Span};
   *   <li>a string in Python's notation, of one part or several: {@code "1:"}, {@code "::-1"},
   *       {@code "..., None, -1"};
   *   <li>a tensor: integers, whose shape replaces the axis, or a bool mask of one or more axes,
   *       which is read. Several tensors broadcast together.
   * </ul>
   */
  default Tensor getItem(Tensor x, Object... key) {
    return Calls.run(this, "get_item", x, value -> Subscripts.getItem(value, key));
  }

  /**
   * A copy of x after NumPy's {@code x[key] = value}, with a key as for {@link #getItem}. The value
   * is cast to x's dtype, and broadcast. Of two values for one place, the later stays.
   */
  default Tensor setItem(Tensor x, Tensor value, Object... key) {
    return Calls.run(
        this,
        "set_item",
        x,
        whole -> Subscripts.setItem(whole, whole.context().use(value, "the value"), key));
  }

  /** Picks elements of the flattened tensor. */
  default Tensor take(Tensor x, Tensor indices) {
    return take(x, indices, null);
  }

  /** Picks along an axis (null flattens), which the shape of the indices replaces. */
  default Tensor take(Tensor x, Tensor indices, @Nullable Integer axis) {
    return Calls.run(
        this,
        "take",
        context -> IndexingRules.take(context.use(x, "x"), context.use(indices, "indices"), axis));
  }

  /** Picks elements of the flattened tensor with indices of rank 1. */
  default Tensor takeAlongAxis(Tensor x, Tensor indices) {
    return takeAlongAxis(x, indices, null);
  }

  /**
   * Picks along an axis (null flattens) with indices of the same rank; the other axes broadcast.
   */
  default Tensor takeAlongAxis(Tensor x, Tensor indices, @Nullable Integer axis) {
    return Calls.run(
        this,
        "take_along_axis",
        context ->
            IndexingRules.takeAlongAxis(
                context.use(x, "x"), context.use(indices, "indices"), axis));
  }

  /** The lower triangle of the last two axes. */
  default Tensor tril(Tensor x) {
    return tril(x, 0);
  }

  /** Zeroes what is above diagonal {@code k} of the last two axes. */
  default Tensor tril(Tensor x, long k) {
    return Calls.run(this, "tril", x, value -> LayoutRules.tril(value, k));
  }

  /** The upper triangle of the last two axes. */
  default Tensor triu(Tensor x) {
    return triu(x, 0);
  }

  /** Zeroes what is below diagonal {@code k} of the last two axes. */
  default Tensor triu(Tensor x, long k) {
    return Calls.run(this, "triu", x, value -> LayoutRules.triu(value, k));
  }
}
