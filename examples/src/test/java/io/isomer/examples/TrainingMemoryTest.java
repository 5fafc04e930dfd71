package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.Layers;
import io.isomer.keras.Model;
import io.isomer.keras.Optimizer;
import io.isomer.keras.Weight;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

class TrainingMemoryTest {
  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void anEmbeddingsGradientNeedsLessThanTwiceItsTable(String backend) {
    try (Backend k = Backends.load(backend)) {
      Tensor table = k.ones(Shape.of(50_257, 768));
      Tensor tokens = k.mod(k.arange(8192), 4096).times(12);
      k.memory().setLimit(k.memory().liveBytes() + 2 * Float.BYTES * table.size());

      Tensor gradient =
          k.grad(p -> k.sum(k.take(p.get(0), tokens, 0))).apply(List.of(table)).get(0);

      assertThat(gradient.get("11:14, -1").toFloatArray()).containsExactly(0, 2, 0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void tenThousandAdamStepsLeaveNothing(String backend) {
    try (Backend k = Backends.load(backend);
        Model model =
            Model.sequential(Layers.input(k, 1), Layers.dense(8).with("use_bias", false));
        Optimizer adam = Optimizer.adam(1e-3)) {
      Weight w = model.weights().get(0);
      w.variable().assign(k.ones(1, 8));
      long bytes = 0;
      long tensors = 0;
      for (int step = 0; step < 10_000; step++) {
        try (Scope scope = k.scope()) {
          adam.apply(
              k.grad(p -> k.sum(k.square(p.get(0).minus(3)))).apply(List.of(w.value())),
              List.of(w));
        }
        bytes = step == 0 ? k.memory().liveBytes() : bytes;
        tensors = step == 0 ? k.memory().liveTensors() : tensors;
      }
      assertThat(k.memory().liveBytes()).isLessThanOrEqualTo(bytes);
      assertThat(k.memory().liveTensors()).isLessThanOrEqualTo(tensors);
      assertThat(k.mean(w.value()).toDouble()).isBetween(2.99, 3.01);
    }
  }

  @Test
  @Tag("long")
  void aLoopInsideOneScopeMayReassignATensorAMillionTimes() {
    try (Backend k = Backends.load("reference");
        Scope scope = k.scope()) {
      // A quarter of what the loop makes.
      k.memory().setLimit(256 << 20);
      Tensor x = k.zeros(Shape.of(256));
      for (int i = 0; i < 1_000_000; i++) {
        x = x.plus(1);
      }
      assertThat(x.get(0).toFloat()).isEqualTo(1e6f);
    }
  }
}
