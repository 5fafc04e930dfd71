package io.isomer.djl.internal;

import ai.djl.Device;
import ai.djl.ndarray.BaseNDManager;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One operation of DJL's: a scope for its tensors, and the way from arrays to them and back. */
final class Call {
  final Backend k;
  final IsomerEngine engine;
  final @Nullable Tracing tracing;

  private final IsomerManager manager;
  private final Device device;
  private final Scope scope;

  /** Null if what it reads carries no gradient. */
  private @Nullable Collector collector;

  /** The tape on which its results are, once it has read something that is on it. */
  private @Nullable Recording recording;

  private final List<Graph.Node> inputs = new ArrayList<>();
  private Graph.@Nullable Node node;

  private Call(IsomerManager manager, Device device, Backend k, Scope scope) {
    this.k = k;
    this.engine = manager.getEngine();
    this.tracing = engine.tracing.get();
    this.collector = tracing == null ? engine.autograd.current() : null;
    this.manager = manager;
    this.device = device;
    this.scope = scope;
  }

  static <T> T run(IsomerManager manager, Device device, Function<Call, T> body) {
    Backend k = manager.getEngine().on(device);
    manager.getEngine().autograd.dropSpentTapes();
    try (Scope scope = k.scope()) {
      return body.apply(new Call(manager, device, k, scope));
    }
  }

  Backend on(Device other) {
    return engine.on(other);
  }

  /** The array's value. That of another engine's array is copied. */
  Tensor read(NDArray array) {
    if (array instanceof IsomerArray own && own.getManager().getEngine() == engine) {
      return own.view().read(this);
    }
    return array.getDataType() == DataType.STRING
        ? k.array(array.toStringArray(), Types.shape(array.getShape()))
        : fromBuffer(array.toByteBuffer(), array.getShape(), array.getDataType());
  }

  /** The array's value, without its gradient. */
  Tensor readConstant(NDArray array) {
    Collector open = collector;
    collector = null;
    try {
      return read(array);
    } finally {
      collector = open;
    }
  }

  @Nullable Tensor readIfGiven(@Nullable NDArray array) {
    return array == null ? null : read(array);
  }

  List<Tensor> read(List<NDArray> arrays) {
    return arrays.stream().map(this::read).toList();
  }

  /** Indices, which DJL often holds as floats, and on any device. */
  Tensor readIndices(NDArray array) {
    Tensor given = k.array(readConstant(array));
    Tensor indices = Promotion.to(DType.INT64, given);
    // A cast would make NaN index 0. As on PyTorch, it is out of range.
    return given.dtype().isFloat() ? k.where(k.isnan(given), Long.MIN_VALUE, indices) : indices;
  }

  /** Indices for the calls in which PyTorch does not count from the end. */
  Tensor readIndices(String name, NDArray array, long length) {
    return inRange(name, readIndices(array), length);
  }

  Tensor inRange(String name, Tensor indices, long length) {
    long[] values;
    try {
      values = indices.toLongArray();
    } catch (IllegalStateException isTraced) {
      // A trace has no values to look at, so the program has to fail when it runs.
      return k.take(k.arange(length, DType.INT64), k.where(k.less(indices, 0), length, indices));
    }
    for (long index : values) {
      if (index < 0 || index >= length) {
        throw new IllegalArgumentException(
            name + ": index " + index + " is out of range: it must be from 0 to " + (length - 1));
      }
    }
    return indices;
  }

  /** Images or sequences of DJL's layout, with the channels moved to the end. */
  Tensor readChannelsLast(NDArray array) {
    return array instanceof IsomerArray own
            && own.getManager().getEngine() == engine
            && own.view().isChannelsLast()
        ? own.view().readBase(this)
        : k.moveaxis(read(array), 1, -1);
  }

  Tensor fromBuffer(Buffer data, Shape shape, DataType type) {
    Buffer window = data.duplicate();
    DType dtype = Types.dtype(type);
    if (dtype.isComplex()) {
      // DJL gives this type the size of one of its parts.
      return k.viewAsComplex(fromBuffer(data, shape.add(2), DataType.FLOAT32));
    }
    BaseNDManager.validateBuffer(window, type, Math.toIntExact(shape.size()));
    if (window instanceof ByteBuffer bytes) {
      return Promotion.to(
          dtype, k.fromBytes(bytes, dtype == DType.BOOL ? DType.UINT8 : dtype, Types.shape(shape)));
    }
    // DJL hands over the bits of halves as shorts.
    Tensor given = k.array(window, Types.shape(shape));
    return dtype.isHalf() && window instanceof ShortBuffer
        ? k.view(given, dtype)
        : Promotion.to(dtype, given);
  }

  Tensor randomKey() {
    return k.random().key(engine.nextRandom().nextLong());
  }

  IsomerArray publish(Tensor value) {
    return publish(View.of(this, value));
  }

  IsomerArray publish(View view) {
    return IsomerArray.attached(manager, view);
  }

  NDList publish(List<Tensor> values) {
    return new NDList(values.stream().<NDArray>map(this::publish).toList());
  }

  IsomerArray publishChannelsLast(Tensor value) {
    return publish(View.ofChannelsLast(this, value));
  }

  void write(NDArray array, Tensor value) {
    IsomerArray.of(array).view().write(this, value);
  }

  /** An empty store that the value fits. */
  Store storeFor(Tensor value) {
    Types.dataType(value.dtype());
    return new Store(value.dtype(), Types.dims(value), device, tracing);
  }

  /** A handle that no scope will close. */
  Tensor own(Tensor value) {
    return scope.detach(value.duplicate());
  }

  /** Hands a tensor to the caller's scope. */
  Tensor keep(Tensor value) {
    return scope.keep(value);
  }

  /** A result of this call without its gradient. */
  Tensor constant(Tensor value) {
    return recording == null ? value : k.stopGradient(value);
  }

  /** From here on, what it reads carries no gradient. */
  void stopRecording() {
    collector = null;
    recording = null;
  }

  void recordEvenIfClosed(Collector closed) {
    if (collector == null && tracing == null) {
      collector = closed;
    }
  }

  /** For a tensor from outside, which may have been computed on one of this thread's tapes. */
  void adopt(Tensor tensor) {
    if (tracing == null && Types.hasGradients(tensor.dtype())) {
      recording = engine.autograd.recordingOf(k, tensor);
    }
  }

  /** Puts its results on a tape, if a collector is open. */
  @Nullable Recording record() {
    if (collector != null && recording == null) {
      recording = engine.autograd.recordingFor(collector, k);
    }
    return collector == null ? null : recording;
  }

  @Nullable Recording recordingOf(DType ofResult) {
    return Types.hasGradients(ofResult) ? recording : null;
  }

  void dependOn(Graph.Node input) {
    inputs.add(input);
    node = null;
  }

  /** Stands for its results, computed from all that it has read. */
  Graph.Node node(Recording on) {
    if (node == null) {
      node = on.graph.add(inputs);
    }
    return node;
  }
}
