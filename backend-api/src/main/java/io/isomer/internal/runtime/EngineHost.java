package io.isomer.internal.runtime;

import io.isomer.Backend;
import io.isomer.BackendInfo;
import io.isomer.DType;
import io.isomer.Memory;
import io.isomer.MemoryLimitException;
import io.isomer.Scope;
import io.isomer.internal.compose.LongSums;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Owns one engine: every call to it is made here, and none after it has been closed. */
public final class EngineHost {
  private static final int CLOSED = 1 << 30;

  final Ledger ledger;

  @SuppressWarnings("ThreadLocalUsage") // Each backend has its own stack of scopes.
  final ThreadLocal<@Nullable ThreadScope> innermostScope = new ThreadLocal<>();

  private final Engine<Object> engine;
  private final Cleaner.Cleanable closeEngine;
  private final BackendInfo info;
  private final BiFunction<EngineHost, String, Backend> binder;

  /** The calls in flight, plus {@link #CLOSED}. Whoever leaves a closed host last frees it. */
  private final AtomicInteger state = new AtomicInteger();

  @SuppressWarnings("unchecked") // The engine only ever gets back its own handles.
  public EngineHost(Engine<?> engine, BiFunction<EngineHost, String, Backend> binder) {
    this.engine = (Engine<Object>) engine;
    this.info = engine.info();
    this.binder = binder;
    this.ledger = new Ledger(info.memoryLimit());
    // Every handle refers to the host, so a forgotten host has no storage left.
    this.closeEngine = Collector.CLEANER.register(this, engine::close);
  }

  public BackendInfo info() {
    return info;
  }

  public Memory memory() {
    return ledger;
  }

  public Backend bind(String device) {
    return binder.apply(this, device);
  }

  public Scope openScope() {
    requireOpen("scope");
    return new ThreadScope(this);
  }

  public void requireOpen(String call) {
    if (isClosed()) {
      throw closed(call);
    }
  }

  public void close() {
    if (tryEnter()) {
      state.updateAndGet(seen -> seen | CLOSED);
      leave();
    }
  }

  boolean isClosed() {
    return state.get() >= CLOSED;
  }

  IllegalStateException closed(String call) {
    return new IllegalStateException(call + ": the backend " + info.name() + " is closed");
  }

  boolean tryEnter() {
    for (int seen = state.get(); seen < CLOSED; seen = state.get()) {
      if (state.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  void leave() {
    boolean last = state.decrementAndGet() == CLOSED;
    try {
      if (last) {
        ledger.drain().forEach(storage -> engine.release(storage.takeData()));
      }
    } finally {
      if (last) {
        closeEngine.clean();
      }
      Reference.reachabilityFence(this);
    }
  }

  // What follows is called only between tryEnter and leave.

  boolean supports(Operation operation, String device) {
    return (info.takesLongSums() || !LongSums.covers(operation))
        && engine.supports(operation, device);
  }

  Storage execute(Operation operation, Value[] inputs, String device) {
    List<Object> arguments = Frame.listOf(inputs, input -> input.storage.data());
    if (operation.code() == OpCode.RESHAPE || operation.code() == OpCode.VIEW) {
      Object data = run(operation, arguments, device);
      Storage same = holderOf(data, inputs);
      return same != null
          ? same.retain()
          : ledger.add(new Storage(data, device, 0, inputs[0].storage.owner().retain()));
    }
    StringSizes strings =
        operation.result().dtype() == DType.STRING ? StringSizes.of(operation, inputs) : null;
    long bytes = strings == null ? operation.result().byteSize() : strings.bytes();
    Object data =
        allocate(operation.result(), bytes, () -> run(operation, arguments, device), () -> true);
    Storage same = holderOf(data, inputs);
    if (same != null) {
      ledger.giveBack(bytes);
      return same.retain();
    }
    return adopt(data, bytes, device, strings);
  }

  private Object run(Operation operation, List<Object> arguments, String device) {
    try {
      return Objects.requireNonNull(
          engine.execute(operation, arguments, device), "the engine returned null");
    } catch (IllegalArgumentException e) {
      // The arguments were valid, so this must not pass for a refusal.
      throw new IllegalStateException(
          "backend " + info.name() + " failed on " + operation + ": " + e.getMessage(), e);
    }
  }

  private static @Nullable Storage holderOf(Object data, Value[] inputs) {
    for (Value input : inputs) {
      if (input.storage.data() == data) {
        return input.storage;
      }
      if (input.storage.owner().data() == data) {
        return input.storage.owner();
      }
    }
    return null;
  }

  Storage upload(TensorType type, String device, Engine.Source source) {
    WindowOrder order = new WindowOrder(0, type.byteSize());
    Engine.Source checked = (offset, window) -> source.fill(offset, order.admit(offset, window));
    Storage storage =
        adopt(
            allocate(
                type,
                type.byteSize(),
                () -> engine.upload(type, device, checked),
                order::isUntouched),
            type.byteSize(),
            device,
            null);
    try {
      order.requireComplete();
    } catch (IllegalStateException e) {
      release(storage);
      throw e;
    }
    return storage;
  }

  Storage uploadStrings(TensorType type, String device, String[] values) {
    StringSizes sizes = StringSizes.of(values);
    return adopt(
        allocate(type, sizes.bytes(), () -> engine.uploadStrings(type, device, values), () -> true),
        sizes.bytes(),
        device,
        sizes);
  }

  private Storage adopt(Object data, long bytes, String device, @Nullable StringSizes strings) {
    Storage storage = new Storage(data, device, bytes, null);
    storage.longestString = strings == null ? 0 : strings.longest();
    return ledger.add(storage);
  }

  private Object allocate(
      TensorType type, long bytes, Supplier<Object> allocation, BooleanSupplier repeatable) {
    if (bytes > info.maxTensorBytes() && info.maxTensorBytes() > Integer.MAX_VALUE) {
      // Only strings get here. With a GPU no other limit stands between them and the host's memory.
      throw new MemoryLimitException(
          type
              + " needs "
              + bytes
              + " bytes, past the limit of "
              + info.maxTensorBytes()
              + " for one tensor");
    }
    ledger.reserve(type, bytes);
    try {
      try {
        return allocation.get();
      } catch (MemoryLimitException e) {
        if (!repeatable.getAsBoolean()) {
          throw e;
        }
        Collector.collect();
        return allocation.get();
      }
    } catch (RuntimeException | Error e) {
      ledger.giveBack(bytes);
      throw e;
    }
  }

  void download(Value value, long offset, long length, Engine.Sink sink) {
    WindowOrder order = new WindowOrder(offset, length);
    engine.download(
        value.storage.data(),
        value.type(),
        offset,
        length,
        (at, window) -> sink.accept(at, order.admit(at, window)));
    order.requireComplete();
  }

  String[] downloadStrings(Value value) {
    return engine.downloadStrings(value.storage.data(), value.type());
  }

  void release(Storage storage) {
    if (!storage.drop()) {
      return;
    }
    ledger.remove(storage);
    try {
      engine.release(storage.takeData());
    } finally {
      if (storage.base != null) {
        release(storage.base);
      } else {
        ledger.giveBack(storage.bytes);
      }
    }
  }
}
