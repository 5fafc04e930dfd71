package io.isomer.djl.internal;

import static io.isomer.djl.internal.Lens.Index.ELLIPSIS;
import static io.isomer.djl.internal.Lens.Index.NEW_AXIS;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.index.NDArrayIndexer;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.index.dim.NDIndexBooleans;
import ai.djl.ndarray.index.dim.NDIndexElement;
import ai.djl.ndarray.index.dim.NDIndexFixed;
import ai.djl.ndarray.index.dim.NDIndexNull;
import ai.djl.ndarray.index.dim.NDIndexPick;
import ai.djl.ndarray.index.dim.NDIndexSlice;
import ai.djl.ndarray.index.dim.NDIndexTake;
import ai.djl.ndarray.index.full.NDIndexFullPick;
import ai.djl.ndarray.index.full.NDIndexFullSlice;
import ai.djl.ndarray.index.full.NDIndexFullTake;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@link NDIndex} as Isomer's keys. As in PyTorch, integers and slices apply before arrays do. */
final class Indexer extends NDArrayIndexer {
  private final IsomerManager manager;

  Indexer(IsomerManager manager) {
    this.manager = manager;
  }

  @Override
  public NDArray get(NDArray array, NDIndex index) {
    if (index.stream().anyMatch(NDIndexPick.class::isInstance)) {
      return get(array, pickOf(array, index));
    }
    return manager.call(
        array.getDevice(),
        call -> {
          Key key = Key.of(call, index);
          return key.ofArrays().isEmpty()
              ? call.publish(IsomerArray.of(array).view().through(call, key.basic()))
              : call.publish(
                  key.basic().get(call.k, call.read(array)).get(key.ofArrays().toArray()));
        });
  }

  @Override
  public NDArray get(NDArray array, NDIndexFullPick pick) {
    return manager.call(
        array.getDevice(),
        call -> {
          Tensor x = call.read(array);
          Tensor places = call.readIndices("pick", pick.getIndices(), Types.dim(x, pick.getAxis()));
          int missing = x.rank() - places.rank();
          if (missing == 1) {
            places = call.k.expandDims(places, pick.getAxis());
          } else if (missing > 1) {
            places = call.k.expandDims(places, IntStream.range(-missing, 0).toArray());
          }
          for (int axis = 0; missing == 1 && axis < x.rank(); axis++) {
            if (axis != pick.getAxis() && Types.dim(places, axis) != Types.dim(x, axis)) {
              throw new IllegalArgumentException(
                  "pick: the indices "
                      + pick.getIndices().getShape()
                      + " do not fit "
                      + array.getShape()
                      + " without axis "
                      + pick.getAxis());
            }
          }
          return call.publish(Gathering.gathered(x, places, pick.getAxis()));
        });
  }

  @Override
  public NDArray get(NDArray array, NDIndexFullTake take) {
    return array.take(manager, take.getIndices());
  }

  @Override
  public NDArray get(NDArray array, NDIndexFullSlice slice) {
    return get(array, indexOf(slice));
  }

  @Override
  public void set(NDArray array, NDIndex index, Object value) {
    if (index.stream().anyMatch(NDIndexPick.class::isInstance)) {
      throw Types.unsupported("set with addPickDim (use scatter)");
    }
    IsomerArray target = IsomerArray.of(array);
    target.run(
        call -> {
          Key key = Key.of(call, index);
          Tensor given =
              value instanceof Number number
                  ? call.k.array(number, Promotion.of(number))
                  : call.k.array(call.read((NDArray) value));
          if (!key.ofArrays().isEmpty()) {
            given =
                call.k.setItem(
                    key.basic().get(call.k, call.read(array)), given, key.ofArrays().toArray());
          }
          target.view().write(call, key.basic(), given);
        });
  }

  @Override
  public void set(NDArray array, NDIndexFullSlice slice, NDArray value) {
    set(array, indexOf(slice), (Object) value);
  }

  @Override
  public void set(NDArray array, NDIndexFullSlice slice, Number value) {
    set(array, indexOf(slice), (Object) value);
  }

  private static NDIndexFullPick pickOf(NDArray array, NDIndex index) {
    return NDIndexFullPick.fromIndex(index, array.getShape())
        .orElseThrow(() -> Types.unsupported("addPickDim beside anything but addAllDim"));
  }

  private static NDIndex indexOf(NDIndexFullSlice slice) {
    NDIndex index = new NDIndex();
    for (int axis = 0; axis < slice.getMin().length; axis++) {
      if (Arrays.binarySearch(slice.getToSqueeze(), axis) >= 0) {
        index.addIndices(slice.getMin()[axis]);
      } else {
        index.addSliceDim(slice.getMin()[axis], slice.getMax()[axis], slice.getStep()[axis]);
      }
    }
    return index;
  }

  /** An index in two steps. The second is empty if it has no arrays. */
  private record Key(Lens.Index basic, List<Object> ofArrays) {
    static Key of(Call call, NDIndex index) {
      List<Object> parts =
          index.stream()
              .map(element -> part(call, element))
              .collect(Collectors.toCollection(ArrayList::new));
      if (index.getEllipsisIndex() >= 0) {
        parts.add(index.getEllipsisIndex(), ELLIPSIS);
      }
      List<Object> basic = new ArrayList<>();
      List<Object> ofArrays = new ArrayList<>();
      for (Object part : parts) {
        if (part instanceof Tensor tensor) {
          basic.addAll(
              Collections.nCopies(tensor.dtype() == DType.BOOL ? tensor.rank() : 1, Span.all()));
          ofArrays.add(tensor);
        } else {
          basic.add(part);
          if (!(part instanceof Long)) {
            ofArrays.add(part.equals(ELLIPSIS) ? ELLIPSIS : Span.all());
          }
        }
      }
      return new Key(
          new Lens.Index(basic),
          parts.stream().anyMatch(Tensor.class::isInstance) ? ofArrays : List.of());
    }

    private static Object part(Call call, NDIndexElement element) {
      if (element instanceof NDIndexFixed fixed) {
        return fixed.getIndex();
      } else if (element instanceof NDIndexSlice slice) {
        return new Span(
            slice.getMin(), slice.getMax(), Objects.requireNonNullElse(slice.getStep(), 1L));
      } else if (element instanceof NDIndexTake take) {
        return call.readIndices(take.getIndex());
      } else if (element instanceof NDIndexBooleans mask) {
        return call.k.array(call.readConstant(mask.getIndex()), DType.BOOL);
      }
      return element instanceof NDIndexNull ? NEW_AXIS : Span.all();
    }
  }
}
