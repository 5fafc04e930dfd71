package io.isomer.djl.internal;

import ai.djl.ndarray.types.Shape;
import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.BitSet;
import java.util.List;

/**
 * A base as one array sees it. Tensors are immutable, so a write to a view rebuilds the store's.
 */
final class View {
  /** Past this the lenses become one, so that a loop that keeps cutting its array stays linear. */
  private static final int MOST_LENSES = 32;

  private static final List<Lens> CHANNELS_FIRST = List.of(new Lens.ChannelsFirst());

  final Base base;
  final Store store;
  final Shape shape;
  private final Layout layout;
  private final List<Lens> lenses;

  private View(Base base, List<Lens> lenses, Layout layout) {
    this.base = base;
    this.store = base.store;
    this.lenses = lenses;
    this.layout = layout;
    this.shape = new Shape(layout.dims);
    base.retain();
  }

  static View of(Store store) {
    return new View(new Base(store), List.of(), Layout.contiguous(store.dims));
  }

  static View of(Call call, Tensor value) {
    return of(call, value, List.of(), Types.dims(value));
  }

  static View ofChannelsLast(Call call, Tensor value) {
    long[] dims = Types.dims(value);
    System.arraycopy(dims, 1, dims, 2, dims.length - 2);
    dims[1] = Types.dim(value, -1);
    return of(call, value, CHANNELS_FIRST, dims);
  }

  private static View of(Call call, Tensor value, List<Lens> lenses, long[] dims) {
    Base base = new Base(call.storeFor(value));
    base.write(call, List.of(), value);
    return new View(base, lenses, Layout.contiguous(dims));
  }

  boolean isWhole() {
    return lenses.isEmpty();
  }

  boolean isChannelsLast() {
    return lenses.equals(CHANNELS_FIRST);
  }

  /** Whether views of one store may have an element in common. */
  static boolean overlap(Backend k, List<View> views) {
    BitSet seen = new BitSet();
    for (View view : views) {
      if (!Lens.onlyMoves(view.path())) {
        return true;
      }
      for (long position : Lens.positions(k, view.store.dims, view.path()).toLongArray()) {
        if (seen.get(Math.toIntExact(position))) {
          return true;
        }
        seen.set((int) position);
      }
    }
    return false;
  }

  /** From the store to this. */
  private List<Lens> path() {
    return Lens.join(base.path, lenses);
  }

  /** The same in all respects, for another array. */
  View again() {
    return new View(base, lenses, layout);
  }

  /** A further view, or a copy where PyTorch too would make one. */
  View through(Call call, Lens lens) {
    synchronized (store) {
      Tensor part = lens.get(call.k, read(call));
      Layout next = lens.layout(layout, Types.dims(part));
      if (next == null) {
        return of(call, part);
      }
      List<Lens> longer = shortened(call, base.dims, Lens.join(lenses, List.of(lens)));
      View view = new View(base, longer, next);
      store.keepPart(view, new Store.Part(call.own(part), base.record(call)));
      return view;
    }
  }

  /** The same memory with gradients of its own, which pass on to this one's unless stopped. */
  View rebased(Call call, boolean stopsGradient) {
    synchronized (store) {
      Tensor value = read(call);
      List<Lens> path = shortened(call, store.dims, path());
      Base own = new Base(store, path, layout.dims, stopsGradient);
      Recording on = call.recordingOf(store.dtype);
      View view = new View(own, List.of(), layout);
      if (on != null && !stopsGradient) {
        own.setHistory(call, on, value);
      } else if (!path.isEmpty()) {
        store.keepPart(view, new Store.Part(call.own(call.k.stopGradient(value)), null));
      }
      return view;
    }
  }

  Tensor read(Call call) {
    synchronized (store) {
      Recording on = base.record(call);
      Store.Part part = store.partOf(call, this);
      if (part != null && part.recording() == on) {
        return part.value().duplicate();
      }
      return part != null && on == null
          ? call.k.stopGradient(part.value())
          : Lens.get(call.k, base.read(call, on), lenses);
    }
  }

  Tensor readBase(Call call) {
    synchronized (store) {
      return base.read(call, base.record(call));
    }
  }

  void write(Call call, Tensor value) {
    write(call, lenses, layout, value);
  }

  /** Writes what a key names. The value may have any and is broadcast. */
  void write(Call call, Lens.Index index, Tensor value) {
    Layout written =
        layout.repeats() ? index.layout(layout, Types.dims(index.get(call.k, read(call)))) : layout;
    write(call, Lens.join(lenses, List.of(index)), written, value);
  }

  /** Writes values that owe nothing to the old ones. */
  void overwrite(Call call, Tensor value) {
    write(call, value);
    if (isWhole() || isChannelsLast()) {
      base.forgetHistory();
    }
  }

  private void write(Call call, List<Lens> path, Layout written, Tensor value) {
    if (written.repeats()) {
      throw new IllegalArgumentException(
          "cannot write in place to a broadcast array, whose elements share memory: call duplicate() first, or use the operation that is not in place");
    }
    synchronized (store) {
      base.write(call, path, value);
    }
  }

  private static List<Lens> shortened(Call call, long[] dims, List<Lens> path) {
    return path.size() > MOST_LENSES && call.tracing == null && Lens.onlyMoves(path)
        ? List.of(new Lens.Positions(Lens.positions(call.k, dims, path)))
        : path;
  }

  void release() {
    store.dropPart(this);
    base.release();
  }
}
