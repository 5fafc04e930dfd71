package io.isomer.djl.internal;

import ai.djl.Device;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The mutable value that an array and its views share. It is on no collector's tape: gradients are
 * the business of each {@link Base}. Its monitor guards it and those.
 */
final class Store {
  final DType dtype;
  final long[] dims;
  final Device device;

  /** The trace in which it was made, and outside which it means nothing. */
  final @Nullable Tracing origin;

  /** What the views gave when they were made. A write drops these, so that they never go stale. */
  private final Map<View, Part> parts = new HashMap<>();

  /** Null stands for zeros, which is what most gradients are between steps. */
  private @Nullable Tensor value;

  private long version;
  private boolean wasRead;
  private int users;

  /** A view's value, and the tape that recorded how it was cut. */
  record Part(Tensor value, @Nullable Recording recording) {}

  Store(DType dtype, long[] dims, Device device, @Nullable Tracing origin) {
    this.dtype = dtype;
    this.dims = dims;
    this.device = device;
    this.origin = origin;
  }

  /** Changes whenever the value does, or is freed. */
  synchronized long version() {
    return version;
  }

  /** Whether anything has read the present value. */
  synchronized boolean wasRead() {
    return wasRead;
  }

  synchronized boolean isZero() {
    return value == null;
  }

  synchronized void retain() {
    users++;
  }

  synchronized void release() {
    if (--users == 0) {
      replace(null);
    }
  }

  synchronized Tensor read(Call call) {
    noteRead(call);
    return value == null ? call.on(device).zeros(Types.shape(dims), dtype) : value.duplicate();
  }

  synchronized @Nullable Part partOf(Call call, View view) {
    noteRead(call);
    return parts.get(view);
  }

  synchronized void keepPart(View view, Part part) {
    parts.put(view, part);
  }

  synchronized void dropPart(View view) {
    Part part = parts.remove(view);
    if (part != null) {
      part.value().close();
    }
  }

  /**
   * Writes what the lenses show. Where nothing else holds the value, an index touches only that.
   */
  synchronized void write(Call call, List<Lens> path, Tensor part) {
    if (call.tracing != null && call.tracing != origin) {
      throw new IllegalStateException(
          "a compiled block cannot write to an array that was made outside it");
    }
    if (value == null
        || origin != null
        || path.size() != 1
        || !(path.get(0) instanceof Lens.Index index)) {
      replace(call.own(path.isEmpty() ? part : Lens.put(call.k, read(call), path, part)));
      return;
    }
    try (Variable variable = call.k.variable(value)) {
      replace(null);
      try {
        variable.assignItem(part, index.key().toArray());
      } finally {
        value = call.own(variable.value());
      }
    }
  }

  synchronized void zero() {
    replace(null);
  }

  /** Makes whatever was worked out from the value, such as a compiled block, look at it again. */
  synchronized void invalidate() {
    dropParts();
    version++;
  }

  synchronized void dropParts() {
    parts.values().forEach(part -> part.value().close());
    parts.clear();
  }

  private void replace(@Nullable Tensor tensor) {
    invalidate();
    if (value != null) {
      value.close();
    }
    value = tensor;
    wasRead = false;
  }

  private void noteRead(Call call) {
    if (users == 0) {
      throw IsomerArray.closed();
    }
    wasRead = true;
    if (call.tracing != null) {
      call.tracing.noteRead(this);
    }
  }
}
