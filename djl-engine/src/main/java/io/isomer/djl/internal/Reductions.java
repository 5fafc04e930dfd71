package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.DataType;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sums, products, extremes and norms. */
interface Reductions extends Computing {
  @Override
  default NDArray max() {
    return compute((k, x) -> k.max(x));
  }

  @Override
  default NDArray max(int[] axes, boolean keepDims) {
    return compute((k, x) -> k.max(x, over(x, axes), keepDims));
  }

  @Override
  default NDArray min() {
    return compute((k, x) -> k.min(x));
  }

  @Override
  default NDArray min(int[] axes, boolean keepDims) {
    return compute((k, x) -> k.min(x, over(x, axes), keepDims));
  }

  @Override
  default NDArray sum() {
    return compute((k, x) -> k.sum(Promotion.accumulating(x)));
  }

  @Override
  default NDArray sum(int[] axes, boolean keepDims) {
    return compute((k, x) -> k.sum(Promotion.accumulating(x), over(x, axes), keepDims));
  }

  @Override
  default NDArray prod() {
    return compute((k, x) -> k.prod(Promotion.accumulating(x)));
  }

  @Override
  default NDArray prod(int[] axes, boolean keepDims) {
    return compute((k, x) -> k.prod(Promotion.accumulating(x), over(x, axes), keepDims));
  }

  @Override
  default NDArray mean() {
    return compute((k, x) -> k.mean(Promotion.inexact(x)));
  }

  @Override
  default NDArray mean(int[] axes, boolean keepDims) {
    return compute((k, x) -> k.mean(Promotion.inexact(x), over(x, axes), keepDims));
  }

  @Override
  default NDArray all() {
    return compute(Backend::all);
  }

  @Override
  default NDArray any() {
    return compute(Backend::any);
  }

  @Override
  default NDArray none() {
    return compute((k, x) -> k.logicalNot(k.any(x)));
  }

  @Override
  default NDArray countNonzero() {
    return compute((k, x) -> k.countNonzero(x).cast(DType.INT64));
  }

  @Override
  default NDArray cumSum() {
    return isScalar() || isEmpty() ? flatten() : cumSum(0);
  }

  @Override
  default NDArray cumSum(int axis) {
    return compute((k, x) -> k.cumsum(Promotion.accumulating(x), axis));
  }

  @Override
  default NDArray cumProd(int axis) {
    return compute((k, x) -> k.cumprod(Promotion.accumulating(x), axis));
  }

  @Override
  default NDArray cumProd(int axis, DataType type) {
    return compute((k, x) -> k.cumprod(x.cast(Types.dtype(type)), axis, Types.dtype(type)));
  }

  @Override
  default NDArray diff(int n, int dim) {
    return compute((k, x) -> k.diff(x, n, dim));
  }

  @Override
  default NDArray trace(int offset, int axis1, int axis2) {
    return compute((k, x) -> k.trace(x, offset, axis1, axis2));
  }

  @Override
  default NDArray norm(boolean keepDims) {
    return norm(2, new int[0], keepDims);
  }

  @Override
  default NDArray norm(int order, int[] axes, boolean keepDims) {
    return compute(
        (k, x) -> {
          // Over several axes too it is the norm of a vector, as in PyTorch.
          int[] over = axes.length == 0 ? IntStream.range(0, x.rank()).toArray() : axes;
          int[] last = IntStream.range(-over.length, 0).toArray();
          Tensor moved = k.moveaxis(Promotion.inexact(x), over, last);
          long[] dims = Arrays.copyOf(Types.dims(moved), x.rank() - over.length + 1);
          dims[dims.length - 1] =
              Arrays.stream(over)
                  .mapToLong(axis -> Types.dim(x, axis))
                  .reduce(1, Math::multiplyExact);
          Tensor norms = k.linalg().norm(moved.reshape(dims), order, new int[] {-1}, false);
          return keepDims ? k.expandDims(norms, over) : norms;
        });
  }

  @Override
  default NDArray normalize(double exponent, long dim, double eps) {
    return compute(
        (k, x) -> x.div(k.maximum(k.linalg().norm(x, exponent, Types.ints(dim), true), eps)));
  }

  /** To PyTorch, no axes mean all of them, and a scalar has one. */
  private static int @Nullable [] over(Tensor x, int[] axes) {
    return axes.length == 0
            || (x.rank() == 0 && Arrays.stream(axes).allMatch(axis -> Types.axis(axis, 1) == 0))
        ? null
        : axes;
  }
}
