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
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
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

  private final Backend reference = Backends.load("reference");
  private final Backend tensorflow = Backends.load("tensorflow");
  @TempDir Path folder;

  @AfterEach
  void close() {
    reference.close();
    tensorflow.close();
  }

  private static void assertSuitePasses(Backend k, Mode mode) {
    List<Case> cases = CaseReader.builtIn();
    CaseRunner runner = new CaseRunner(k, mode);
    assertThat(
            IntStream.range(0, cases.size())
                .filter(i -> i % ONE_CASE_IN == 0)
                .mapToObj(i -> runner.check(cases.get(i)))
                .filter(result -> !result.passed())
                .map(result -> result.testCase().id() + ": " + result.message()))
        .isEmpty();
  }

  private void assertFuzzerAgrees(Backend k, Mode mode) {
    Fuzzer fuzzer = new Fuzzer(List.of(reference, k), Operations.all(), mode);
    assertThat(fuzzer.run(5, 100L * THOROUGH, done -> {}).finds())
        .extracting(find -> find.result().message() + "\n" + find.line())
        .isEmpty();
  }

  private static void assertLargeProgramsAgree(Backend k, int programs) {
    for (int seed = 100; seed < 100 + programs * THOROUGH; seed++) {
      DType dtype = seed % 5 == 0 ? DType.FLOAT64 : DType.FLOAT32;
      LargeProgram.checkEachOp(k, seed, dtype);
      LargeProgram.checkNoRoundingIsSkipped(k, seed, dtype);
    }
  }

  @Test
  void largeProgramsGiveEagerAnswers() {
    assertLargeProgramsAgree(reference, 30);
    assertLargeProgramsAgree(tensorflow, 30);
  }

  @Test
  void servedProgramsGiveEagerAnswers() {
    Serving serving = new Serving(tensorflow, folder);
    assertLargeProgramsAgree(serving.backend(), 30);
    assertThat(serving.served).hasValue(60 * THOROUGH);
  }

  @Test
  @Tag("long")
  void theSuitePassesOnLargeBatches() {
    assertSuitePasses(reference, Mode.LARGE);
    assertSuitePasses(tensorflow, Mode.LARGE);
  }

  @Test
  @Tag("long")
  void theSuitePassesServed() {
    Serving serving = new Serving(tensorflow, folder);
    assertSuitePasses(serving.backend(), Mode.COMPILED);
    assertThat(serving.served).hasValueGreaterThan(CaseReader.builtIn().size() / ONE_CASE_IN / 2);
  }

  @Test
  @Tag("long")
  void theFuzzerFindsNothingOnLargeBatches() {
    assertFuzzerAgrees(tensorflow, Mode.LARGE);
  }

  @Test
  @Tag("long")
  void theFuzzerFindsNothingServed() {
    assertFuzzerAgrees(new Serving(tensorflow, folder).backend(), Mode.COMPILED);
  }
}
