package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.conformance.internal.kit.Check;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * XLA and oneDNN on small work too, which they would not get otherwise. XLA takes some 50 ms a
 * case, so it gets a sample; {@code -Disomer.tensorflow.xla=always} gives it a whole suite.
 */
class EverywhereTest {
  /** Where XLA by itself is wrong, or has no kernel. */
  private static final String MENDED =
      "power/large-exponents-.*|(where|take|pad|slice_update)/bfloat16|cumsum/u?int8|sort/uint16";

  private static List<String> failures(Settings settings, Predicate<Check> part) {
    return Suite.failures(
        () -> new TensorFlowEngine("tensorflow", settings, device -> null), "cpu:0", part);
  }

  @Test
  void oneDnnGivesTheRightAnswers() {
    assertThat(
            failures(
                new Settings(1, 0, Use.NEVER, Use.ALWAYS),
                check ->
                    check.group().matches("matmul|conv|max_pool|softmax|dot_product_attention")))
        .isEmpty();
  }

  @Test
  @Tag("long")
  void xlaGivesTheRightAnswers() {
    Predicate<Check> sample =
        check ->
            check.group().startsWith("kit/")
                ? check.group().matches("kit/(compile|control)")
                : check.id().hashCode() % 16 == 0 || check.id().matches(MENDED);
    assertThat(failures(new Settings(1, 0, Use.ALWAYS, Use.NEVER), sample)).isEmpty();
  }
}
