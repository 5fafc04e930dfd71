package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ArrangingRules;
import io.isomer.internal.ops.JoiningRules;
import io.isomer.internal.ops.Rearrangement;
import io.isomer.internal.runtime.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * More ways to rearrange tensors, beside {@link LayoutOps}. Part of {@link Backend}.
 *
 * <p>They take every dtype, and keep every bit.
 */
public interface ArrangingOps {
  /** Another handle on the same storage, which never changes. */
  default Tensor copy(Tensor x) {
    return Calls.run(this, "copy", x, Value::aliased);
  }

  /** The elements as a vector, in the same storage. */
  default Tensor ravel(Tensor x) {
    return Calls.run(this, "ravel", x, Value::flatten);
  }

  /** Reverses axis 1. */
  default Tensor fliplr(Tensor x) {
    return Calls.run(this, "fliplr", x, ArrangingRules::fliplr);
  }

  /** Reverses axis 0. */
  default Tensor flipud(Tensor x) {
    return Calls.run(this, "flipud", x, ArrangingRules::flipud);
  }

  /** {@link #moveaxis(Tensor, int[], int[])} for one axis. */
  default Tensor moveaxis(Tensor x, int source, int destination) {
    return moveaxis(x, new int[] {source}, new int[] {destination});
  }

  /** Moves some axes to new places. The others keep their order. */
  default Tensor moveaxis(Tensor x, int[] source, int[] destination) {
    return Calls.run(
        this, "moveaxis", x, value -> ArrangingRules.moveaxis(value, source, destination));
  }

  /** {@link #roll(Tensor, long[], int[])} along one axis. */
  default Tensor roll(Tensor x, long shift, int axis) {
    return roll(x, new long[] {shift}, new int[] {axis});
  }

  /** {@link #roll(Tensor, long[], int[])} with no {@code axis}. */
  default Tensor roll(Tensor x, long[] shift) {
    return roll(x, shift, null);
  }

  /**
   * Shifts along each axis, or the flattened tensor. What leaves at the end comes back at the
   * start.
   */
  default Tensor roll(Tensor x, long[] shift, int @Nullable [] axis) {
    return Calls.run(this, "roll", x, value -> ArrangingRules.roll(value, shift, axis));
  }

  /** {@link #rot90(Tensor, int, int[])} with {@code k} 1 and {@code axes} (0, 1). */
  default Tensor rot90(Tensor array) {
    return rot90(array, 1, new int[] {0, 1});
  }

  /** Turns by k right angles, from the first of two axes towards the second. */
  default Tensor rot90(Tensor array, int k, int[] axes) {
    return Calls.run(
        this, "rot90", context -> ArrangingRules.rot90(context.use(array, "array"), k, axes));
  }

  /** {@link #repeat(Tensor, long, Integer)} with no {@code axis}. */
  default Tensor repeat(Tensor x, long repeats) {
    return repeat(x, repeats, null);
  }

  /** Repeats each place of an axis, or each element of the flattened tensor. */
  default Tensor repeat(Tensor x, long repeats, @Nullable Integer axis) {
    return Calls.run(this, "repeat", x, value -> ArrangingRules.repeat(value, repeats, axis));
  }

  /**
   * The same with a count for each place. Under {@code compile} the counts must be captured, not
   * traced.
   */
  default Tensor repeat(Tensor x, Tensor repeats, @Nullable Integer axis) {
    return Calls.run(
        this,
        "repeat",
        context ->
            ArrangingRules.repeat(context.use(x, "x"), context.use(repeats, "repeats"), axis));
  }

  /** {@link #diagonal(Tensor, long, int, int)} with Keras's defaults for the rest. */
  default Tensor diagonal(Tensor x) {
    return diagonal(x, 0, 0, 1);
  }

  /** A diagonal of two axes, as a new last axis. A positive offset is above the main one. */
  default Tensor diagonal(Tensor x, long offset, int axis1, int axis2) {
    return Calls.run(
        this, "diagonal", x, value -> ArrangingRules.diagonal(value, offset, axis1, axis2));
  }

  /** {@link #diag(Tensor, long)} with {@code k} 0. */
  default Tensor diag(Tensor x) {
    return diag(x, 0);
  }

  /** Diagonal k of a matrix, or the matrix that has a vector there and zeros elsewhere. */
  default Tensor diag(Tensor x, long k) {
    return Calls.run(this, "diag", x, value -> ArrangingRules.diag(value, k));
  }

  /** {@link #diagflat(Tensor, long)} with {@code k} 0. */
  default Tensor diagflat(Tensor x) {
    return diagflat(x, 0);
  }

  /** The matrix that has the elements of x on diagonal k. */
  default Tensor diagflat(Tensor x, long k) {
    return Calls.run(this, "diagflat", x, value -> ArrangingRules.diagflat(value, k));
  }

  /** The whole windows of the last axis, as two axes. */
  default Tensor extractSequences(Tensor x, long sequenceLength, long sequenceStride) {
    return Calls.run(
        this,
        "extract_sequences",
        x,
        value -> ArrangingRules.extractSequences(value, sequenceLength, sequenceStride));
  }

  /** {@link #spaceToDepth(Tensor, int, DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor spaceToDepth(Tensor x, int blockSize) {
    return spaceToDepth(x, blockSize, DataFormat.CHANNELS_LAST);
  }

  /** Moves each square block of a batch of images into the channels. */
  default Tensor spaceToDepth(Tensor x, int blockSize, DataFormat dataFormat) {
    return Calls.run(
        this,
        "space_to_depth",
        x,
        value -> ArrangingRules.spaceToDepth(value, blockSize, dataFormat));
  }

  /** {@link #depthToSpace(Tensor, int, DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor depthToSpace(Tensor x, int blockSize) {
    return depthToSpace(x, blockSize, DataFormat.CHANNELS_LAST);
  }

  /** The inverse of {@link #spaceToDepth(Tensor, int, DataFormat)}. */
  default Tensor depthToSpace(Tensor x, int blockSize, DataFormat dataFormat) {
    return Calls.run(
        this,
        "depth_to_space",
        x,
        value -> ArrangingRules.depthToSpace(value, blockSize, dataFormat));
  }

  /** {@link #rearrange(Tensor, String, Map)} for a pattern that needs no lengths. */
  default Tensor rearrange(Tensor tensor, String pattern) {
    return rearrange(tensor, pattern, Map.of());
  }

  /**
   * Splits, orders and merges axes by a pattern of einops, such as {@code "b (h d) ... -> b h (d
   * ...)"}.
   *
   * @param axesLengths the lengths of all but one name in each group that is split
   */
  default Tensor rearrange(
      Tensor tensor, String pattern, Map<String, ? extends Number> axesLengths) {
    return Calls.run(
        this,
        "rearrange",
        context -> Rearrangement.rearrange(context.use(tensor, "tensor"), pattern, axesLengths));
  }

  /** {@link #append(Tensor, Tensor, Integer)} with no {@code axis}. */
  default Tensor append(Tensor x1, Tensor x2) {
    return append(x1, x2, null);
  }

  /** Concatenates two tensors along an axis, or else flattened. */
  default Tensor append(Tensor x1, Tensor x2, @Nullable Integer axis) {
    return Calls.run(
        this,
        "append",
        context -> JoiningRules.append(context.use(x1, "x1"), context.use(x2, "x2"), axis));
  }

  /** Concatenates along axis 1, or vectors along their only one. */
  default Tensor hstack(List<Tensor> xs) {
    return Calls.run(this, "hstack", context -> JoiningRules.hstack(context.useAll(xs)));
  }

  /** Concatenates along axis 0. A vector counts as a row. */
  default Tensor vstack(List<Tensor> xs) {
    return Calls.run(this, "vstack", context -> JoiningRules.vstack(context.useAll(xs)));
  }

  /** Concatenates along axis 2. A matrix counts as one layer, and a vector as one row of it. */
  default Tensor dstack(List<Tensor> xs) {
    return Calls.run(this, "dstack", context -> JoiningRules.dstack(context.useAll(xs)));
  }

  /** {@link #unstack(Tensor, int)} with {@code axis} 0. */
  default List<Tensor> unstack(Tensor x) {
    return unstack(x, 0);
  }

  /** The slices along an axis, without that axis. */
  default List<Tensor> unstack(Tensor x, int axis) {
    return Calls.runForMany(
        this, "unstack", context -> JoiningRules.unstack(context.use(x, "x"), axis));
  }

  /** {@link #arraySplit(Tensor, int, int)} with {@code axis} 0. */
  default List<Tensor> arraySplit(Tensor x, int sections) {
    return arraySplit(x, sections, 0);
  }

  /** As {@code split}, but the sections need not be equal: the first are then longer by one. */
  default List<Tensor> arraySplit(Tensor x, int sections, int axis) {
    return Calls.runForMany(
        this,
        "array_split",
        context -> JoiningRules.arraySplit(context.use(x, "x"), sections, axis));
  }

  /** Equal sections along axis 1, or of a vector. */
  default List<Tensor> hsplit(Tensor x, int sections) {
    return Calls.runForMany(
        this, "hsplit", context -> JoiningRules.split(context.use(x, "x"), sections, 1));
  }

  /** {@link #hsplit(Tensor, int)}, cut before each of these indices. */
  default List<Tensor> hsplit(Tensor x, long[] indices) {
    return Calls.runForMany(
        this, "hsplit", context -> JoiningRules.split(context.use(x, "x"), indices, 1));
  }

  /** Equal sections along axis 0, of a tensor of rank 2 or more. */
  default List<Tensor> vsplit(Tensor x, int sections) {
    return Calls.runForMany(
        this, "vsplit", context -> JoiningRules.split(context.use(x, "x"), sections, 0));
  }

  /** {@link #vsplit(Tensor, int)}, cut before each of these indices. */
  default List<Tensor> vsplit(Tensor x, long[] indices) {
    return Calls.runForMany(
        this, "vsplit", context -> JoiningRules.split(context.use(x, "x"), indices, 0));
  }

  /** Equal sections along axis 2. */
  default List<Tensor> dsplit(Tensor x, int sections) {
    return Calls.runForMany(
        this, "dsplit", context -> JoiningRules.split(context.use(x, "x"), sections, 2));
  }

  /** {@link #dsplit(Tensor, int)}, cut before each of these indices. */
  default List<Tensor> dsplit(Tensor x, long[] indices) {
    return Calls.runForMany(
        this, "dsplit", context -> JoiningRules.split(context.use(x, "x"), indices, 2));
  }

  /** {@link #meshgrid(List, GridOrder)} with {@code indexing} XY. */
  default List<Tensor> meshgrid(List<Tensor> x) {
    return meshgrid(x, GridOrder.XY);
  }

  /** Each vector, repeated along the axes of all the others. */
  default List<Tensor> meshgrid(List<Tensor> x, GridOrder indexing) {
    return Calls.runForMany(
        this, "meshgrid", context -> JoiningRules.meshgrid(context.useAll(x), indexing));
  }
}
