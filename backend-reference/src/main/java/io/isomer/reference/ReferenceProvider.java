package io.isomer.reference;

import io.isomer.spi.Engine;
import io.isomer.spi.EngineProvider;
import java.util.ServiceLoader;

/** Makes the pure-Java backend known under the name {@code reference}. */
public final class ReferenceProvider implements EngineProvider {
  /** For {@link ServiceLoader}, and for tests that wrap the engine. */
  public ReferenceProvider() {}

  @Override
  public String name() {
    return "reference";
  }

  @Override
  public int priority() {
    return 10;
  }

  @Override
  public Engine<?> open() {
    return new ReferenceEngine(name());
  }
}
