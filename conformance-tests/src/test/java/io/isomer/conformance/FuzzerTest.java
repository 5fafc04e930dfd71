package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Status;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FuzzerTest {
  private static Fuzzer.Report fuzz(Engine<?> other, long seed, long programs) {
    try (Backend reference = Backends.load("reference");
        Backend backend = Backends.of(other)) {
      Fuzzer.Report report =
          new Fuzzer(List.of(reference, backend)).run(seed, programs, done -> {});
      assertThat(reference.memory().liveTensors() + backend.memory().liveTensors()).isZero();
      return report;
    }
  }

  private static List<String> messages(Fuzzer.Report report) {
    return report.finds().stream()
        .map(find -> find.result().message() + "\n" + find.line())
        .toList();
  }

  @Test
  void tensorFlowAgreesWithTheReferenceOnEveryOperation() {
    Fuzzer.Report report = fuzz(Engines.named("tensorflow"), 1, 4000);

    assertThat(messages(report)).isEmpty();
    assertThat(report.tallies().stream().map(Fuzzer.Tally::op)).containsAll(Operations.names());
  }

  @Test
  void compositionsAgreeWithTheKernelsThatReplaceThem() {
    assertThat(messages(fuzz(Engines.primitivesOnly(), 2, 3000))).isEmpty();
  }

  @Test
  void aGapIsAFindAndASeedGivesTheSameReport() {
    Supplier<Engine<?>> gappy =
        () -> Engines.only(operation -> operation.code() != OpCode.MATMUL, Engines.reference());

    Fuzzer.Report first = fuzz(gappy.get(), 3, 300);
    Fuzzer.Report second = fuzz(gappy.get(), 3, 300);

    assertThat(first.finds())
        .isNotEmpty()
        .allMatch(find -> find.result().status() == Status.UNSUPPORTED);
    assertThat(messages(second)).isEqualTo(messages(first));
    assertThat(second.tallies())
        .isEqualTo(first.tallies())
        .isNotEqualTo(fuzz(gappy.get(), 4, 300).tallies());
  }

  @Test
  void compiledProgramsCaptureTheValuesThatDecideAShape() {
    List<OpSpec> operations =
        Stream.of("nonzero", "unique", "equal").map(Operations::named).toList();
    try (Backend reference = Backends.load("reference")) {
      Fuzzer fuzzer = new Fuzzer(List.of(reference), operations, Mode.COMPILED);

      assertThat(messages(fuzzer.run(1, 300, done -> {}))).isEmpty();
    }
  }

  @Test
  void oneBackendIsNotEnough() {
    try (Backend reference = Backends.load("reference")) {
      assertThatThrownBy(() -> new Fuzzer(List.of(reference))).hasMessageContaining("needs two");
    }
  }
}
