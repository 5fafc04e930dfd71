package io.isomer.tensorflow.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

/** A compiled function's move from its quick plan to its optimized one. */
class WarmUpTest {
  private final Logger log = Logger.getLogger("io.isomer");
  private final List<String> warnings = new CopyOnWriteArrayList<>();

  @BeforeEach
  void listen() {
    log.setFilter(record -> warnings.add(record.getMessage()));
  }

  @AfterEach
  void nothingWasGivenUp() {
    log.setFilter(null);
    assertThat(warnings).isEmpty();
  }

  /** XLA's tanh and sums round otherwise than the kernels', so its results show which plan ran. */
  private static UnaryOperator<List<Tensor>> model(Backend k) {
    return in -> {
      Tensor x = k.take(in.get(0), in.get(1), 0);
      for (int i = 0; i < 4; i++) {
        x = k.layerNormalization(k.gelu(x.plus(i)), null, null);
      }
      return List.of(x);
    };
  }

  private static List<Tensor> inputs(Backend k, int rows) {
    return List.of(k.random().normal(k.random().key(1), Shape.of(rows, 500)), k.arange(rows));
  }

  /** A hash of each call's result. */
  private static List<Integer> history(CompileOptions options, int calls) {
    try (Backend k = Backends.load("tensorflow");
        Compiled compiled = k.compile(model(k), options)) {
      List<Tensor> inputs = inputs(k, 40);
      float[] expected = model(k).apply(inputs).get(0).toFloatArray();
      List<Integer> hashes = new ArrayList<>();
      for (int call = 0; call < calls; call++) {
        try (Tensor result = compiled.apply(inputs).get(0)) {
          hashes.add(Arrays.hashCode(result.toFloatArray()));
        }
      }
      assertThat(compiled.apply(inputs).get(0).toFloatArray())
          .containsExactly(expected, within(1e-4f));
      assertThatThrownBy(() -> compiled.apply(List.of(inputs.get(0), inputs.get(1).plus(1))))
          .hasMessageContaining("index 40 is out of range");
      return hashes;
    }
  }

  @Test
  void theMoveComesAtTheSameCallInEveryRun() {
    List<Integer> first = history(CompileOptions.defaults(), 1000);

    assertThat(new HashSet<>(first)).hasSize(2);
    assertThat(history(CompileOptions.defaults(), 1000)).isEqualTo(first);
    assertThat(history(CompileOptions.defaults().withoutWarmUp(), 20)).containsOnly(first.get(999));
  }

  @Test
  void exactBitsStayTheSameThroughout() {
    assertThat(new HashSet<>(history(CompileOptions.defaults().withExactBits(), 1000))).hasSize(1);
  }

  @Test
  void aFunctionOrItsBackendMayCloseWhileItIsCompiled() {
    for (boolean closesFunction : new boolean[] {true, false}) {
      try (Backend k = Backends.load("tensorflow")) {
        Compiled compiled = k.compile(model(k));
        List<Tensor> inputs = inputs(k, 40);
        for (int call = 0; call < 1000 && !isCompiling(); call++) {
          compiled.apply(inputs).get(0).close();
        }
        assertThat(isCompiling()).isTrue();
        if (closesFunction) {
          compiled.close();
        }
      }
      Thread.getAllStackTraces().keySet().stream()
          .filter(WarmUpTest::compiles)
          .forEach(
              thread ->
                  assertThat(thread.getStackTrace())
                      .noneMatch(frame -> frame.getClassName().contains("capi")));
    }
  }

  private static boolean isCompiling() {
    return Thread.getAllStackTraces().keySet().stream().anyMatch(WarmUpTest::compiles);
  }

  private static boolean compiles(Thread thread) {
    return thread.getName().equals("isomer-xla");
  }

  @Test
  void rareShapesStartNoCompiler() {
    try (Backend k = Backends.load("tensorflow");
        Compiled compiled = k.compile(model(k))) {
      for (int call = 0; call < 300; call++) {
        try (Scope scope = k.scope()) {
          compiled.apply(inputs(k, 1 + call % 150));
        }
        assertThat(isCompiling()).isFalse();
      }
    }
  }
}
