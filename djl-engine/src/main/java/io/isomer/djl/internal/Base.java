package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an array and its views are to gradients: a leaf, a recorded result or a constant. A store
 * has several bases after {@code stopGradient}, which shares memory but not gradients.
 */
final class Base {
  final Store store;

  /** From the store to the part of it that this stands for. */
  final List<Lens> path;

  final long[] dims;

  /** Whether it also stops the gradients of tapes that the user opened on the backend. */
  private final boolean stopsGradient;

  private @Nullable History history;

  /** It outlasts a spell as a constant, so that freezing a parameter loses nothing. */
  private @Nullable Gradient gradient;

  private boolean isLeaf;
  private int users;

  Base(Store store) {
    this(store, List.of(), store.dims, false);
  }

  Base(Store store, List<Lens> path, long[] dims, boolean stopsGradient) {
    this.store = store;
    this.path = path;
    this.dims = dims;
    this.stopsGradient = stopsGradient;
  }

  void retain() {
    synchronized (store) {
      users++;
      store.retain();
    }
  }

  void release() {
    synchronized (store) {
      if (--users == 0) {
        forgetHistory();
        if (gradient != null) {
          gradient.close();
        }
      }
      store.release();
    }
  }

  /** Null unless it is a leaf. */
  @Nullable Gradient gradient() {
    synchronized (store) {
      return isLeaf ? gradient : null;
    }
  }

  void setLeaf(Autograd autograd, boolean leaf) {
    synchronized (store) {
      if (leaf && gradient == null) {
        gradient = autograd.newGradient(this);
      }
      if (leaf != isLeaf) {
        isLeaf = leaf;
        store.dropParts();
      }
    }
  }

  boolean isRecorded() {
    synchronized (store) {
      return history != null && history.recording().isOpen();
    }
  }

  boolean carriesGradient() {
    synchronized (store) {
      return isLeaf || history != null;
    }
  }

  /** The tape that records a read by this call. Null if the value is a constant to it. */
  @Nullable Recording record(Call call) {
    Recording on = carriesGradient() ? call.record() : null;
    if (history != null && history.recording() == on) {
      call.dependOn(history.node());
    }
    return on;
  }

  Tensor read(Call call, @Nullable Recording on) {
    if (on == null) {
      Tensor value = Lens.get(call.k, store.read(call), path);
      return stopsGradient ? call.k.stopGradient(value) : value;
    }
    Tensor watched = on.watched(this);
    if (watched != null) {
      return watched;
    }
    if (history == null || history.recording() != on) {
      // An identity of its own keeps earlier tapes from recording what this one does.
      return on.watch(call, this, call.k.stopGradient(read(call, null)), history);
    }
    Tensor value =
        history.version() == store.version()
            ? history.value().duplicate()
            : withGradientOf(call.k, history.value(), read(call, null));
    return isLeaf ? on.watch(call, this, value, null) : value;
  }

  /** As on PyTorch, a write that is not recorded changes the values and leaves their history. */
  void write(Call call, List<Lens> lenses, Tensor part) {
    if (!isLeaf && Types.hasGradients(store.dtype) && !lenses.isEmpty()) {
      record(call);
    }
    Recording on = call.recordingOf(store.dtype);
    if (on == null || isLeaf) {
      store.write(call, Lens.join(path, lenses), call.constant(part));
      if (isLeaf) {
        forgetHistory();
      }
      return;
    }
    Tensor whole =
        lenses.isEmpty() ? part : Lens.put(call.k, read(call, record(call)), lenses, part);
    if (path.isEmpty()) {
      store.write(call, path, call.constant(whole));
    } else {
      store.write(call, Lens.join(path, lenses), call.constant(part));
    }
    setHistory(call, on, whole);
  }

  void setHistory(Call call, Recording on, Tensor value) {
    forgetHistory();
    history = History.held(call, on, call.node(on), value, store.version());
  }

  void forgetHistory() {
    synchronized (store) {
      if (history != null) {
        history.release();
        history = null;
      }
    }
  }

  private static Tensor withGradientOf(Backend k, Tensor old, Tensor value) {
    return k.customGradient(
            given -> List.of(given.get(1)),
            (given, results, cotangents) -> Arrays.asList(cotangents.get(0), null))
        .apply(List.of(old, value))
        .get(0);
  }
}
