package io.isomer.djl.internal;

import ai.djl.Device;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The mutable value that an array and its views share. Its monitor guards it. */
final class Store {
  final DType dtype;
  final long[] dims;
  final Device device;

  /** The trace in which it was made, and outside which it means nothing. */
  final @Nullable Tracing origin;

  /** What the views gave when they were made. A write drops these, so that they never go stale. */
  private final Map<View, Tensor> parts = new HashMap<>();

  /** Null stands for zeros, which is what most gradients are between steps. */
  private @Nullable Tensor value;

  private @Nullable Recording recording;
  private volatile @Nullable Gradient gradient;
  private long version;
  private int users = 1;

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

  @Nullable Gradient gradient() {
    return gradient;
  }

  synchronized void setGradient(@Nullable Gradient gradient) {
    dropParts();
    Gradient old = this.gradient;
    this.gradient = gradient;
    if (old != null) {
      old.release();
    }
  }

  synchronized boolean isRecorded() {
    return recording != null && recording.isOpen();
  }

  synchronized Store retain() {
    requireOpen();
    users++;
    return this;
  }

  synchronized void release(@Nullable View view) {
    Tensor part = parts.remove(view);
    if (part != null) {
      part.close();
    }
    if (--users == 0) {
      replace(null, null);
      setGradient(null);
    }
  }

  synchronized Tensor read(Call call) {
    requireOpen();
    Tensor tensor =
        value == null ? call.on(device).zeros(Types.shape(dims), dtype) : value.duplicate();
    call.noteRead(this, tensor, recording);
    return tensor;
  }

  synchronized @Nullable Tensor readPart(Call call, View view) {
    Tensor part = parts.get(view);
    if (part == null) {
      return null;
    }
    call.noteRead(this, part, recording);
    return part.duplicate();
  }

  synchronized void keepPart(Call call, View view, Tensor part) {
    // A part of a leaf is cut anew each time, so that whichever collector is open notes the cut.
    if (gradient == null) {
      parts.put(view, call.own(part));
    }
  }

  synchronized void write(Call call, Tensor tensor) {
    requireWritable(call);
    if (gradient == null) {
      replace(call.own(tensor), call.recordingOf(tensor));
    } else {
      replace(call.own(call.constant(tensor)), null);
    }
  }

  /** Writes a part. Where nothing else holds the value, only that part is touched. */
  synchronized void writeItem(Call call, Tensor part, Object[] key) {
    requireWritable(call);
    if (value == null || origin != null || isRecorded() || call.recordingOf(part) != null) {
      write(call, call.k.setItem(read(call), part, key));
      return;
    }
    try (Variable variable = call.k.variable(value)) {
      replace(null, null);
      try {
        variable.assignItem(part, key);
      } finally {
        value = call.own(variable.value());
      }
    }
  }

  synchronized void zero() {
    replace(null, null);
  }

  private void replace(@Nullable Tensor tensor, @Nullable Recording by) {
    dropParts();
    if (value != null) {
      value.close();
    }
    if (by != null) {
      by.results.incrementAndGet();
    }
    if (recording != null) {
      recording.results.decrementAndGet();
    }
    value = tensor;
    recording = by;
    version++;
  }

  private void dropParts() {
    parts.values().forEach(Tensor::close);
    parts.clear();
  }

  private void requireWritable(Call call) {
    requireOpen();
    if (call.tracing != null && call.tracing != origin) {
      throw new IllegalStateException(
          "a compiled block cannot write to an array that was made outside it");
    }
  }

  private void requireOpen() {
    if (users == 0) {
      throw IsomerArray.closed();
    }
  }
}
