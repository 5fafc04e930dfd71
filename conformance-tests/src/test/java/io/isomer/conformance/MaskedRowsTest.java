package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.AttentionOptions;
import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What case files cannot check of masks and labels: second derivatives and messages. */
class MaskedRowsTest {
  private static final float MASKED = Float.NEGATIVE_INFINITY;

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void anUnusedRowHasNoSecondDerivative(String backend) {
    try (Backend k = Backends.load(backend)) {
      Tensor logits = k.array(new float[][] {{MASKED, MASKED, MASKED}, {0, MASKED, 0}});
      Tensor labels = k.array(new int[] {-1, 0});
      List<Function<List<Tensor>, Tensor>> losses =
          List.of(
              x -> k.sum(k.sparseCategoricalCrossentropy(labels, x.get(0), true)),
              x -> k.logsumexp(x.get(0), new int[] {1}, false).get(1),
              x -> k.negative(k.log(k.softmax(x.get(0)).get(1, 0))));
      for (Function<List<Tensor>, Tensor> loss : losses) {
        // Each has the Hessian diag(p) - p pᵀ, where p is (1/2, 0, 1/2).
        UnaryOperator<List<Tensor>> row = k.grad(x -> k.grad(loss).apply(x).get(0).get(1, 0));
        for (UnaryOperator<List<Tensor>> each : List.of(row, k.compile(row))) {
          assertThat(each.apply(List.of(logits)).get(0).toFloatArray())
              .containsExactly(new float[] {0, 0, 0, 0.25f, 0, -0.25f}, within(1e-6f));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void aLabelPastTheClassesThrowsEvenIfOnlyTheGradientIsUsed(String backend) {
    try (Backend k = Backends.load(backend)) {
      Compiled step =
          k.compile(
              in ->
                  k.grad(x -> k.sum(k.sparseCategoricalCrossentropy(in.get(1), x.get(0), true)))
                      .apply(in.subList(0, 1)));
      step.apply(List.of(k.ones(1, 3), k.array(new int[] {2})));

      assertThatThrownBy(() -> step.apply(List.of(k.ones(1, 3), k.array(new int[] {3}))))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("label 3", "3 classes", "negative label");
    }
  }

  @Test
  void aFloatMaskPointsToTheBias() {
    try (Backend k = Backends.load("reference")) {
      Tensor x = k.ones(1, 2, 1, 1);
      AttentionOptions additive =
          AttentionOptions.defaults().withMask(k.array(new float[] {0, -1e9f}));

      assertThatThrownBy(() -> k.dotProductAttention(x, x, x, additive))
          .hasMessageContaining("withBias");
    }
  }
}
