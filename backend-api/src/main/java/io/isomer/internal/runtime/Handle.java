package io.isomer.internal.runtime;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.types.Checks;
import io.isomer.spi.TensorType;
import java.lang.ref.Reference;
import java.util.function.Function;
import org.tensorflow.ndarray.Shape;

/** The tensor object that users hold. A subclass copies the elements out. */
public abstract class Handle implements Tensor {
  final EngineHost host;
  final Storage storage;
  final TensorType type;
  final Node node;

  final StorageRef ref;

  /** Takes over one reference to the storage. */
  protected Handle(EngineHost host, Storage storage, TensorType type, Node node) {
    this.node = node;
    this.host = host;
    this.storage = storage;
    this.type = type;
    this.ref = new StorageRef(this);
    host.memory.countTensors(1);
  }

  static Handle of(Tensor tensor, String name) {
    if (Checks.required(tensor, name) instanceof Handle handle) {
      return handle;
    }
    throw invalid(name + " was not made by a backend");
  }

  /** Gives the caller a reference to the storage, which then survives a close on another thread. */
  Storage pin(String call) {
    try {
      if (ref.isClosed() || !storage.tryRetain()) {
        throw closed(call);
      }
      return storage;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  IllegalStateException closed(String call) {
    return host.isClosed()
        ? host.closed(call)
        : storage.symbol() != null
            ? Symbol.leaked(call, type)
            : new IllegalStateException(
                call + ": the tensor " + type + " is closed" + ref.whereClosed());
  }

  /** Runs a reader while the tensor cannot be freed. */
  protected final <T> T read(String call, Function<Value, T> reader) {
    return host.call(
        storage.device,
        call,
        context -> {
          Value value = context.use(this, "the tensor");
          if (value.isTraced()) {
            throw Symbol.unreadable(call, type);
          }
          return context.untraced(() -> reader.apply(value.detached()));
        });
  }

  @Override
  public DType dtype() {
    return type.dtype();
  }

  @Override
  public Shape shape() {
    return Shape.of(type.dims());
  }

  @Override
  public int rank() {
    return type.rank();
  }

  @Override
  public long size() {
    return type.size();
  }

  @Override
  public String device() {
    return storage.device;
  }

  @Override
  public Backend backend() {
    return host.bind(storage.device);
  }

  @Override
  public Tensor duplicate() {
    return host.call(
        storage.device, "duplicate", context -> context.publish(context.use(this, "the tensor")));
  }

  @Override
  public boolean sharesStorageWith(Tensor other) {
    return other instanceof Handle handle && handle.storage.owner() == storage.owner();
  }

  @Override
  public boolean isClosed() {
    return ref.isClosed() || host.isClosed();
  }

  @Override
  public void close() {
    ref.close();
  }

  protected final TensorType type() {
    return type;
  }

  protected final boolean isTraced() {
    return storage.symbol() != null;
  }
}
