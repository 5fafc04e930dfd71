package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.GridOrder;
import io.isomer.Span;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Reading and writing at places that an array names. */
interface Gathering extends Computing {
  @Override
  default NDArray gather(NDArray index, int axis) {
    return call(
        call ->
            call.publish(
                gathered(
                    call.read(this), call.readIndices("gather", index, lengthOf(axis)), axis)));
  }

  @Override
  default NDArray gatherNd(NDArray index) {
    return call(
        call -> {
          Object[] key = call.k.unstack(call.readIndices(index)).toArray();
          // PyTorch's engine counts from the end only on the first axis, and misreads the others.
          for (int axis = 1; axis < key.length; axis++) {
            key[axis] = call.inRange("gatherNd", (Tensor) key[axis], lengthOf(axis));
          }
          return call.publish(call.read(this).get(key));
        });
  }

  @Override
  default NDArray take(NDManager manager, NDArray index) {
    return IsomerManager.of(manager)
        .call(
            getDevice(),
            call -> call.publish(call.k.take(call.read(this), call.readIndices(index))));
  }

  @Override
  default NDArray put(NDArray index, NDArray value) {
    if (index.size() != value.size()) {
      throw new IllegalArgumentException(
          "put: there are " + index.size() + " indices, but " + value.size() + " values");
    }
    return call(
        call -> {
          Backend k = call.k;
          Tensor x = call.read(this);
          return call.publish(
              k.reshape(
                  k.setItem(
                      k.ravel(x), k.ravel(call.read(value)), k.ravel(call.readIndices(index))),
                  x.shape()));
        });
  }

  @Override
  default NDArray scatter(NDArray index, NDArray value, int axis) {
    return call(
        call -> {
          Backend k = call.k;
          Tensor places = call.readIndices("scatter", index, lengthOf(axis));
          Object[] key =
              k.meshgrid(
                      Arrays.stream(Types.dims(places))
                          .mapToObj(length -> k.arange(length, DType.INT64))
                          .toList(),
                      GridOrder.IJ)
                  .toArray();
          key[Types.axis(axis, key.length)] = places;
          Tensor values = k.slice(call.read(value), new long[places.rank()], Types.dims(places));
          return call.publish(k.setItem(call.read(this), values, key));
        });
  }

  @Override
  default NDArray booleanMask(NDArray index, int axis) {
    return compute(
        index,
        (x, mask) -> {
          List<Object> key =
              new ArrayList<>(Collections.nCopies(Types.axis(axis, x.rank()), Span.all()));
          key.add(mask.cast(DType.BOOL));
          return mask.shape().equals(x.shape())
              ? x.get(key.get(key.size() - 1))
              : x.get(key.toArray());
        });
  }

  @Override
  default NDArray sequenceMask(NDArray sequenceLength) {
    return sequenceMask(sequenceLength, 0);
  }

  @Override
  default NDArray sequenceMask(NDArray sequenceLength, float value) {
    return compute(
        sequenceLength,
        (x, lengths) -> {
          Backend k = x.backend();
          if (x.rank() < 2
              || Types.dim(x, 1) == 0
              || lengths.rank() != 1
              || lengths.size() != Types.dim(x, 0)) {
            throw new IllegalArgumentException(
                "sequenceMask: "
                    + getShape()
                    + " needs at least one step, and a length for each row, but got "
                    + sequenceLength.getShape());
          }
          Tensor inside = k.less(k.arange(Types.dim(x, 1)), lengths.reshape(-1, 1));
          return k.where(
              k.expandDims(inside, IntStream.range(2, x.rank()).toArray()),
              x,
              k.array(value).cast(x.dtype()));
        });
  }

  @Override
  default NDArray oneHot(int depth, float onValue, float offValue, DataType type) {
    return call(
        call -> {
          Tensor hot =
              call.k.oneHot(call.readIndices("oneHot", this, depth), depth, -1, DType.BOOL);
          return call.publish(call.k.where(hot, onValue, offValue).cast(Types.dtype(type)));
        });
  }

  private long lengthOf(int axis) {
    return size(Types.axis(axis, getShape().dimension()));
  }

  /** PyTorch reads only as much of the other axes as the indices cover. */
  static Tensor gathered(Tensor x, Tensor places, int axis) {
    if (places.rank() != x.rank()) {
      throw new IllegalArgumentException(
          "gather: the indices " + places.shape() + " need the rank of " + x.shape());
    }
    long[] dims = Types.dims(places);
    dims[Types.axis(axis, x.rank())] = Types.dim(x, axis);
    Backend k = x.backend();
    return k.takeAlongAxis(k.slice(x, new long[x.rank()], dims), places, axis);
  }
}
