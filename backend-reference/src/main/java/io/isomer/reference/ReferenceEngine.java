package io.isomer.reference;

import io.isomer.BackendInfo;
import io.isomer.MemoryLimitException;
import io.isomer.reference.internal.plain.Gathers;
import io.isomer.reference.internal.plain.Kernels;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.tuned.FloatLoops;
import io.isomer.reference.internal.tuned.Scheduler;
import io.isomer.reference.internal.tuned.TunedKernels;
import io.isomer.spi.Engine;
import io.isomer.spi.Executable;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds tensors in Java arrays, and sends each primitive to its kernel. */
final class ReferenceEngine implements Engine<Store> {

  private static final long MAX_IDLE_BYTES = 256 << 20;

  private final BackendInfo info;
  private final Allocator allocator =
      new Allocator(Math.min(MAX_IDLE_BYTES, Runtime.getRuntime().maxMemory() / 8));

  ReferenceEngine(String name) {
    String version =
        Objects.requireNonNullElse(
            getClass().getPackage().getImplementationVersion(), "unpackaged");
    this.info =
        BackendInfo.of(name, version, List.of("cpu:0"))
            .withLongSums()
            .withDetail(
                "storage",
                "the Java heap, of at most " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB")
            .withDetail("vectors", FloatLoops.BEST.toString());
  }

  @Override
  public BackendInfo info() {
    return info;
  }

  @Override
  public Store upload(TensorType type, String device, Source source) {
    Store store;
    try {
      store = Store.allocate(type);
    } catch (OutOfMemoryError e) {
      throw heapFull(type);
    }
    source.fill(0, ByteBuffer.wrap(store.bytes()));
    return store;
  }

  @Override
  public void download(Store storage, TensorType type, long offset, long length, Sink sink) {
    sink.accept(offset, ByteBuffer.wrap(storage.bytes(), (int) offset, (int) length));
  }

  @Override
  public Store uploadStrings(TensorType type, String device, String[] values) {
    return new Store(values);
  }

  @Override
  public String[] downloadStrings(Store storage, TensorType type) {
    return storage.strings().clone();
  }

  @Override
  public boolean supports(Operation operation, String device) {
    return Kernels.has(operation) || TunedKernels.has(operation);
  }

  @Override
  public Store execute(Operation operation, List<Store> inputs, String device) {
    try {
      return TunedKernels.best(operation).run(inputs, allocator);
    } catch (OutOfMemoryError e) {
      throw heapFull(operation.result());
    }
  }

  @Override
  public List<Store> executeAll(Operation operation, List<Store> inputs, String device) {
    try {
      return TunedKernels.best(operation).runAll(inputs, allocator);
    } catch (OutOfMemoryError e) {
      throw heapFull(operation.result());
    }
  }

  @Override
  public boolean updateInPlace(Operation update, List<Store> inputs, String device) {
    Gathers.update(update, inputs, inputs.get(0));
    return true;
  }

  /** Branches and loops are left to backend-api, which offers their bodies separately. */
  @Override
  public @Nullable Executable<Store> compile(
      Program program, List<Store> constants, String device) {
    return program.steps().stream().allMatch(step -> step.action() instanceof Program.Compute)
        ? Scheduler.schedule(program, constants, allocator)
        : null;
  }

  private static MemoryLimitException heapFull(TensorType type) {
    return new MemoryLimitException(
        "the Java heap has no room for "
            + type
            + " ("
            + type.byteSize()
            + " bytes): close tensors, or raise -Xmx");
  }

  @Override
  public void release(Store storage) {
    allocator.giveBack(storage);
  }
}
