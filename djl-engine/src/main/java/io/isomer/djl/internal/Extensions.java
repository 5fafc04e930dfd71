package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.index.NDArrayIndexer;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The operations that DJL's blocks and optimisers call. Each family is an interface of its own. */
record Extensions(IsomerArray array)
    implements Activations, Images, Layers, Optimisers, Pooling, Recurrences {
  @Override
  public IsomerArray getArray() {
    return array;
  }

  @Override
  public NDArrayIndexer getIndexer(NDManager manager) {
    return new Indexer(IsomerManager.of(manager));
  }

  @Override
  public NDArray rdivi(NDArray b) {
    return array.combineInPlace((k, x, y) -> Arithmetic.quotient(k, y, x), b);
  }

  @Override
  public NDArray rmodi(NDArray b) {
    return array.combineInPlace((k, x, y) -> k.mod(y, x), b);
  }

  @Override
  public NDArray rpowi(Number n) {
    return array.combineInPlace((k, x, y) -> k.power(y, x), n);
  }

  @Override
  public NDArray where(NDArray condition, NDArray other) {
    return array.call(
        call -> {
          Tensor a = call.read(array);
          Tensor b = call.read(other);
          Tensor chosen = call.read(condition).cast(DType.BOOL);
          if (chosen.rank() == 1 && a.rank() > 1 && chosen.size() == Types.dim(a, 0)) {
            // DJL's contract: a vector chooses whole rows.
            chosen = call.k.expandDims(chosen, IntStream.range(1, a.rank()).toArray());
          }
          DType dtype = Promotion.of(a, b);
          return call.publish(call.k.where(chosen, Promotion.to(dtype, a), Promotion.to(dtype, b)));
        });
  }

  @Override
  public NDArray stack(NDList arrays, int axis) {
    return array.call(call -> call.publish(call.k.stack(joined(call, arrays), axis)));
  }

  @Override
  public NDArray concat(NDList arrays, int axis) {
    return array.call(
        call -> {
          List<Tensor> all = joined(call, arrays);
          // PyTorch passes over empty vectors, with which a loop may start its result.
          List<Tensor> filled = all.stream().filter(x -> x.rank() != 1 || x.size() > 0).toList();
          return call.publish(filled.isEmpty() ? all.get(0) : call.k.concatenate(filled, axis));
        });
  }

  private List<Tensor> joined(Call call, NDList others) {
    List<Tensor> all = Stream.concat(Stream.of(array), others.stream()).map(call::read).toList();
    DType dtype = all.stream().map(Tensor::dtype).reduce(Promotion::of).orElseThrow();
    return all.stream().map(x -> Promotion.to(dtype, x)).toList();
  }
}
