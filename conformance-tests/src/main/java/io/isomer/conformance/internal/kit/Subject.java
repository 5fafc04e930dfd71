package io.isomer.conformance.internal.kit;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.spi.Engine;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The engine under test, watched, and the backend over it. */
public final class Subject implements AutoCloseable {
  private final Supplier<? extends Engine<?>> factory;
  private final WatchedEngine<?> engine;
  private final Backend owner;
  private final Backend backend;
  private @Nullable Boolean compiles;

  /** Starts an engine, bound to a device or, if that is null, to its default one. */
  public Subject(Supplier<? extends Engine<?>> factory, @Nullable String device) {
    this.factory = factory;
    this.engine = new WatchedEngine<>(factory.get());
    this.owner = Backends.of(engine);
    try {
      this.backend = device == null ? owner : owner.on(device);
    } catch (IllegalArgumentException e) {
      owner.close();
      throw e;
    }
  }

  public Backend backend() {
    return backend;
  }

  /** Whether the engine compiles programs itself. */
  boolean compiles() {
    if (compiles == null) {
      Scope scope = backend.scope();
      try (scope;
          Compiled sum = backend.compile(in -> List.of(in.get(0).plus(in.get(0))))) {
        sum.apply(List.of(backend.array(1f)));
        compiles = engine.compilations() > 0;
      } catch (UnsupportedOperationException cannotEvenAdd) {
        compiles = false;
      }
    }
    return compiles;
  }

  WatchedEngine<?> engine() {
    return engine;
  }

  /** A second engine of the same kind, which the caller closes. */
  Subject another() {
    return new Subject(factory, backend.device());
  }

  @Override
  public void close() {
    owner.close();
  }
}
