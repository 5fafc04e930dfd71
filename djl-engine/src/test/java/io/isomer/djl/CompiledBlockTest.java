package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.Model;
import ai.djl.inference.Predictor;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Block;
import ai.djl.nn.LambdaBlock;
import ai.djl.training.Trainer;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import ai.djl.translate.NoopTranslator;
import ai.djl.translate.TranslateException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompiledBlockTest extends OnEachBackend {
  @ParameterizedTest
  @ValueSource(strings = {"convolutional", "lstm", "transformer"})
  void givesTheBlocksAnswersAsItTrains(String name) {
    Block block = Networks.block(name);
    try (Model model = Networks.model(engine, IsomerDjl.compile(block));
        Trainer trainer =
            Networks.trainer(
                model, name, Optimizer.sgd().setLearningRateTracker(Tracker.fixed(0.1f)).build())) {
      NDArray input = Networks.input(manager, name);
      NDArray before = Networks.predict(model.getBlock(), input);
      assertClose(before, Networks.predict(block, input), 2e-5);
      Networks.step(trainer, name);
      NDArray after = Networks.predict(model.getBlock(), input);
      assertClose(after, Networks.predict(block, input), 2e-5);
      assertThat(after.allClose(before, 0, 1e-3, false)).isFalse();
    }
  }

  @Test
  void tracesOnceForEachShapeAndServesAPredictor() throws TranslateException {
    AtomicInteger traces = new AtomicInteger();
    Block block =
        new LambdaBlock(
            inputs -> {
              traces.incrementAndGet();
              NDArray doubled = inputs.get("x").mul(2);
              doubled.setName("y");
              return new NDList(doubled);
            });
    try (Model model = Networks.model(engine, IsomerDjl.compile(block));
        Predictor<NDList, NDList> predictor = model.newPredictor(new NoopTranslator())) {
      for (int length : new int[] {2, 2, 3, 2}) {
        NDArray x = manager.ones(new Shape(length));
        x.setName("x");
        assertThat(predictor.predict(new NDList(x)).get("y").toFloatArray())
            .hasSize(length)
            .containsOnly(2);
      }
    }
    assertThat(traces).hasValue(2);
  }

  @Test
  void closingTheModelFreesTheProgram() {
    NDArray input = Networks.input(manager, "dense");
    long before = k.memory().liveBytes();
    try (Model model = Networks.model(engine, IsomerDjl.compile(Networks.block("dense")))) {
      model.getBlock().initialize(model.getNDManager(), DataType.FLOAT32, input.getShape());
      Networks.predict(model.getBlock(), input).close();
    }
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void refusesWhatATraceWouldGetWrong() {
    NDArray counter = manager.zeros(new Shape(1));
    assertRefused(x -> counter.addi(x), "cannot write");
    assertRefused(x -> x.add(manager.randomNormal(x.getShape())), "random");
    assertRefused(x -> x.mul(x.getFloat(0)), "being traced");
    assertThat(counter.toFloatArray()).containsExactly(0);
  }

  private void assertRefused(Function<NDArray, NDArray> function, String cause) {
    Block block = IsomerDjl.compile(LambdaBlock.singleton(function));
    assertThatThrownBy(() -> Networks.predict(block, manager.ones(new Shape(1))))
        .hasMessageContaining(cause);
  }
}
