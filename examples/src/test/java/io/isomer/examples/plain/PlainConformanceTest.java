package io.isomer.examples.plain;

import io.isomer.conformance.BackendConformance;
import io.isomer.spi.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("long")
class PlainConformanceTest extends BackendConformance {
  @Override
  protected Engine<?> createEngine() {
    return new PlainEngine();
  }

  @Override
  protected Path knownFailures() {
    return Path.of("plain-known-failures.txt");
  }
}
