package io.isomer.conformance;

import io.isomer.Backend;
import io.isomer.Backends;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(value = "hasGpu", disabledReason = "not run: TensorFlow finds no gpu:0")
class TensorFlowGpuTest extends TensorFlowTest {
  static boolean hasGpu() {
    try (Backend backend = Backends.load("tensorflow")) {
      return backend.devices().contains("gpu:0");
    }
  }

  @Override
  protected String device() {
    return "gpu:0";
  }
}
