package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import io.isomer.Backend;
import io.isomer.PoolOptions;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Pooling, with PyTorch's padding. */
interface Pooling extends Extension {
  @Override
  default NDArray maxPool(Shape kernel, Shape stride, Shape padding, boolean ceilMode) {
    return pooled(
        (k, x) -> {
          long[] after = after(x, kernel, stride, padding, ceilMode);
          return k.maxPool(
              Convolutions.padded(x, padding.getShape(), after, Double.NEGATIVE_INFINITY),
              options(kernel, stride));
        });
  }

  @Override
  default NDArray avgPool(
      Shape kernel, Shape stride, Shape padding, boolean ceilMode, boolean countIncludePad) {
    return pooled((k, x) -> average(x, kernel, stride, padding, ceilMode, countIncludePad));
  }

  @Override
  default NDArray lpPool(
      float normType, Shape kernel, Shape stride, Shape padding, boolean ceilMode) {
    return pooled(
        (k, x) ->
            k.power(
                average(k.power(x, normType), kernel, stride, padding, ceilMode, true)
                    .times(kernel.size()),
                1 / normType));
  }

  @Override
  default NDArray globalMaxPool() {
    return global((x, axes) -> x.backend().max(x, axes, false));
  }

  @Override
  default NDArray globalAvgPool() {
    return global((x, axes) -> x.backend().mean(x, axes, false));
  }

  @Override
  default NDArray globalLpPool(float normType) {
    return global(
        (x, axes) -> {
          Backend k = x.backend();
          return k.power(k.sum(k.power(x, normType), axes, false), 1 / normType);
        });
  }

  private NDArray pooled(BiFunction<Backend, Tensor, Tensor> pooling) {
    return getArray()
        .call(
            call ->
                call.publishChannelsLast(pooling.apply(call.k, call.readChannelsLast(getArray()))));
  }

  private NDArray global(BiFunction<Tensor, int[], Tensor> reduction) {
    return getArray()
        .call(
            call -> {
              Tensor x = call.readChannelsLast(getArray());
              return call.publish(reduction.apply(x, IntStream.range(1, x.rank() - 1).toArray()));
            });
  }

  private static Tensor average(
      Tensor x,
      Shape kernel,
      Shape stride,
      Shape padding,
      boolean ceilMode,
      boolean countsPadding) {
    Backend k = x.backend();
    long[] before = padding.getShape();
    long[] after = after(x, kernel, stride, padding, ceilMode);
    Tensor means = k.averagePool(Convolutions.padded(x, before, after, 0), options(kernel, stride));
    long[] counted = countsPadding ? before : new long[before.length];
    if (Arrays.equals(after, counted)) {
      return means;
    }
    // The same pooling of ones gives the share of each window that counts.
    long[] dims = Types.dims(x);
    dims[0] = 1;
    dims[x.rank() - 1] = 1;
    Tensor ones = Convolutions.padded(k.ones(Types.shape(dims), x.dtype()), counted, counted, 1);
    Tensor shares = Convolutions.padded(ones, minus(before, counted), minus(after, counted), 0);
    return means.div(k.averagePool(shares, options(kernel, stride)));
  }

  /** The padding at the ends. Rounding up adds a window, if that starts before the padding does. */
  private static long[] after(
      Tensor x, Shape kernel, Shape stride, Shape padding, boolean ceilMode) {
    if (x.rank() != kernel.dimension() + 2
        || stride.dimension() != kernel.dimension()
        || padding.dimension() != kernel.dimension()
        || stride.size() < 1) {
      throw new IllegalArgumentException(
          "pooling: the kernel "
              + kernel
              + ", stride "
              + stride
              + " and padding "
              + padding
              + " do not fit an input of rank "
              + x.rank());
    }
    long[] after = padding.getShape().clone();
    for (int i = 0; ceilMode && i < after.length; i++) {
      long end = Types.dim(x, i + 1) + padding.get(i);
      long room = end + padding.get(i) - kernel.get(i);
      long extra = Math.floorMod(-room, stride.get(i));
      after[i] += room + extra < end ? extra : 0;
    }
    return after;
  }

  private static long[] minus(long[] a, long[] b) {
    return IntStream.range(0, a.length).mapToLong(i -> a[i] - b[i]).toArray();
  }

  private static PoolOptions options(Shape kernel, Shape stride) {
    return PoolOptions.size(Types.ints(kernel.getShape()))
        .withStrides(Types.ints(stride.getShape()));
  }
}
