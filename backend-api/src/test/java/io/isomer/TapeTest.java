package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** What tapes keep and free, and what each misuse says. The kit checks the values. */
class TapeTest extends OnReference {
  private Tensor vector() {
    return k.array(new float[] {1, 2});
  }

  private void assertRejected(Function<List<Tensor>, Tensor> function, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> k.grad(function).apply(List.of(vector())))
        .withMessageContainingAll(words);
  }

  @Test
  void rejectsIntegersAndResultsThatAreNoScalar() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> k.grad(p -> k.sum(p.get(0))).apply(List.of(k.arange(3))))
        .withMessageContainingAll("grad:", "int32[3]", "only real floats");
    assertRejected(p -> p.get(0), "float32[2]", "not a scalar");
    assertRejected(p -> k.argmax(p.get(0)), "int32[]", "only real floats");
    assertRejected(p -> null, "a result", "null");
  }

  @Test
  void rejectsAClosedTapeAndASourceThatItDoesNotWatch() {
    Tensor x = vector();
    Tape tape = k.tape();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> tape.gradients(k.sum(x), List.of(x)))
        .withMessageContaining("not watched");
    tape.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> tape.watch(x))
        .withMessage("watch: the tape is closed");
  }

  @Test
  void rejectsAResultOfAnotherTape() {
    Tensor x = vector();
    try (Tape first = k.tape()) {
      first.watch(x);
      Tensor loss = k.sum(x);
      try (Tape second = k.tape()) {
        second.watch(x);
        assertThatIllegalArgumentException()
            .isThrownBy(() -> second.gradients(loss, List.of(x)))
            .withMessageContaining("another tape");
      }
    }
  }

  @Test
  void rejectsWhatBelongsToAnotherThread() {
    Tensor x = vector();
    try (Tape tape = k.tape()) {
      tape.watch(x);
      Tensor y = k.square(x);
      assertThatThrownBy(() -> CompletableFuture.runAsync(() -> tape.watch(x)).join())
          .hasMessageContaining("the tape belongs to another thread");
      assertThatThrownBy(
              () ->
                  CompletableFuture.runAsync(
                          () -> k.grad(p -> k.sum(p.get(0).times(y))).apply(List.of(vector())))
                      .join())
          .hasMessageContaining("computed on the tape of another thread");
      Tensor elsewhere = CompletableFuture.supplyAsync(() -> k.sum(y)).join();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> tape.gradients(elsewhere, List.of(x)))
          .withMessageContaining("the tape belongs to the thread");
    }
  }

  @Test
  void threadsShareWeights() {
    try (Variable w = k.variable(vector());
        Tape tape = k.tape()) {
      tape.watch(w);
      Tensor loss = k.sum(w.value().times(3));
      float[] theirs =
          CompletableFuture.supplyAsync(
                  () -> {
                    try (Tape own = k.tape()) {
                      own.watch(w);
                      return own.gradients(k.sum(k.square(w.value())), List.of(w))
                          .get(0)
                          .toFloatArray();
                    }
                  })
              .join();
      assertThat(theirs).containsExactly(2, 4);
      assertThat(tape.gradients(loss, List.of(w)).get(0).toFloatArray()).containsExactly(3, 3);
    }
  }

  @Test
  void neverCutsAGradientInSilence() {
    assertRejected(
        p -> k.sum(k.view(k.view(p.get(0), DType.INT32), DType.FLOAT32)),
        "the view of",
        "stopGradient");
    try (Backend other = Backends.load("reference")) {
      assertRejected(p -> k.sum(k.array(other.array(p.get(0)))), "one backend to another");
    }
    assertRejected(
        p ->
            k.sum(
                k.customGradient(in -> List.of(in.get(0).times(p.get(0))), (in, out, g) -> g)
                    .apply(List.of(vector()))
                    .get(0)),
        "captured");
  }

  @Test
  void rejectsACustomGradientOfAnotherShape() {
    assertRejected(
        p ->
            k.sum(
                k.customGradient(in -> in, (in, out, g) -> List.of(k.sum(g.get(0))))
                    .apply(p)
                    .get(0)),
        "float32[]",
        "float32[2]");
  }

  @Test
  void aUsersExceptionPassesUnchangedAndLeavesNothing() {
    List<Tensor> x = List.of(vector());
    RuntimeException own = new IllegalArgumentException("mine");
    long before = k.memory().liveBytes();
    assertThatThrownBy(
            () ->
                k.grad(
                        p ->
                            k.sum(
                                k.customGradient(
                                        in -> List.of(k.exp(in.get(0))),
                                        (in, out, g) -> {
                                          throw own;
                                        })
                                    .apply(p)
                                    .get(0)))
                    .apply(x))
        .isSameAs(own);
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void aCustomGradientMayCaptureTheLocalsOfATransform() {
    UnaryOperator<List<Tensor>> scaled =
        p -> {
          Tensor scale = k.array(3f);
          return k.customGradient(in -> in, (in, out, g) -> List.of(g.get(0).times(scale)))
              .apply(p);
        };
    List<Tensor> x = List.of(k.array(1f));
    long before = k.memory().liveBytes();
    for (UnaryOperator<List<Tensor>> function : List.of(scaled, k.remat(scaled))) {
      UnaryOperator<List<Tensor>> derivative = k.grad(p -> k.square(function.apply(p).get(0)));
      try (Tensor first = derivative.apply(x).get(0);
          Tensor second = k.grad(p -> derivative.apply(p).get(0)).apply(x).get(0)) {
        assertThat(first.toFloat()).isEqualTo(6);
        assertThat(second.toFloat()).isEqualTo(18);
      }
      assertThat(k.memory().liveBytes()).isEqualTo(before);
    }
  }

  @Test
  void manyLookupsInOneTableAreScatteredAtOnce() {
    Tensor table = k.ones(Shape.of(1000, 64));
    // Room for the gradient, but not for the second table that a sum of gradients would need.
    k.memory().setLimit(k.memory().liveBytes() + 3 * Float.BYTES * table.size() / 2);
    Tensor gradient =
        k.grad(
                p ->
                    k.sum(
                        k.stack(
                            IntStream.range(0, 50)
                                .mapToObj(i -> p.get(0).get(k.array(i / 2)))
                                .toList())))
            .apply(List.of(table))
            .get(0);
    assertThat(gradient.get("24:26, 0").toFloatArray()).containsExactly(2, 0);
  }

  @Test
  void aHalfThatIsUsedOftenKeepsItsCount() {
    Tensor gradient =
        k.grad(p -> k.sum(k.stack(Collections.nCopies(1000, p.get(0)))))
            .apply(List.of(k.array(1, DType.BFLOAT16)))
            .get(0);
    assertThat(gradient.toFloat()).isEqualTo(1000);
    Tensor ofSlices =
        k.grad(
                p ->
                    k.sum(
                        k.stack(IntStream.range(0, 1000).mapToObj(i -> p.get(0).get(1)).toList())))
            .apply(List.of(k.ones(Shape.of(2), DType.BFLOAT16)))
            .get(0);
    assertThat(ofSlices.toFloatArray()).containsExactly(0, 1000);
  }

  @Test
  void aPowerOfZeroIsFlatAtAnyBase() {
    Tensor bases = k.array(new float[] {Float.NEGATIVE_INFINITY, 0, Float.NaN});
    assertThat(k.grad(p -> k.sum(k.power(p.get(0), 0))).apply(List.of(bases)).get(0).toFloatArray())
        .containsOnly(0);
  }

  @Test
  void givesAuxiliaryResults() {
    ValueAndGrad result =
        k.valueAndGradWithAux(p -> List.of(k.sum(k.square(p.get(0))), k.argmax(p.get(0))))
            .apply(List.of(vector()));
    assertThat(result.value().toFloat()).isEqualTo(5);
    assertThat(result.auxiliary().get(0).toInt()).isOne();
    assertThat(result.gradients().get(0).toFloatArray()).containsExactly(2, 4);
  }

  @Test
  void keepsWhatItNeedsAfterItsTensorsAreClosed() {
    Tensor x = vector();
    try (Tape tape = k.tape()) {
      tape.watch(x);
      Tensor loss;
      try (Scope scope = k.scope()) {
        loss = scope.keep(k.sum(k.square(k.square(x))));
      }
      assertThat(tape.gradients(loss, List.of(x)).get(0).toFloatArray()).containsExactly(4, 32);
    }
  }

  @Test
  void rematKeepsOnlyTheEndsOfItsStretch() {
    Tensor x = k.ones(Shape.of(1000));
    UnaryOperator<List<Tensor>> deep =
        p -> {
          Tensor y = p.get(0);
          for (int i = 0; i < 20; i++) {
            y = k.sin(y);
          }
          return List.of(y);
        };
    assertThat(bytesKept(deep, x)).isGreaterThanOrEqualTo(19 * 4000);
    assertThat(bytesKept(k.remat(deep), x)).isLessThanOrEqualTo(4000);
  }

  private long bytesKept(UnaryOperator<List<Tensor>> function, Tensor x) {
    long before = k.memory().liveBytes();
    try (Tape tape = k.tape()) {
      tape.watch(x);
      try (Scope scope = k.scope()) {
        function.apply(List.of(x));
      }
      return k.memory().liveBytes() - before;
    }
  }

  @Test
  void aVariableKeepsItsTypeAndOutlivesScopes() {
    Variable v;
    try (Scope scope = k.scope()) {
      v = k.variable(vector());
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> v.assign(k.array(new double[] {1, 2})))
        .withMessageContainingAll("float64[2]", "float32[2]");
    assertThat(v.value().toFloatArray()).containsExactly(1, 2);
    v.close();
    assertThatIllegalStateException().isThrownBy(v::value).withMessageContaining("closed");
  }

  @Test
  void aClosedTensorSaysWhereItWasClosed() {
    k.memory().trackOrigins(true);
    Tensor x = vector();
    closeEarly(x);
    assertThatIllegalStateException()
        .isThrownBy(() -> k.exp(x))
        .withMessageContainingAll("is closed", "closeEarly");
  }

  private static void closeEarly(Tensor x) {
    x.close();
  }
}
