package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ai.djl.Device;
import ai.djl.Model;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Parameter;
import ai.djl.nn.core.Linear;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.EasyTrain;
import ai.djl.training.GradientCollector;
import ai.djl.training.Trainer;
import ai.djl.training.dataset.Batch;
import ai.djl.training.initializer.Initializer;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import ai.djl.translate.Batchifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectorTest extends OnEachBackend {
  private NDArray leaf(float... values) {
    NDArray leaf = manager.create(values);
    leaf.setRequiresGradient(true);
    return leaf;
  }

  @Test
  void gradientsAddUpWithinACollectorAndStartAfreshInTheNextOnceRead() {
    NDArray x = leaf(1, 2);
    assertThat(x.getGradient().toFloatArray()).containsExactly(0, 0);
    for (int round = 0; round < 2; round++) {
      try (GradientCollector collector = engine.newGradientCollector()) {
        NDArray squares = x.square();
        collector.backward(x.mul(3));
        collector.backward(squares);
      }
      assertThat(x.getGradient().toFloatArray()).containsExactly(5, 7);
    }
  }

  @Test
  void aGradientIsWrittenThroughAndZeroed() {
    NDArray x = leaf(1, 2);
    try (GradientCollector collector = engine.newGradientCollector()) {
      collector.backward(x.square());
      x.getGradient().get("1:").muli(10);
      assertThat(x.getGradient().toFloatArray()).containsExactly(2, 40);
      collector.zeroGradients();
      assertThat(x.getGradient().toFloatArray()).containsExactly(0, 0);
    }
  }

  @Test
  void gradientsSurviveClosedArraysAndReachViewsMadeEarlier() {
    NDArray x = leaf(1, 2, 3);
    NDArray tail = x.get("1:");
    try (GradientCollector collector = engine.newGradientCollector()) {
      NDArray doubled = tail.mul(2);
      NDArray result = doubled.square().add(x.stopGradient().get("1:"));
      doubled.close();
      collector.backward(result);
    }
    assertThat(x.getGradient().toFloatArray()).containsExactly(0, 16, 24);
  }

  @Test
  void anEarlierResultKeepsItsGradientAcrossAnotherLeafsUpdate() {
    NDArray generator = leaf(2);
    NDArray critic = leaf(5);
    try (GradientCollector collector = engine.newGradientCollector()) {
      NDArray fake = generator.square();
      collector.backward(critic.mul(fake.stopGradient()));
      critic.subi(critic.getGradient());
      collector.backward(critic.mul(fake));
    }
    assertThat(generator.getGradient().toFloatArray()).containsExactly(4);
  }

  @Test
  void oneCollectorForManyStepsForgetsTheEarlierOnes() {
    NDArray x = leaf(8);
    List<Long> held = new ArrayList<>();
    try (GradientCollector collector = engine.newGradientCollector()) {
      for (int step = 0; step < 3; step++) {
        try (NDScope scope = new NDScope()) {
          collector.backward(x.square());
          x.subi(x.getGradient().div(4));
          collector.zeroGradients();
        }
        held.add(k.memory().liveTensors());
      }
    }
    assertThat(x.toFloatArray()).containsExactly(1);
    assertThat(held).containsOnly(held.get(0));
  }

  @Test
  void otherThreadsRecordIntoTheOneCollector() {
    NDArray x = leaf(3);
    try (GradientCollector collector = engine.newGradientCollector()) {
      CompletableFuture<?> other = CompletableFuture.runAsync(() -> collector.backward(x.square()));
      collector.backward(x.mul(10));
      other.join();
    }
    assertThat(x.getGradient().toFloatArray()).containsExactly(16);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void batchesAddUpUntilTheStep(boolean logged) {
    try (Model model = Networks.model(engine, Linear.builder().setUnits(1).optBias(false).build());
        Trainer trainer = sgdFromZeros(model)) {
      NDArray weight = model.getBlock().getParameters().valueAt(0).getArray();
      EasyTrain.trainBatch(trainer, batch(1, 0));
      if (logged) {
        assertThat(weight.getGradient().getFloat(0, 0)).isEqualTo(-1);
      }
      EasyTrain.trainBatch(trainer, batch(0, 1));
      trainer.step();
      assertThat(weight.toFloatArray()).containsExactly(1, 1);
    }
  }

  @Test
  void aGradientThatWasAppliedByHandIsNotAppliedAgain() {
    try (Model model = Networks.model(engine, Linear.builder().setUnits(1).optBias(false).build());
        Trainer trainer = sgdFromZeros(model)) {
      NDArray weight = model.getBlock().getParameters().valueAt(0).getArray();
      for (Batch batch : List.of(batch(1, 0), batch(0, 1))) {
        EasyTrain.trainBatch(trainer, batch);
        weight.subi(weight.getGradient());
      }
      assertThat(weight.toFloatArray()).containsExactly(1, 1);
    }
  }

  private static Trainer sgdFromZeros(Model model) {
    Trainer trainer =
        model.newTrainer(
            new DefaultTrainingConfig(Loss.l2Loss())
                .optDevices(new Device[] {model.getNDManager().getDevice()})
                .optInitializer(Initializer.ZEROS, Parameter.Type.WEIGHT)
                .optOptimizer(Optimizer.sgd().setLearningRateTracker(Tracker.fixed(1)).build()));
    trainer.initialize(new Shape(1, 2));
    return trainer;
  }

  private Batch batch(float... row) {
    NDManager own = manager.newSubManager();
    NDList data = new NDList(own.create(new float[][] {row}));
    NDList labels = new NDList(own.ones(new Shape(1, 1)));
    return new Batch(own, data, labels, 1, Batchifier.STACK, Batchifier.STACK, 0, 0);
  }

  @Test
  void aStateFromAnEarlierStepMustBeStopped() {
    NDArray w = leaf(3);
    NDArray state;
    try (GradientCollector collector = engine.newGradientCollector()) {
      state = w.square();
      collector.backward(state);
    }
    try (GradientCollector collector = engine.newGradientCollector()) {
      assertThatIllegalStateException()
          .isThrownBy(() -> collector.backward(state.mul(w)))
          .withMessageContaining("stopGradient()");
      collector.backward(state.stopGradient().mul(w));
    }
    assertThat(w.getGradient().toFloatArray()).containsExactly(6 + 9);
  }

  @Test
  void aResultOfAnotherThreadIsNotTakenAsAConstant() {
    NDArray w = leaf(3);
    try (GradientCollector collector = engine.newGradientCollector()) {
      NDArray square = CompletableFuture.supplyAsync(w::square).join();
      assertThatIllegalStateException()
          .isThrownBy(() -> collector.backward(square.add(w)))
          .withMessageContaining("another thread");
    }
  }

  @Test
  void aTargetThatNoLeafWentIntoThrowsAsOnPyTorch() {
    NDArray w = leaf(3);
    try (GradientCollector collector = engine.newGradientCollector()) {
      collector.backward(w.sign());
      for (NDArray target :
          List.of(w.stopGradient(), w.duplicate(), w.onesLike(), manager.create(1f))) {
        assertThatIllegalStateException()
            .isThrownBy(() -> collector.backward(target.mul(2)))
            .withMessageContaining("setRequiresGradient");
      }
    }
    assertThat(w.getGradient().toFloatArray()).containsExactly(0);
  }

  @Test
  void castsAndJoinsOfOneArrayPassTheirGradientOn() {
    NDArray w = leaf(3);
    try (GradientCollector collector = engine.newGradientCollector()) {
      collector.backward(
          NDArrays.concat(new NDList(w)).toDense().toType(DataType.FLOAT64, true).square());
    }
    assertThat(w.getGradient().toFloatArray()).containsExactly(6);
  }

  @Test
  void aParametersReplicaHasItsGradientToItself() {
    NDArray w = leaf(3);
    try (GradientCollector collector = engine.newGradientCollector()) {
      NDArray replica = w.toDevice(w.getDevice(), true);
      replica.setRequiresGradient(true);
      collector.backward(replica.square());
      assertThat(replica.getGradient().toFloatArray()).containsExactly(6);
    }
    assertThat(w.getGradient().toFloatArray()).containsExactly(0);
  }

  @Test
  void aConvertedConstantServesEveryCollector() {
    NDArray w = leaf(3);
    NDArray constant = null;
    for (int step = 0; step < 3; step++) {
      try (GradientCollector collector = engine.newGradientCollector();
          NDScope scope = new NDScope()) {
        NDArray square = w.square();
        if (constant == null) {
          constant = IsomerDjl.toArray(manager, k.array(2f));
          NDScope.unregister(constant);
        }
        collector.backward(square.mul(constant));
      }
    }
    assertThat(w.getGradient().toFloatArray()).containsExactly(36);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void resultsThatStayOpenDoNotKeepEveryStepsActivations(boolean leavesANorm) {
    NDArray w = leaf(1);
    NDArray input = manager.ones(new Shape(25_000)).add(1);
    long before = k.memory().liveBytes();
    List<Long> held = new ArrayList<>();
    for (int step = 0; step < 6; step++) {
      try (GradientCollector collector = engine.newGradientCollector();
          NDScope scope = new NDScope()) {
        NDArray loss = input.mul(w).sin().sum();
        collector.backward(loss);
        NDScope.unregister(leavesANorm ? w.norm() : loss.mean());
      }
      held.add((k.memory().liveBytes() - before) / 100_000);
    }
    assertThat(held.subList(1, 6)).containsOnly(leavesANorm ? held.get(1) : 0);
  }

  @Test
  void misuseIsNamed() {
    NDArray outside = leaf(1).square();
    try (GradientCollector collector = engine.newGradientCollector()) {
      assertThatIllegalStateException()
          .isThrownBy(engine::newGradientCollector)
          .withMessageContaining("open already");
      assertThatIllegalStateException()
          .isThrownBy(() -> collector.backward(outside))
          .withMessageContaining("setRequiresGradient");
    }
    assertThatIllegalStateException()
        .isThrownBy(outside::getGradient)
        .withMessageContaining("no gradient");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> manager.arange(2).setRequiresGradient(true))
        .withMessageContaining("int32");
  }
}
