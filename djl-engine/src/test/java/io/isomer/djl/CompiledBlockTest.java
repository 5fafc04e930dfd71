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
import ai.djl.training.ParameterStore;
import ai.djl.training.Trainer;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import ai.djl.translate.NoopTranslator;
import ai.djl.translate.TranslateException;
import java.util.HashSet;
import java.util.Set;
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
  void tracesOnlyForANewShapeAndServesAPredictor() throws TranslateException {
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
      Set<Integer> seen = new HashSet<>();
      for (int length : new int[] {2, 2, 3, 2}) {
        NDArray x = manager.ones(new Shape(length));
        x.setName("x");
        assertThat(predictor.predict(new NDList(x)).get("y").toFloatArray())
            .hasSize(length)
            .containsOnly(2);
        assertThat(traces.getAndSet(0) > 0).isEqualTo(seen.add(length));
      }
    }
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
  void writesReachWhatTheyWouldUncompiled() {
    Block writing = IsomerDjl.compile(LambdaBlock.singleton(x -> x.addi(1).mul(2)));
    Block viewing = IsomerDjl.compile(LambdaBlock.singleton(x -> x.get("1:")));
    NDArray x = manager.zeros(new Shape(2));
    for (int call = 1; call <= 2; call++) {
      assertThat(forward(writing, x).head().getFloat(0)).isEqualTo(2f * call);
      forward(viewing, x).head().addi(10);
      assertThat(x.toFloatArray()).containsExactly(call, 11 * call);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void outputsShareWhatTheyOverlapAndAreOtherwiseCompiled(boolean overlap) {
    AtomicInteger runs = new AtomicInteger();
    Block block =
        IsomerDjl.compile(
            new LambdaBlock(
                inputs -> {
                  runs.incrementAndGet();
                  NDArray y = inputs.head().add(1);
                  return new NDList(y.get(":1"), y.get(overlap ? ":1" : "1:"));
                }));
    for (int call = 0; call < 2; call++) {
      runs.set(0);
      NDList outputs = forward(block, manager.zeros(new Shape(2)));
      outputs.get(0).addi(1);
      assertThat(outputs.get(1).toFloatArray()).containsExactly(overlap ? 2 : 1);
    }
    assertThat(runs).hasValue(overlap ? 1 : 0);
  }

  @Test
  void seesAnArrayThatWasReplaced() {
    NDArray scale = manager.create(new float[] {2});
    NDArray view = scale.flatten();
    Block block = IsomerDjl.compile(LambdaBlock.singleton(x -> x.mul(scale)));
    assertThat(forward(block, view).head().toFloatArray()).containsExactly(4);
    scale.intern(manager.create(new float[] {5}));
    assertThat(forward(block, view).head().toFloatArray()).containsExactly(10);
  }

  @Test
  void anArrayThatTheBlockKeepsMustBeMadeOutsideATrace() {
    NDList kept = new NDList();
    Block lazy =
        LambdaBlock.singleton(
            x -> {
              if (kept.isEmpty()) {
                kept.add(manager.create(2f));
              }
              return x.mul(kept.head());
            });
    Block block = IsomerDjl.compile(lazy);
    assertThatThrownBy(
            () -> {
              forward(block, manager.ones(new Shape(1)));
              forward(block, manager.ones(new Shape(2)));
            })
        .hasMessageContaining("before the first compiled call");
    kept.clear();
    forward(lazy, manager.ones(new Shape(1)));
    assertThat(forward(block, manager.ones(new Shape(3))).head().toFloatArray())
        .containsExactly(2, 2, 2);
  }

  private NDList forward(Block block, NDArray input) {
    return block.forward(new ParameterStore(manager, false), new NDList(input), false);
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
