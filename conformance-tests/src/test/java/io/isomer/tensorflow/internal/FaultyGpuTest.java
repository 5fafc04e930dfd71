package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.spi.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The mends for the GPU's faults, on a logical CPU that has those faults. */
class FaultyGpuTest {
  private static Engine<?> createEngine() {
    return new TensorFlowEngine(
        "tensorflow",
        new Settings(2, 0, Use.NEVER, Use.NEVER),
        device -> device.equals("cpu:1") ? new FaultyGpu() : null);
  }

  /** The two kinds left out repeat the cases' kernels many times, and double the time. */
  @Test
  @Tag("long")
  void theSuitePasses() {
    assertThat(
            Suite.failures(
                FaultyGpuTest::createEngine,
                "cpu:1",
                check -> !check.id().matches(".*/(finite-differences|every-operation)")))
        .isEmpty();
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
