package io.isomer.djl.internal;

import ai.djl.ndarray.types.Shape;
import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;

/**
 * A store as one array sees it. Tensors are immutable, so a write to a view rebuilds the store's.
 */
final class View {
  /** Past this a view is a copy, so that a loop that keeps cutting its array stays linear. */
  private static final int MOST_LENSES = 32;

  private static final List<Lens> CHANNELS_FIRST = List.of(new Lens.ChannelsFirst());

  final Store store;
  final Shape shape;
  private final List<Lens> lenses;

  /** Takes over one use of the store. */
  private View(Store store, List<Lens> lenses, long[] dims) {
    this.store = store;
    this.lenses = lenses;
    this.shape = new Shape(dims);
  }

  static View of(Store store) {
    return new View(store.retain(), List.of(), store.dims);
  }

  static View of(Call call, Tensor value) {
    return new View(call.store(value), List.of(), Types.dims(value));
  }

  static View ofChannelsLast(Call call, Tensor value) {
    long[] dims = Types.dims(value);
    System.arraycopy(dims, 1, dims, 2, dims.length - 2);
    dims[1] = Types.dim(value, -1);
    return new View(call.store(value), CHANNELS_FIRST, dims);
  }

  boolean isWhole() {
    return lenses.isEmpty();
  }

  boolean isChannelsLast() {
    return lenses.equals(CHANNELS_FIRST);
  }

  boolean isContiguous() {
    return lenses.stream().allMatch(Lens::isContiguous);
  }

  View through(Call call, Lens lens) {
    synchronized (store) {
      Tensor part = lens.get(call.k, read(call));
      if (lenses.size() == MOST_LENSES) {
        return of(call, part);
      }
      View view = new View(store.retain(), with(lens), Types.dims(part));
      store.keepPart(call, view, part);
      return view;
    }
  }

  Tensor read(Call call) {
    Tensor part = isWhole() ? null : store.readPart(call, this);
    if (part != null) {
      return part;
    }
    Tensor value = store.read(call);
    for (Lens lens : lenses) {
      value = lens.get(call.k, value);
    }
    return value;
  }

  void write(Call call, Tensor value) {
    write(call, lenses, value);
  }

  /** Writes what a key names. The value may have any dtype, and is broadcast. */
  void write(Call call, Lens.Index index, Tensor value) {
    write(call, with(index), value);
  }

  private void write(Call call, List<Lens> path, Tensor value) {
    synchronized (store) {
      if (path.size() == 1 && path.get(0) instanceof Lens.Index index) {
        store.writeItem(call, value, index.key().toArray());
      } else {
        store.write(call, path.isEmpty() ? value : put(call.k, store.read(call), path, value));
      }
    }
  }

  private static Tensor put(Backend k, Tensor whole, List<Lens> path, Tensor value) {
    Lens first = path.get(0);
    List<Lens> rest = path.subList(1, path.size());
    return first.put(k, whole, rest.isEmpty() ? value : put(k, first.get(k, whole), rest, value));
  }

  private List<Lens> with(Lens lens) {
    List<Lens> longer = new ArrayList<>(lenses);
    longer.add(lens);
    return longer;
  }

  void release() {
    store.release(this);
  }
}
