package io.isomer.internal.runtime;

import io.isomer.Backend;
import io.isomer.BackendInfo;
import io.isomer.Memory;
import io.isomer.MemoryLimitException;
import io.isomer.Scope;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Owns one engine: every call to it enters here, and none does after it has been closed. */
public final class EngineHost {

  final MemoryTracker memory;
  final Allocator allocator;
  final OpSet ops;

  @SuppressWarnings("ThreadLocalUsage") // Each backend has its own stack of scopes.
  final ThreadLocal<@Nullable ThreadScope> innermostScope = new ThreadLocal<>();

  final Engine<Object> engine;

  @SuppressWarnings("ThreadLocalUsage") // Each backend is traced apart from the others.
  private final ThreadLocal<@Nullable Trace> innermostTrace = new ThreadLocal<>();

  /** Saves a backend that never traces the look-up at each call. */
  private volatile boolean hasTraced;

  private final Cleaner.Cleanable closeEngine;
  private final BackendInfo info;
  private final CloseGuard guard = new CloseGuard(this::shutDown);
  private final Facade facade;

  /**
   * Without it, the engine's {@code compile} would not expect an op with several results either.
   */
  private final boolean hasExecuteAll;

  /** Makes the objects that users hold, whose methods are written on top of this package. */
  public interface Facade {
    Backend bind(EngineHost host, String device);

    /** A tensor that takes over one reference to the storage. */
    Handle newTensor(EngineHost host, Storage storage, TensorType type, Node node);
  }

  @SuppressWarnings("unchecked") // The engine only ever gets back its own handles.
  public EngineHost(Engine<?> engine, OpSet ops, Facade facade) {
    this.engine = (Engine<Object>) engine;
    this.info = engine.info();
    this.hasExecuteAll = overridesExecuteAll(engine);
    this.ops = ops;
    this.facade = facade;
    this.memory = new MemoryTracker(info.memoryLimit());
    this.allocator = new Allocator(this.engine, info, memory, ops);
    // Every handle refers to the host, so an unreachable host has no storage left.
    this.closeEngine = Collector.CLEANER.register(this, engine::close);
  }

  public BackendInfo info() {
    return info;
  }

  public String defaultDevice() {
    return info.devices().get(0);
  }

  public Memory memory() {
    return memory;
  }

  public Backend bind(String device) {
    return facade.bind(this, device);
  }

  Handle newTensor(Storage storage, TensorType type, Node node) {
    return facade.newTensor(this, storage, type, node);
  }

  public Scope openScope() {
    return openScope(ScopeRole.PLAIN);
  }

  public Scope openScope(ScopeRole role) {
    requireOpen("scope");
    return new ThreadScope(this, role);
  }

  /**
   * Keeps transforms from closing what a custom gradient may have captured, while tapes can call
   * it.
   */
  public void deferScopes(int tapes) {
    ThreadScope innermost = innermostScope.get();
    if (innermost != null) {
      innermost.defer(tapes);
    }
  }

  /** The trace that this thread's ops go to, if any. */
  public @Nullable Trace trace() {
    return hasTraced ? innermostTrace.get() : null;
  }

  void setTrace(@Nullable Trace trace) {
    hasTraced = true;
    innermostTrace.set(trace);
  }

  public void requireOpen(String call) {
    if (isClosed()) {
      throw closed(call);
    }
  }

  public void close() {
    guard.close();
  }

  /** Runs a call in a context, and prefixes error messages with its name. */
  public <T> T call(String device, String name, Function<OpContext, T> body) {
    try {
      return enter(device, name, body);
    } catch (IllegalArgumentException | MemoryLimitException | OutOfMemoryError e) {
      throw ErrorMessages.named(name, e);
    }
  }

  /**
   * Runs a body in a context, and frees all that it does not publish. Exceptions pass as they are.
   */
  public <T> T enter(String device, String name, Function<OpContext, T> body) {
    if (!guard.tryEnter()) {
      throw closed(name);
    }
    OpContext context = new OpContext(this, device, name);
    try {
      return body.apply(context);
    } finally {
      try {
        context.end();
      } finally {
        guard.leave();
      }
    }
  }

  /**
   * Releases one reference to a storage, from outside any call. A closed backend has freed it
   * already.
   */
  void release(Storage storage, int handles) {
    if (guard.tryEnter()) {
      try {
        memory.countTensors(-handles);
        allocator.release(storage);
      } finally {
        guard.leave();
      }
    }
  }

  private void shutDown() {
    try {
      memory.drain().forEach(allocator::free);
    } finally {
      closeEngine.clean();
      Reference.reachabilityFence(this);
    }
  }

  boolean isClosed() {
    return guard.isClosed();
  }

  IllegalStateException closed(String call) {
    return new IllegalStateException(call + ": the backend " + info.name() + " is closed");
  }

  public boolean supports(Operation operation, String device) {
    return (hasExecuteAll || operation.results().size() == 1)
        && ops.mayOffer(operation, info)
        && engine.supports(operation, device);
  }

  private static boolean overridesExecuteAll(Engine<?> engine) {
    return Arrays.stream(engine.getClass().getMethods())
        .anyMatch(
            method ->
                method.getName().equals("executeAll")
                    && method.getDeclaringClass() != Engine.class);
  }
}
