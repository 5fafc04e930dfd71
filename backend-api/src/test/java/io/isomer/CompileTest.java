package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** What backend-api does for every engine: tracing, its cache, simplifying, and the messages. */
class CompileTest extends OnReference {
  private List<Tensor> once(UnaryOperator<List<Tensor>> function, Tensor... inputs) {
    try (Compiled compiled = k.compile(function)) {
      return compiled.apply(List.of(inputs));
    }
  }

  @Test
  void readingATracedTensorSaysWhatToDo() {
    List<Consumer<Tensor>> reads =
        List.of(Tensor::toFloat, Tensor::toBytes, Tensor::toNdArray, Tensor::toDoubleArray);
    for (Consumer<Tensor> read : reads) {
      assertThatThrownBy(
              () ->
                  once(
                      in -> {
                        read.accept(in.get(0).plus(1));
                        return in;
                      },
                      k.array(1f)))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContainingAll("is being traced by compile", "read it outside", "cond");
    }
  }

  @Test
  void aLeakedTensorSaysWhatToDo() {
    List<Tensor> leaked = new ArrayList<>();
    once(
        in -> {
          leaked.add(in.get(0).plus(1));
          return in;
        },
        k.array(1f));
    assertThatThrownBy(() -> k.add(leaked.get(0), 1))
        .hasMessageContainingAll("was traced by compile", "Return it");
    assertThatThrownBy(() -> leaked.get(0).toFloat()).hasMessageContaining("was traced by compile");
    assertThatThrownBy(() -> once(in -> leaked, k.array(1f)))
        .hasMessageContaining("was traced by compile");
  }

  @Test
  void theCacheIsBoundedAndKeepsACommonShapeThroughABurstOfRareOnes() {
    List<Long> traced = new ArrayList<>();
    try (Compiled twice =
        k.compile(
            in -> {
              traced.add(in.get(0).size());
              return List.of(in.get(0).times(2));
            },
            CompileOptions.defaults().withCacheSize(4))) {
      IntStream.range(0, 100).forEach(i -> twice.apply(List.of(k.ones(1))));
      IntStream.of(2, 3, 4, 5, 6, 7, 8, 9, 1, 9, 2)
          .forEach(length -> twice.apply(List.of(k.ones(length))));
      assertThat(traced).containsExactly(1L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 2L);
    }
  }

  @Test
  void deadAndRepeatedStepsGoAndConstantsFold() {
    Tensor weights = k.ones(3, 2);
    try (Compiled compiled =
        k.compile(
            in -> {
              Tensor x = in.get(0);
              k.sin(x);
              Tensor scaled = k.cast(k.cos(weights), DType.FLOAT64);
              return List.of(k.exp(x).plus(k.exp(x)).matmul(k.transpose(scaled)));
            })) {
      assertThat(
              compiled
                  .describe(List.of(k.ones(Shape.of(4, 2), DType.FLOAT64)))
                  .toLowerCase(Locale.ROOT))
          .containsOnlyOnce("exp")
          .containsOnlyOnce("matmul")
          .doesNotContain("sin", "cos", "cast", "transpose(");
    }
  }

  @Test
  void aClosedFunctionFreesWhatItCaptured() {
    long before = k.memory().liveBytes();
    Compiled compiled;
    try (Scope scope = k.scope()) {
      Tensor table = k.ones(1000);
      compiled = k.compile(in -> List.of(in.get(0).times(k.exp(table)).plus(table)));
      compiled.apply(List.of(k.array(1f)));
    }
    assertThat(k.memory().liveBytes()).isGreaterThanOrEqualTo(before + 4000);
    compiled.close();
    assertThat(k.memory().liveBytes()).isEqualTo(before);
    assertThatThrownBy(() -> compiled.apply(List.of())).hasMessageContaining("is closed");
  }

  @Test
  void misusesNameTheirCause() {
    Tensor x = k.array(1f);
    assertThatThrownBy(() -> once(in -> List.of(k.variable(in.get(0)).value()), x))
        .hasMessageContaining("make it outside");
    assertThatThrownBy(
            () -> once(in -> k.cond(k.less(in.get(0), 0), () -> in, () -> List.of(k.ones(2))), x))
        .hasMessageContaining("one branch gives");
    assertThatThrownBy(() -> k.foriLoop(0, 2, (i, state) -> List.of(k.ones(2)), List.of(x)))
        .hasMessageContaining("must keep the types");
    UnaryOperator<List<Tensor>> derivative =
        k.grad(
            p ->
                k.whileLoop(
                        state -> k.less(state.get(0), 9),
                        state -> List.of(state.get(0).times(2)),
                        p)
                    .get(0));
    assertThat(derivative.apply(List.of(x)).get(0).toFloat()).isEqualTo(16);
    assertThatThrownBy(() -> once(derivative, x)).hasMessageContaining("give it maximumIterations");
  }

  @Test
  void aReluIsMovedBehindItsPoolingAndKeepsItsValues() {
    float inf = Float.POSITIVE_INFINITY;
    float[] row = {-1, -2, 0, 0, 3, 3, -1, 4, inf, Float.NaN, Float.NaN, 5, inf, inf, -inf, -inf};
    List<Tensor> x = List.of(k.reshape(k.array(row), 1, 16, 1));
    UnaryOperator<List<Tensor>> function =
        in -> {
          Function<List<Tensor>, Tensor> pooled = p -> k.maxPool(k.relu(p.get(0)), 2);
          Tensor weights = k.reshape(k.arange(1f, 9f), 1, 8, 1);
          return List.of(
              pooled.apply(in),
              k.grad(p -> k.sum(pooled.apply(p).times(weights))).apply(in).get(0));
        };
    try (Compiled compiled = k.compile(function)) {
      assertThat(compiled.describe(x))
          .contains("[1, 8, 1] = relu")
          .doesNotContain("[1, 16, 1] = relu", "bool[1, 16, 1]");
      for (List<Tensor> results : List.of(function.apply(x), compiled.apply(x))) {
        assertThat(results.get(0).toFloatArray())
            .containsExactly(0, 0, 3, 4, Float.NaN, Float.NaN, inf, 0);
        assertThat(results.get(1).toFloatArray())
            .containsExactly(0, 0, 0, 0, 3, 0, 0, 4, 0, 0, 0, 0, 7, 0, 0, 0);
      }
    }
  }
}
