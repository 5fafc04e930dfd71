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

  /** The tape on which its results are, once it has read something that is on it. */
  private @Nullable Recording recording;

  private boolean records = true;

  private Call(IsomerManager manager, Device device, Backend k, Scope scope) {
    this.k = k;
    this.engine = manager.getEngine();
    this.tracing = engine.tracing.get();
    this.manager = manager;
    this.device = device;
    this.scope = scope;
  }

  static <T> T run(IsomerManager manager, Device device, Function<Call, T> body) {
    Backend k = manager.getEngine().on(device);
    manager.getEngine().autograd.dropSpentTape();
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
      Tensor value = own.view().read(this);
      return records ? value : constant(value);
    }
    return array.getDataType() == DataType.STRING
        ? k.array(array.toStringArray(), Types.shape(array.getShape()))
        : fromBuffer(array.toByteBuffer(), array.getShape(), array.getDataType());
  }

  @Nullable Tensor readIfGiven(@Nullable NDArray array) {
    return array == null ? null : read(array);
  }

  List<Tensor> read(List<NDArray> arrays) {
    return arrays.stream().map(this::read).toList();
  }

  /** Indices, which DJL often holds as floats, and on any device. */
  Tensor readIndices(NDArray array) {
    return k.array(read(array), DType.INT64);
  }

  /** Images or sequences of DJL's layout, with the channels moved to the end. */
  Tensor readChannelsLast(NDArray array) {
    return array instanceof IsomerArray own
            && own.getManager().getEngine() == engine
            && own.view().isChannelsLast()
        ? own.view().store.read(this)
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

  Store store(Tensor value) {
    Types.dataType(value.dtype());
    Store store = new Store(value.dtype(), Types.dims(value), device, tracing);
    store.write(this, value);
    return store;
  }

  /** A handle that no scope will close. */
  Tensor own(Tensor value) {
    return scope.detach(value.duplicate());
  }

  /** Hands a tensor to the caller's scope. */
  Tensor keep(Tensor value) {
    return scope.keep(value);
  }

  /** The value without its place on this thread's tape. */
  Tensor constant(Tensor value) {
    return engine.autograd.ofThisThread() == null ? value : k.stopGradient(value);
  }

  /** From here on, what it reads carries no gradient. */
  void stopRecording() {
    records = false;
    recording = null;
  }

  /** For a tensor from outside, which may have been computed on this thread's tape. */
  void assumeRecorded() {
    recording = engine.autograd.ofThisThread();
  }

  void noteRead(Store store, Tensor value, @Nullable Recording by) {
    if (tracing != null) {
      tracing.noteRead(store);
    } else if (records) {
      Recording open = store.gradient() == null ? by : engine.autograd.watch(this, store, value);
      if (open != null && open.isOpen()) {
        recording = open;
      }
    }
  }

  @Nullable Recording recordingOf(Tensor result) {
    return result.dtype().isFloat() || result.dtype().isComplex() ? recording : null;
  }
}
