package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What a compiled function takes from the Java round it. */
class JavaStateTest extends OnReference {
  @Test
  void stateThatWouldBeFrozenThrowsAtEveryCallAndLeaksNothing() {
    AtomicInteger calls = new AtomicInteger();
    Random random = new Random(1);
    List<Tensor> tensors = List.of(k.array(1f), k.array(2f));
    List<Variable> variables = tensors.stream().map(k::variable).toList();
    List<UnaryOperator<Tensor>> functions =
        List.of(
            x -> x.times(calls.incrementAndGet()),
            x -> x.plus(k.array(new float[] {0, random.nextFloat()})),
            x -> k.array(new String[] {"step " + calls.incrementAndGet()}),
            x -> k.random().dropout(k.random().key(random.nextInt()), x, 0.5),
            x -> calls.incrementAndGet() % 2 == 0 ? k.sin(x) : k.cos(x),
            x -> x.plus(tensors.get(calls.incrementAndGet() % 2)),
            x -> x.plus(variables.get(calls.incrementAndGet() % 2).value()),
            x ->
                k.foriLoop(0, 2, (i, s) -> List.of(s.get(0).plus(random.nextFloat())), List.of(x))
                    .get(0));
    long before = k.memory().liveBytes();
    for (UnaryOperator<Tensor> function : functions) {
      try (Compiled compiled = k.compile(in -> List.of(function.apply(in.get(0))))) {
        for (int call = 0; call < 2; call++) {
          assertThatThrownBy(() -> compiled.apply(tensors.subList(0, 1)))
              .isInstanceOf(IllegalStateException.class)
              .hasMessageContainingAll("depends on Java state", "keep it in a Variable");
        }
      }
    }
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void aTensorThatIsCarriedInAFieldThrows() {
    Tensor[] total = {k.array(0f)};
    Compiled add =
        k.compile(
            in -> {
              total[0] = total[0].plus(in.get(0));
              return List.of(total[0]);
            });
    assertThatThrownBy(() -> add.apply(List.of(k.array(1f))))
        .hasMessageContaining("assign it to a variable");
  }

  @Test
  void capturedTensorsServeNewShapesAfterTheyAreClosed() {
    long before = k.memory().liveBytes();
    try (Backend other = Backends.load("reference")) {
      Compiled model;
      Tensor[] madeOnce = new Tensor[1];
      try (Scope scope = k.scope();
          Scope theirs = other.scope()) {
        Tensor w = k.array(3f);
        Tensor inLoop = k.array(10f);
        Tensor read = k.array(100f);
        Tensor inner = k.array(1000f);
        Tensor foreign = other.array(10_000f);
        UnaryOperator<List<Tensor>> function =
            in -> {
              madeOnce[0] = madeOnce[0] != null ? madeOnce[0] : k.array(new float[] {100_000});
              Tensor y = in.get(0).times(w).plus(read.toFloat()).plus(k.array(foreign));
              try (Compiled nested = k.compile(z -> List.of(z.get(0).plus(inner)))) {
                return k.foriLoop(
                    0,
                    2,
                    (i, s) -> List.of(s.get(0).plus(inLoop)),
                    nested.apply(List.of(y.plus(madeOnce[0]))));
              }
            };
        model = k.compile(function, CompileOptions.defaults().withCacheSize(1));
        model.apply(List.of(k.ones(1)));
      }
      for (int length = 2; length < 6; length++) {
        try (Scope scope = k.scope()) {
          assertThat(model.apply(List.of(k.ones(length))).get(0).toFloatArray())
              .hasSize(length)
              .containsOnly(111_123);
        }
      }
      model.close();
      assertThat(other.memory().liveBytes()).isZero();
    }
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void whatAFunctionMakesForOneShapeGoesWithItsProgram() {
    long before = k.memory().liveBytes();
    try (Compiled compiled =
        k.compile(
            in -> List.of(in.get(0).reshape(-1, 1).plus(k.array(new float[1000]))),
            CompileOptions.defaults().withCacheSize(1))) {
      for (int length = 1; length < 50; length++) {
        try (Scope scope = k.scope()) {
          compiled.apply(List.of(k.ones(length)));
        }
      }
      assertThat(k.memory().liveBytes() - before).isEqualTo(4000);
    }
  }
}
