package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.BackendConformance;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.spi.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The mends for the GPU's faults, on a logical CPU that has those faults. */
class FaultyGpuTest extends BackendConformance {
  @Override
  protected Engine<?> createEngine() {
    return new TensorFlowEngine(
        "tensorflow",
        new Settings(2, 0, Use.NEVER, Use.NEVER),
        device -> device.equals("cpu:1") ? new FaultyGpu() : null);
  }

  @Test
  void itAgreesWithTheReferenceOnPowersAndExtremes() {
    try (Backend reference = Backends.load("reference");
        Backend gpu = Backends.of(createEngine())) {
      List<OpSpec> operations =
          Stream.of("power", "max", "min", "argmax", "logsumexp", "softmax")
              .map(Operations::named)
              .toList();
      assertThat(gpu.device()).isEqualTo("cpu:1");
      assertThat(new Fuzzer(List.of(reference, gpu), operations).run(1, 1500, done -> {}).finds())
          .extracting(Fuzzer.Find::line)
          .isEmpty();
    }
  }
}
