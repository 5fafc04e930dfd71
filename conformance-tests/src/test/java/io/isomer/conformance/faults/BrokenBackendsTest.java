package io.isomer.conformance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.kit.Check;
import io.isomer.conformance.internal.kit.KitChecks;
import io.isomer.conformance.internal.kit.Subject;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Status;
import io.isomer.spi.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The suite and the fuzzer are themselves tested, on backends that are known to be wrong. */
class BrokenBackendsTest {
  private static final List<Check> SUITE = KitChecks.all(CaseReader.builtIn());

  @ParameterizedTest
  @EnumSource
  void theSuiteCatchesWrongValues(ValueFault fault) {
    assertThat(firstFailure(fault.engine, fault.op))
        .get()
        .extracting(Check.Ending::status)
        .isEqualTo(Status.FAILED);
  }

  @ParameterizedTest
  @EnumSource
  void theSuiteCatchesABrokenContract(EngineFault fault) {
    assertThat(firstFailure(fault.engine, fault.group).orElseThrow().message())
        .contains(fault.symptom);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("long")
  void theFuzzerFindsWrongValuesAndItsCaseReplays(ValueFault fault, @TempDir Path folder)
      throws IOException {
    try (Backend right = Backends.load("reference");
        Backend broken = Backends.of(fault.engine.get())) {
      Fuzzer fuzzer = new Fuzzer(List.of(right, broken), List.of(Operations.named(fault.op)));
      Fuzzer.Find find =
          IntStream.range(0, 60)
              .boxed()
              .flatMap(seed -> fuzzer.run(seed, 200, done -> {}).finds().stream())
              .findFirst()
              .orElseThrow();

      Case replayed =
          CaseReader.read(Files.writeString(folder.resolve("find.jsonl"), find.line())).get(0);

      assertThat(find.backend()).isSameAs(broken);
      assertThat(new CaseRunner(broken).check(replayed).status()).isEqualTo(Status.FAILED);
      assertThat(new CaseRunner(right).check(replayed).message()).isEmpty();
      // Only thousands of terms show a naive sum.
      if (fault != ValueFault.NAIVE_SUM) {
        assertThat(find.line()).as("shrunk").hasSizeLessThan(900);
      }
    }
  }

  /** Runs the suite until it fails, starting with the group that is likeliest to. */
  private static Optional<Check.Ending> firstFailure(Supplier<Engine<?>> engine, String group) {
    try (Subject subject = new Subject(engine, null)) {
      return SUITE.stream()
          .sorted(Comparator.comparing(check -> !check.group().equals(group)))
          .map(check -> check.run(subject))
          .filter(ending -> ending.status() != Status.PASSED)
          .findFirst();
    }
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_ANY,
      names = {".*GRADIENT.*", "SCATTER.*"})
  void finiteDifferencesAloneCatchABrokenGradientKernel(ValueFault fault) {
    try (Subject subject = new Subject(fault.engine, null)) {
      Check check =
          SUITE.stream()
              .filter(each -> each.id().equals(fault.op + "/finite-differences"))
              .findFirst()
              .orElseThrow();
      assertThat(check.run(subject).message()).contains("the slope along a random direction");
    }
  }
}
