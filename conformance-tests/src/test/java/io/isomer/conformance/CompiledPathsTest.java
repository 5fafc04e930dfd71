package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.kit.LargeProgram;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The suite and the fuzzers on the paths that small compiled cases miss: tensors that are large
 * enough for XLA, and SavedModels. The profile "long" runs this class again with oneDNN on.
 *
 * <p>Each case takes a compilation or a load, so the suite is sampled. {@code -Disomer.thorough=N}
 * runs N times as much; the whole suite is 20.
 */
class CompiledPathsTest {
  private static final int THOROUGH = Integer.getInteger("isomer.thorough", 1);
  private static final int ONE_CASE_IN = Math.max(1, 20 / THOROUGH);

  private final Logger log = Logger.getLogger("io.isomer");
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  @TempDir Path folder;
  private Serving serving;

  @BeforeEach
  void listen() {
    log.setFilter(record -> warnings.add(record.getMessage()));
    serving = new Serving(folder);
  }

  /** A backend that gave up on XLA would pass for the wrong reason. */
  @AfterEach
  void xlaWasNeverGivenUp() {
    log.setFilter(null);
    assertThat(warnings).isEmpty();
  }

  /** Checks each of some numbers, on a new backend for each batch of them. */
  private static void forEach(String backend, int count, int batch, ObjIntConsumer<Backend> check) {
    for (int from = 0; from < count; from += batch) {
      try (Backend k = Backends.load(backend)) {
        IntStream.range(from, Math.min(count, from + batch)).forEach(i -> check.accept(k, i));
      }
    }
  }

  private static void assertSuitePasses(String backend, UnaryOperator<Backend> path, Mode mode) {
    List<Case> cases = CaseReader.builtIn();
    List<String> failures = new ArrayList<>();
    forEach(
        backend,
        cases.size() / ONE_CASE_IN,
        mode.casesPerBackend(),
        (k, i) -> {
          Result result = new CaseRunner(path.apply(k), mode).check(cases.get(i * ONE_CASE_IN));
          if (!result.passed()) {
            failures.add(result.testCase().id() + ": " + result.message());
          }
        });
    assertThat(failures).isEmpty();
  }

  private static void assertFuzzerAgrees(UnaryOperator<Backend> path, Mode mode) {
    try (Backend reference = Backends.load("reference")) {
      forEach(
          "tensorflow",
          4 * THOROUGH,
          1,
          (k, seed) ->
              assertThat(
                      new Fuzzer(List.of(reference, path.apply(k)), Operations.all(), mode)
                          .run(seed, Mode.LARGE.programsPerBackend(), done -> {})
                          .finds())
                  .extracting(find -> find.result().message() + "\n" + find.line())
                  .isEmpty());
    }
  }

  private static void assertLargeProgramsAgree(String backend, UnaryOperator<Backend> path) {
    forEach(
        backend,
        30 * THOROUGH,
        30,
        (k, i) -> {
          DType dtype = i % 5 == 0 ? DType.FLOAT64 : DType.FLOAT32;
          LargeProgram.checkEachOp(path.apply(k), 100 + i, dtype);
          LargeProgram.checkNoRoundingIsSkipped(path.apply(k), 100 + i, dtype);
        });
  }

  @Test
  void largeProgramsGiveEagerAnswers() {
    assertLargeProgramsAgree("reference", k -> k);
    assertLargeProgramsAgree("tensorflow", k -> k);
  }

  @Test
  void servedProgramsGiveEagerAnswers() {
    assertLargeProgramsAgree("tensorflow", serving::of);
    assertThat(serving.served).hasValue(60 * THOROUGH);
  }

  @Test
  @Tag("long")
  void theSuitePassesOnLargeBatches() {
    assertSuitePasses("reference", k -> k, Mode.LARGE);
    assertSuitePasses("tensorflow", k -> k, Mode.LARGE);
  }

  @Test
  @Tag("long")
  void theSuitePassesAtSeveralShapes() {
    assertSuitePasses("reference", k -> k, Mode.SHAPES);
    assertSuitePasses("tensorflow", k -> k, Mode.SHAPES);
  }

  @Test
  @Tag("long")
  void theFuzzerFindsNothingAtSeveralShapes() {
    assertFuzzerAgrees(k -> k, Mode.SHAPES);
  }

  @Test
  @Tag("long")
  void theSuitePassesServed() {
    assertSuitePasses("tensorflow", serving::of, Mode.COMPILED);
    assertThat(serving.served).hasValueGreaterThan(CaseReader.builtIn().size() / ONE_CASE_IN / 2);
  }

  @Test
  @Tag("long")
  void theFuzzerFindsNothingOnLargeBatches() {
    assertFuzzerAgrees(k -> k, Mode.LARGE);
  }

  @Test
  @Tag("long")
  void theFuzzerFindsNothingServed() {
    assertFuzzerAgrees(serving::of, Mode.COMPILED);
  }
}
