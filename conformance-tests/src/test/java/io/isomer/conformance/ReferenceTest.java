package io.isomer.conformance;

import io.isomer.spi.Engine;

class ReferenceTest extends BackendConformance {
  @Override
  protected Engine<?> createEngine() {
    return Engines.reference();
  }
}
