package io.isomer.conformance;

import io.isomer.spi.Engine;

class TensorFlowTest extends BackendConformance {
  @Override
  protected Engine<?> createEngine() {
    return Engines.named("tensorflow");
  }

  @Override
  protected String device() {
    return "cpu:0";
  }
}
