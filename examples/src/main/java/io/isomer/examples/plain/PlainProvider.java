package io.isomer.examples.plain;

import io.isomer.spi.Engine;
import io.isomer.spi.EngineProvider;

/** Makes the backend known under the name {@code plain}. */
public final class PlainProvider implements EngineProvider {
  @Override
  public String name() {
    return PlainEngine.NAME;
  }

  @Override
  public Engine<?> open() {
    return new PlainEngine();
  }
}
