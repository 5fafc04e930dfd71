package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.QuantileMethod;
import io.isomer.Tensor;
import io.isomer.UniqueOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorting and searching. */
interface Ordering extends Computing {
  @Override
  default NDArray argMax() {
    return compute((k, x) -> k.argmax(x).cast(DType.INT64));
  }

  @Override
  default NDArray argMax(int axis) {
    return isScalar() ? argMax() : compute((k, x) -> k.argmax(x, axis).cast(DType.INT64));
  }

  @Override
  default NDArray argMin() {
    return compute((k, x) -> k.argmin(x).cast(DType.INT64));
  }

  @Override
  default NDArray argMin(int axis) {
    return isScalar() ? argMin() : compute((k, x) -> k.argmin(x, axis).cast(DType.INT64));
  }

  @Override
  default NDArray sort() {
    return sort(-1);
  }

  @Override
  default NDArray sort(int axis) {
    return compute((k, x) -> x.rank() == 0 ? x : k.sort(x, axis));
  }

  @Override
  default NDArray argSort(int axis, boolean ascending) {
    return isScalar()
        ? argMax()
        : compute(
            (k, x) -> {
              Tensor order = k.argsort(x, axis).cast(DType.INT64);
              return ascending ? order : k.flip(order, axis);
            });
  }

  @Override
  default NDList topK(int count, int axis, boolean largest, boolean sorted) {
    return call(
        call -> {
          Backend k = call.k;
          Tensor x = k.moveaxis(call.read(this), axis, -1);
          Tensor reversed = largest ? x : x.dtype().isFloat() ? k.negative(x) : k.bitwiseInvert(x);
          Tensor places = k.topK(reversed, count).indices().cast(DType.INT64);
          return call.publish(
              List.of(
                  k.moveaxis(k.takeAlongAxis(x, places, -1), -1, axis),
                  k.moveaxis(places, -1, axis)));
        });
  }

  @Override
  default NDArray percentile(Number percentile) {
    return percentile(percentile, new int[] {-1});
  }

  @Override
  default NDArray percentile(Number percentile, int[] axes) {
    return compute(
        (k, x) ->
            k.percentile(x, k.array(percentile.doubleValue()), axes, QuantileMethod.LINEAR, false));
  }

  @Override
  default NDArray median() {
    return median(new int[] {-1});
  }

  @Override
  default NDArray median(int[] axes) {
    return compute(
        (k, x) -> k.quantile(x, k.array(0.5), axes, QuantileMethod.LOWER, false).cast(x.dtype()));
  }

  @Override
  default NDList unique(
      @Nullable Integer dim, boolean sorted, boolean returnInverse, boolean returnCounts) {
    return call(
        call -> {
          Tensor x = call.read(this);
          List<Tensor> found =
              call.k.unique(
                  x, UniqueOptions.defaults().withAxis(dim).withInverse(true).withCounts(true));
          Tensor none = call.k.zeros(Types.shape(0), DType.INT64);
          return call.publish(
              List.of(
                  found.get(0),
                  returnInverse ? found.get(1).cast(DType.INT64) : none,
                  returnCounts ? found.get(2).cast(DType.INT64) : none));
        });
  }

  @Override
  default NDArray nonzero() {
    return compute(
        (k, x) -> k.stack(k.nonzero(x.rank() == 0 ? x.reshape(1) : x), 1).cast(DType.INT64));
  }
}
