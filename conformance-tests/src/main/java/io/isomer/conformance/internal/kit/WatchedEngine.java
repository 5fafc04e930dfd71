package io.isomer.conformance.internal.kit;

import io.isomer.DType;
import io.isomer.spi.Engine;
import io.isomer.spi.Executable;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Counts an engine's storage, and fails any operation that changes one of its inputs. */
final class WatchedEngine<S> extends ForwardingEngine<S> {
  private final Set<S> live =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  private final AtomicLong allocations = new AtomicLong();
  private final AtomicInteger strayReleases = new AtomicInteger();
  private final AtomicInteger closes = new AtomicInteger();

  private final AtomicInteger executables = new AtomicInteger();
  private final AtomicLong compilations = new AtomicLong();

  WatchedEngine(Engine<S> inner) {
    super(inner);
  }

  /** Compiled programs count too. */
  int liveStorages() {
    return live.size() + executables.get();
  }

  long allocations() {
    return allocations.get();
  }

  /** How often storage was released that was not live. */
  int strayReleases() {
    return strayReleases.get();
  }

  long compilations() {
    return compilations.get();
  }

  int closes() {
    return closes.get();
  }

  @Override
  public S upload(TensorType type, String device, Source source) {
    return made(super.upload(type, device, source));
  }

  @Override
  public S uploadStrings(TensorType type, String device, String[] values) {
    return made(super.uploadStrings(type, device, values));
  }

  @Override
  public S execute(Operation operation, List<S> inputs, String device) {
    long[] before = checksums(operation.inputs(), inputs);
    S result = super.execute(operation, inputs, device);
    boolean shared = inputs.stream().anyMatch(input -> input == result);
    int changed = Arrays.mismatch(before, checksums(operation.inputs(), inputs));
    if (changed >= 0) {
      if (!shared) {
        super.release(result);
      }
      throw new AssertionError(operation + " changed its input " + changed + " (TENSOR-2)");
    }
    return shared ? result : made(result);
  }

  @Override
  public @Nullable List<S> executeAll(Operation operation, List<S> inputs, String device) {
    long[] before = checksums(operation.inputs(), inputs);
    List<S> results = super.executeAll(operation, inputs, device);
    if (results != null && !Arrays.equals(before, checksums(operation.inputs(), inputs))) {
      results.forEach(super::release);
      throw new AssertionError(operation + " changed an input (TENSOR-2)");
    }
    return results == null ? null : results.stream().map(this::made).toList();
  }

  @Override
  public @Nullable Executable<S> compile(Program program, List<S> constants, String device) {
    Executable<S> inner = super.compile(program, constants, device);
    if (inner == null) {
      return null;
    }
    compilations.incrementAndGet();
    executables.incrementAndGet();
    return new Executable<>() {
      @Override
      public List<S> run(List<S> arguments) {
        List<S> all = Stream.concat(arguments.stream(), constants.stream()).toList();
        long[] before = checksums(program.arguments(), all);
        List<S> results = inner.run(arguments);
        int changed = Arrays.mismatch(before, checksums(program.arguments(), all));
        if (changed >= 0) {
          throw new AssertionError(
              "a compiled program changed its argument " + changed + " (TENSOR-2)");
        }
        for (S result : results) {
          if (!live.contains(result)) {
            made(result);
          }
        }
        return results;
      }

      @Override
      public void skipWarmUp() {
        inner.skipWarmUp();
      }

      @Override
      public void close() {
        executables.decrementAndGet();
        inner.close();
      }
    };
  }

  @Override
  public void release(S storage) {
    if (!live.remove(storage)) {
      strayReleases.incrementAndGet();
    }
    super.release(storage);
  }

  @Override
  public void close() {
    closes.incrementAndGet();
    super.close();
  }

  private S made(S storage) {
    allocations.incrementAndGet();
    live.add(storage);
    return storage;
  }

  private long[] checksums(List<TensorType> types, List<S> inputs) {
    return IntStream.range(0, inputs.size())
        .mapToLong(i -> checksum(inputs.get(i), types.get(i)))
        .toArray();
  }

  private long checksum(S storage, TensorType type) {
    if (type.dtype() == DType.STRING) {
      return Arrays.hashCode(super.downloadStrings(storage, type));
    }
    CRC32 sum = new CRC32();
    if (type.size() > 0) {
      super.download(storage, type, 0, type.byteSize(), (offset, window) -> sum.update(window));
    }
    return sum.getValue();
  }
}
