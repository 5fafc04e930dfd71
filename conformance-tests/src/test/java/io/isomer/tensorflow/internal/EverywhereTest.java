package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.kit.Check;
import io.isomer.conformance.internal.kit.KitChecks;
import io.isomer.conformance.internal.kit.Subject;
import io.isomer.conformance.internal.run.Status;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * XLA and oneDNN on small work too, which they would not get otherwise. XLA takes some 50 ms a
 * case, so it gets a sample; {@code -Disomer.tensorflow.xla=always} gives it a whole suite.
 */
class EverywhereTest {
  private static final List<Check> SUITE = KitChecks.all(CaseReader.builtIn());

  /** Where XLA by itself is wrong, or has no kernel. */
  private static final String MENDED =
      "power/large-exponents-.*|(where|take|pad|slice_update)/bfloat16|cumsum/u?int8|sort/uint16";

  private static List<String> failures(Settings settings, Stream<Check> checks) {
    try (Subject subject =
        new Subject(() -> new TensorFlowEngine("tensorflow", settings, device -> null), "cpu:0")) {
      return checks
          .flatMap(
              check ->
                  Stream.of(check.run(subject))
                      .filter(ending -> ending.status() != Status.PASSED)
                      .map(ending -> check.id() + ": " + ending.message()))
          .toList();
    }
  }

  @Test
  void oneDnnGivesTheRightAnswers() {
    assertThat(
            failures(
                new Settings(1, 0, Use.NEVER, Use.ALWAYS),
                SUITE.stream().filter(check -> check.group().matches("matmul|conv|max_pool"))))
        .isEmpty();
  }

  @Test
  void xlaGivesTheRightAnswers() {
    Stream<Check> sample =
        SUITE.stream()
            .filter(
                check ->
                    check.group().startsWith("kit/")
                        ? check.group().matches("kit/(compile|control)")
                        : check.id().hashCode() % 16 == 0 || check.id().matches(MENDED));
    assertThat(failures(new Settings(1, 0, Use.ALWAYS, Use.NEVER), sample)).isEmpty();
  }
}
