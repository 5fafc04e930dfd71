package io.isomer.conformance;

import io.isomer.spi.Engine;

/** Covers every composition that backend-api falls back on. */
class PrimitivesOnlyTest extends BackendConformance {
  @Override
  protected Engine<?> createEngine() {
    return Engines.primitivesOnly();
  }
}
