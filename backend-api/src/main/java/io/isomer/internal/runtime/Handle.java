package io.isomer.internal.runtime;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.internal.data.Printer;
import io.isomer.internal.data.ReadableTensor;
import io.isomer.internal.types.Checks;
import io.isomer.spi.TensorType;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** A user's claim on a storage. Reading is left to {@link ReadableTensor}. */
final class Handle extends ReadableTensor {
  final EngineHost host;
  final Storage storage;
  final TensorType type;
  final Node node;

  /** The scope that will close it. Only that scope's thread writes this. */
  @Nullable ThreadScope scope;

  private final Claim claim;
  private final Cleaner.Cleanable cleanable;

  /** The part that outlives a forgotten handle. The cleaner runs it at most once. */
  private static final class Claim implements Runnable {
    private final EngineHost host;
    private final Storage storage;
    private final LeakTracker.@Nullable Origin origin;
    private volatile boolean closed;

    Claim(EngineHost host, Storage storage, LeakTracker.@Nullable Origin origin) {
      this.host = host;
      this.storage = storage;
      this.origin = origin;
    }

    @Override
    public void run() {
      host.release(storage, 1);
      if (!closed) {
        Collector.noteForgotten();
      }
      if (origin != null) {
        host.ledger.tracker.closed(origin, !closed && !host.isClosed());
      }
    }
  }

  /** Takes over one of the storage's users. */
  Handle(EngineHost host, Storage storage, TensorType type, Node node) {
    this.node = node;
    this.host = host;
    this.storage = storage;
    this.type = type;
    this.claim = new Claim(host, storage, host.ledger.tracker.opened(type));
    this.cleanable = Collector.CLEANER.register(this, claim);
    host.ledger.countTensors(1);
  }

  static Handle of(Tensor tensor, String name) {
    if (Checks.required(tensor, name) instanceof Handle handle) {
      return handle;
    }
    throw refuse(name + " was not made by a backend");
  }

  /** Makes the caller a user of the storage, which then survives a close on another thread. */
  Storage pin(String call) {
    try {
      if (claim.closed || !storage.tryRetain()) {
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
        : new IllegalStateException(call + ": the tensor " + type + " is closed");
  }

  @Override
  protected <T> T read(String call, Function<Value, T> reader) {
    return host.call(storage.device, call, frame -> reader.apply(frame.use(this, "the tensor")));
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
    return read("duplicate", value -> value.frame().publish(value));
  }

  @Override
  public boolean sharesStorageWith(Tensor other) {
    return other instanceof Handle handle && handle.storage.owner() == storage.owner();
  }

  @Override
  public boolean isClosed() {
    return claim.closed || host.isClosed();
  }

  @Override
  public void close() {
    claim.closed = true;
    cleanable.clean();
  }

  @Override
  public String toString() {
    String header = Printer.header(type, storage.device);
    try {
      return header + "\n" + read("toString", Printer::values);
    } catch (IllegalStateException e) {
      if (!isClosed()) {
        throw e;
      }
      return header + " (closed)";
    }
  }
}
