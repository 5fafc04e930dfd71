package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.Shape;
import io.isomer.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The changes of shape that give views. */
interface Shaping extends Computing {
  @Override
  default NDArray reshape(Shape shape) {
    return reshaped(shape.getShape().clone());
  }

  @Override
  default NDArray flatten() {
    return reshaped(size());
  }

  @Override
  default NDArray flatten(int startDim, int endDim) {
    if (isScalar()) {
      return flatten();
    }
    Shape shape = getShape();
    int start = Types.axis(startDim, shape.dimension());
    int end = Types.axis(endDim, shape.dimension()) + 1;
    if (start >= end) {
      throw new IllegalArgumentException("flatten: axis " + startDim + " comes after " + endDim);
    }
    return reshape(
        shape.slice(0, start).add(shape.slice(start, end).size()).addAll(shape.slice(end)));
  }

  @Override
  default NDArray expandDims(int axis) {
    return through(new Lens.Reshape((k, x) -> k.expandDims(x, axis)));
  }

  @Override
  default NDArray squeeze(int axis) {
    // PyTorch lets a single axis of another length be.
    return isScalar() || size(Types.axis(axis, getShape().dimension())) != 1
        ? reshape(getShape())
        : squeeze(new int[] {axis});
  }

  @Override
  default NDArray squeeze(int[] axes) {
    int[] given = isScalar() && Arrays.equals(axes, new int[1]) ? new int[0] : axes.clone();
    return through(new Lens.Reshape((k, x) -> given.length == 0 ? x : k.squeeze(x, given)));
  }

  @Override
  default NDArray transpose() {
    int rank = getShape().dimension();
    return transpose(IntStream.range(0, rank).map(axis -> rank - 1 - axis).toArray());
  }

  @Override
  default NDArray transpose(int... axes) {
    int rank = getShape().dimension();
    return through(
        new Lens.Permute(Arrays.stream(axes).mapToObj(axis -> Types.axis(axis, rank)).toList()));
  }

  @Override
  default NDArray swapAxes(int axis1, int axis2) {
    int rank = getShape().dimension();
    return Computing.super.swapAxes(Types.axis(axis1, rank), Types.axis(axis2, rank));
  }

  @Override
  default NDArray broadcast(Shape shape) {
    return through(new Lens.Broadcast(Types.shape(shape)));
  }

  @Override
  default NDArray diagonal() {
    return diagonal(0);
  }

  @Override
  default NDArray diagonal(int offset) {
    return diagonal(offset, 0, 1);
  }

  @Override
  default NDArray diagonal(int offset, int axis1, int axis2) {
    int rank = getShape().dimension();
    return through(new Lens.Diagonal(offset, Types.axis(axis1, rank), Types.axis(axis2, rank)));
  }

  @Override
  default NDList split(long sections, int axis) {
    long length = size(Types.axis(axis, getShape().dimension()));
    if (sections < 1 || sections > Math.max(1, length)) {
      throw new IllegalArgumentException(
          "split: " + length + " places make no " + sections + " sections");
    }
    // As on PyTorch, a remainder makes further sections.
    long step = Math.max(1, length / sections);
    return split(LongStream.iterate(step, at -> at < length, at -> at + step).toArray(), axis);
  }

  @Override
  default NDList split(long[] indices, int axis) {
    int along = Types.axis(axis, getShape().dimension());
    for (int i = 0; i < indices.length; i++) {
      if (indices[i] < (i == 0 ? 0 : indices[i - 1]) || indices[i] > size(along)) {
        throw new IllegalArgumentException(
            "split: the indices "
                + Arrays.toString(indices)
                + " must ascend from 0 to "
                + size(along));
      }
    }
    NDList parts = new NDList();
    for (int i = 0; i <= indices.length; i++) {
      List<Object> key = new ArrayList<>(Collections.nCopies(along, Span.all()));
      key.add(Span.of(i == 0 ? 0 : indices[i - 1], i == indices.length ? size(along) : indices[i]));
      parts.add(through(new Lens.Index(key)));
    }
    return parts;
  }

  private NDArray reshaped(long... dims) {
    return through(new Lens.Reshape((k, x) -> x.reshape(dims)));
  }
}
