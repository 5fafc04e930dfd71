package io.isomer.internal.runtime;

import io.isomer.BackendInfo;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Allocates, reads and frees an engine's storage, and keeps the memory tracker up to date. Only a
 * call that has entered the {@link EngineHost} uses it.
 */
final class Allocator {
  private final Engine<Object> engine;
  private final OpSet ops;
  private final BackendInfo info;
  private final MemoryTracker memory;

  Allocator(Engine<Object> engine, BackendInfo info, MemoryTracker memory, OpSet ops) {
    this.ops = ops;
    this.engine = engine;
    this.info = info;
    this.memory = memory;
  }

  Storage execute(Operation operation, Value[] inputs, String device) {
    Storage[] sources = real(inputs);
    if (ops.mayDefer(operation)) {
      return new Storage(new Deferred(operation, sources[0]), device, 0, null);
    }
    return compute(
        operation,
        sources,
        device,
        operation.result().dtype() == DType.STRING ? StringSizes.of(operation, inputs) : null);
  }

  /** Returns null if the engine declines after all. */
  @Nullable List<Storage> executeAll(Operation operation, Value[] inputs, String device) {
    List<Object> arguments = OpContext.listOf(real(inputs), Storage::data);
    long bytes = operation.results().stream().mapToLong(TensorType::byteSize).sum();
    Supplier<Optional<List<Object>>> call =
        () -> {
          try {
            return Optional.ofNullable(engine.executeAll(operation, arguments, device));
          } catch (IllegalArgumentException e) {
            throw engineFailure(operation, e);
          }
        };
    List<Object> made = withReserved(operation.code(), bytes, call).orElse(null);
    if (made == null) {
      memory.giveBack(bytes);
      return null;
    }
    return IntStream.range(0, made.size())
        .mapToObj(i -> adopt(made.get(i), operation.results().get(i).byteSize(), device, null))
        .toList();
  }

  /** Reserves memory for a call to the engine. If the call fails, the reservation is released. */
  <T> T withReserved(Object what, long bytes, Supplier<T> call) {
    memory.reserve(what, bytes);
    try {
      return call.get();
    } catch (RuntimeException | Error e) {
      return recover(e, bytes, true, call);
    }
  }

  Storage compute(
      Operation operation, Storage[] inputs, String device, @Nullable StringSizes strings) {
    List<Object> arguments = OpContext.listOf(inputs, Storage::data);
    if (operation.code() == OpCode.RESHAPE || operation.code() == OpCode.VIEW) {
      Object data = run(operation, arguments, device);
      Storage same = holderOf(data, inputs);
      return same != null
          ? same.retain()
          : memory.add(new Storage(data, device, 0, inputs[0].owner().retain()));
    }
    long bytes = strings == null ? operation.result().byteSize() : strings.bytes();
    reserve(operation.result(), bytes);
    Object data;
    try {
      data = run(operation, arguments, device);
    } catch (RuntimeException | Error e) {
      data = recover(e, bytes, true, () -> run(operation, arguments, device));
    }
    Storage same = holderOf(data, inputs);
    if (same != null) {
      memory.giveBack(bytes);
      return same.retain();
    }
    return adopt(data, bytes, device, strings);
  }

  /** The storage that holds a value's elements, which are computed now if they were deferred. */
  Storage real(Value value) {
    Storage storage = value.storage();
    if (storage.symbol() != null) {
      throw Symbol.unreadable(value.context().call(), value.type());
    }
    return storage.data() instanceof Deferred deferred ? deferred.result(this) : storage;
  }

  Storage[] real(Value[] values) {
    Storage[] storages = new Storage[values.length];
    for (int i = 0; i < values.length; i++) {
      storages[i] = real(values[i]);
    }
    return storages;
  }

  boolean updateInPlace(Operation update, Value[] inputs, String device) {
    return engine.updateInPlace(update, OpContext.listOf(real(inputs), Storage::data), device);
  }

  private Object run(Operation operation, List<Object> arguments, String device) {
    try {
      return Objects.requireNonNull(
          engine.execute(operation, arguments, device), "the engine returned null");
    } catch (IllegalArgumentException e) {
      throw engineFailure(operation, e);
    }
  }

  /** The arguments were valid, so the engine's exception must not look like an argument error. */
  private IllegalStateException engineFailure(Operation operation, IllegalArgumentException cause) {
    return new IllegalStateException(
        "backend " + info.name() + " failed on " + operation + ": " + cause.getMessage(), cause);
  }

  static @Nullable Storage holderOf(Object data, Storage[] inputs) {
    for (Storage input : inputs) {
      if (input.data() == data) {
        return input;
      }
      if (input.owner().data() == data) {
        return input.owner();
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
    return memory.add(storage);
  }

  private Object allocate(
      TensorType type, long bytes, Supplier<Object> allocation, BooleanSupplier repeatable) {
    reserve(type, bytes);
    try {
      return allocation.get();
    } catch (RuntimeException | Error e) {
      return recover(e, bytes, repeatable.getAsBoolean(), allocation);
    }
  }

  private void reserve(TensorType type, long bytes) {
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
    memory.reserve(type, bytes);
  }

  /**
   * After a failed allocation: retries if garbage collection may have freed memory, or else
   * releases the reserved bytes.
   */
  private <T> T recover(Throwable failure, long bytes, boolean repeatable, Supplier<T> again) {
    try {
      if (failure instanceof Error error) {
        throw error;
      }
      if (!(repeatable && failure instanceof MemoryLimitException)) {
        throw (RuntimeException) failure;
      }
      Collector.collect();
      return again.get();
    } catch (RuntimeException | Error e) {
      memory.giveBack(bytes);
      throw e;
    }
  }

  void download(Value value, long offset, long length, Engine.Sink sink) {
    WindowOrder order = new WindowOrder(offset, length);
    engine.download(
        real(value).data(),
        value.type(),
        offset,
        length,
        (at, window) -> sink.accept(at, order.admit(at, window)));
    order.requireComplete();
  }

  String[] downloadStrings(Value value) {
    return engine.downloadStrings(real(value).data(), value.type());
  }

  void release(Storage storage) {
    if (storage.symbol() != null || !storage.drop()) {
      return;
    }
    if (storage.data() instanceof Deferred deferred) {
      storage.takeData();
      release(deferred.held());
      return;
    }
    memory.remove(storage);
    try {
      free(storage);
    } finally {
      if (storage.base != null) {
        release(storage.base);
      } else {
        memory.giveBack(storage.bytes);
      }
    }
  }

  void free(Storage storage) {
    Object data = storage.takeData();
    if (data instanceof CompiledCode.Held code) {
      code.executable().close();
    } else {
      engine.release(data);
    }
  }
}
