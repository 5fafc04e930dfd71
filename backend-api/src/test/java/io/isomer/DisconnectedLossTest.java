package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A gradient of zeros is either true, or an exception. */
class DisconnectedLossTest extends OnReference {
  private static final String DISCONNECTED = "was not computed from any of";

  private final Tensor x = k.array(new float[] {1.5f, -2});

  /** The gradient eagerly, of the compiled function, compiled itself, and both. */
  private List<UnaryOperator<List<Tensor>>> gradients(Function<List<Tensor>, Tensor> loss) {
    UnaryOperator<List<Tensor>> compiled = k.compile(in -> List.of(loss.apply(in)));
    UnaryOperator<List<Tensor>> ofCompiled = k.grad(p -> compiled.apply(p).get(0));
    return List.of(k.grad(loss), ofCompiled, k.compile(k.grad(loss)), k.compile(ofCompiled));
  }

  @Test
  void aFunctionThatIgnoresItsInputsThrows() {
    List<Function<List<Tensor>, Tensor>> losses =
        List.of(
            p -> k.array(1f),
            p -> k.sum(k.square(x)),
            p -> {
              k.square(p.get(0));
              return k.sum(k.ones(p.get(0).shape()));
            });
    for (Function<List<Tensor>, Tensor> loss : losses) {
      for (UnaryOperator<List<Tensor>> gradient : gradients(loss)) {
        assertThatThrownBy(() -> gradient.apply(List.of(x)))
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageStartingWith("grad: ")
            .hasMessageContaining(DISCONNECTED);
      }
    }
    assertThatThrownBy(() -> k.grad(p -> k.array(k.sum(p.get(0)).toFloat())).apply(List.of(x)))
        .hasMessageContaining(DISCONNECTED);
    UnaryOperator<List<Tensor>> onlyInAux = p -> List.of(k.sum(x), k.sum(p.get(0)));
    for (UnaryOperator<List<Tensor>> function : List.of(onlyInAux, k.compile(onlyInAux))) {
      assertThatThrownBy(() -> k.valueAndGradWithAux(function).apply(List.of(x)))
          .hasMessageContaining(DISCONNECTED);
    }
  }

  @Test
  void aLossFromBeforeWatchOrFromOtherSourcesThrows() {
    Variable w = k.variable(x);
    Variable other = k.variable(x);
    try (Tape tape = k.tape()) {
      Tensor early = k.sum(k.square(w.value()));
      tape.watch(w, other);
      Tensor late = k.sum(k.sign(other.value()).times(other.value()));
      assertThatThrownBy(() -> tape.gradients(early.times(2), List.of(w)))
          .hasMessageContainingAll(DISCONNECTED, "Call watch before");
      assertThatThrownBy(() -> tape.gradients(early, k.array(1f), List.of(w)))
          .hasMessageContaining(DISCONNECTED);
      assertThatThrownBy(() -> tape.gradients(late, List.of(w))).hasMessageContaining(DISCONNECTED);
      assertThat(tape.gradients(late, List.of(w, other)))
          .extracting(Tensor::toList)
          .containsExactly(List.of(0f, 0f), List.of(1f, -1f));
    }
  }

  @Test
  void aCompiledFunctionThatCapturedAnEarlierSourceThrows() {
    Tensor[] field = new Tensor[1];
    UnaryOperator<List<Tensor>> loss = k.compile(none -> List.of(k.sum(k.square(field[0]))));
    UnaryOperator<List<Tensor>> gradient =
        k.grad(
            p -> {
              field[0] = p.get(0);
              return loss.apply(List.of()).get(0);
            });
    assertThat(gradient.apply(List.of(x)).get(0).toFloatArray()).containsExactly(3, -4);
    assertThatThrownBy(() -> gradient.apply(List.of(x))).hasMessageContaining(DISCONNECTED);
  }

  @Test
  void zerosStayRightWhereNoGradientFlows() {
    Map<String, UnaryOperator<Tensor>> blocked = new LinkedHashMap<>();
    blocked.put("stopGradient", p -> k.exp(k.stopGradient(p)));
    blocked.put("integers", p -> p.cast(DType.INT32).plus(1).cast(DType.FLOAT32));
    blocked.put("an index", p -> k.take(x, k.argmax(p), 0));
    blocked.put("a mask", p -> k.where(k.greater(p, 0), x, 0f));
    blocked.put("sign", k::sign);
    blocked.put("rounding", p -> k.round(p, 1).plus(k.floor(p)).plus(k.ceil(p)));
    blocked.put("zerosLike", k::zerosLike);
    blocked.put("onesLike", k::onesLike);
    blocked.put("fullLike", p -> k.fullLike(p, 7));
    blocked.put("an empty slice", p -> k.exp(p.get("0:0")));
    blocked.put("imag", k::imag);
    blocked.put(
        "a condition",
        p -> k.cond(k.greater(p.get(0), 0), () -> List.of(x), () -> List.of(x.plus(1))).get(0));
    blocked.put("a map", p -> k.vectorizedMap(k::onesLike, p));
    blocked.put(
        "a loop", p -> k.foriLoop(0, 2, (i, s) -> List.of(k.onesLike(p)), List.of(x)).get(0));
    blocked.put(
        "a custom gradient",
        p ->
            k.customGradient(in -> in, (in, out, g) -> Arrays.asList((Tensor) null))
                .apply(List.of(p))
                .get(0));
    blocked.put("a second derivative", p -> k.grad(q -> k.sum(q.get(0))).apply(List.of(p)).get(0));
    blocked.put("a tangent", p -> k.jvp(q -> q, List.of(p), List.of(x)).tangents().get(0));
    blocked.forEach(
        (name, function) -> {
          for (UnaryOperator<List<Tensor>> gradient :
              gradients(p -> k.sum(function.apply(p.get(0))))) {
            assertThat(gradient.apply(List.of(x)).get(0).toFloatArray())
                .as(name)
                .containsExactly(0, 0);
          }
        });
    for (UnaryOperator<List<Tensor>> gradient : gradients(p -> k.sum(p.get(0)))) {
      assertThat(gradient.apply(List.of(k.zeros(0))).get(0).size()).isZero();
    }
    assertThat(k.vjp(p -> List.of(x), List.of(x), List.of(x)).get(0).toFloatArray())
        .containsExactly(0, 0);
  }

  @Test
  void watchingAVariableIsSafeWhileAnotherThreadAssignsIt() {
    Variable w = k.variable(x);
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                w.assign(x);
              }
            });
    try {
      for (int step = 0; step < 30_000; step++) {
        try (var scope = k.scope();
            Tape tape = k.tape()) {
          tape.watch(w);
          assertThat(tape.gradients(k.sum(w.value().times(2)), List.of(w)).get(0).toFloatArray())
              .containsExactly(2, 2);
        }
      }
    } finally {
      done.set(true);
      writer.join();
    }
  }
}
