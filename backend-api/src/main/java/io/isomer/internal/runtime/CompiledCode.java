package io.isomer.internal.runtime;

import io.isomer.spi.Executable;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An engine's {@link Executable}. The memory tracker knows it, so that closing the backend closes
 * it too.
 */
public final class CompiledCode {
  private final EngineHost host;
  private final Storage storage;
  private final Storage[] constants;
  private final List<TensorType> results;
  private final long peakBytes;

  record Held(Executable<Object> executable) {}

  private CompiledCode(
      EngineHost host, Storage storage, Storage[] constants, Program program, long peakBytes) {
    List<TensorType> types = program.types();
    this.host = host;
    this.storage = storage;
    this.constants = constants;
    this.results = program.results().stream().map(types::get).toList();
    this.peakBytes = peakBytes;
  }

  /** Null if the engine declines. The caller keeps the constants alive. */
  public static @Nullable CompiledCode compile(
      OpContext context, Program program, List<Value> constants, long peakBytes) {
    EngineHost host = context.host();
    Storage[] fixed = host.allocator.real(constants.toArray(Value[]::new));
    Executable<Object> executable =
        host.engine.compile(program, OpContext.listOf(fixed, Storage::data), context.device());
    return executable == null
        ? null
        : new CompiledCode(
            host,
            host.memory.add(new Storage(new Held(executable), context.device(), 0, null)),
            fixed,
            program,
            peakBytes);
  }

  /** While it runs, it reserves the memory that its ops would take if run one by one. */
  public List<Value> run(OpContext context, List<Value> arguments) {
    Storage[] inputs = host.allocator.real(arguments.toArray(Value[]::new));
    List<Object> handles = OpContext.listOf(inputs, Storage::data);
    Executable<Object> executable = ((Held) storage.data()).executable();
    List<Object> made =
        host.allocator.withReserved(
            "the compiled function", peakBytes, () -> executable.run(handles));
    List<Value> values = new ArrayList<>(results.size());
    IdentityHashMap<Object, Storage> fresh = new IdentityHashMap<>();
    long kept = 0;
    for (int i = 0; i < results.size(); i++) {
      Object data = made.get(i);
      Storage same = fresh.containsKey(data) ? fresh.get(data) : Allocator.holderOf(data, inputs);
      same = same != null ? same : Allocator.holderOf(data, constants);
      Storage result =
          same != null
              ? same.retain()
              : host.memory.add(new Storage(data, storage.device, results.get(i).byteSize(), null));
      kept += same != null ? 0 : result.bytes;
      fresh.put(data, result);
      values.add(context.hold(result, results.get(i), new Node()));
    }
    host.memory.giveBack(peakBytes - kept);
    return values;
  }

  public void skipWarmUp() {
    ((Held) storage.data()).executable().skipWarmUp();
  }

  public void release() {
    host.release(storage, 0);
  }
}
