package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ai.djl.Model;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.types.Shape;
import ai.djl.training.Trainer;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import io.isomer.Scope;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class LifetimeTest extends OnEachBackend {
  @Test
  void closingAManagerFreesItsArraysAtOnce() {
    long before = k.memory().liveBytes();
    NDArray view;
    try (NDManager inner = manager.newSubManager()) {
      view = inner.ones(new Shape(1000)).add(1).get("2:");
      assertThat(k.memory().liveBytes()).isGreaterThanOrEqualTo(before + 8000);
    }
    assertThat(k.memory().liveBytes()).isEqualTo(before);
    assertThatIllegalStateException()
        .isThrownBy(view::toFloatArray)
        .withMessageContaining("closed");
    assertThatIllegalStateException().isThrownBy(() -> manager.ones(new Shape(1)).add(view));
    assertThatIllegalStateException().isThrownBy(() -> view.addi(1));
  }

  @Test
  void aViewOutlivesItsBase() {
    NDArray base = manager.arange(4);
    NDArray view = base.get("2:");
    base.close();
    assertThat(view.addi(1).toIntArray()).containsExactly(3, 4);
  }

  @Test
  void arraysOutliveTheCallersIsomerScopeButNotAnNdScope() {
    NDArray kept;
    NDArray dropped;
    try (Scope scope = k.scope()) {
      kept = manager.ones(new Shape(2)).mul(3);
    }
    try (NDScope scope = new NDScope()) {
      dropped = kept.add(1);
    }
    assertThat(kept.toFloatArray()).containsExactly(3, 3);
    assertThat(dropped.isReleased()).isTrue();
  }

  @Test
  void aCappedManagerRefusesAnArrayAndKeepsNothingOfIt() {
    NDArray x = manager.ones(new Shape(9));
    long before = k.memory().liveTensors();
    manager.cap();
    assertThatIllegalStateException().isThrownBy(() -> x.add(1)).withMessageContaining("capped");
    assertThat(k.memory().liveTensors()).isEqualTo(before);
  }

  @Test
  void aRefusedWriteLosesNothing() {
    NDArray x = manager.arange(6).reshape(2, 3).duplicate();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.set(new NDIndex(5), 1))
        .withMessageContaining("out of range");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.divi(2))
        .withMessageContaining("in place");
    assertThatIllegalArgumentException().isThrownBy(() -> x.get(0).addi(x));
    assertThat(x.toIntArray()).containsExactly(0, 1, 2, 3, 4, 5);
  }

  @Test
  void writingRowsNeedsNoSecondCopyOfTheArray() {
    NDArray table = manager.ones(new Shape(1000, 256)).add(1);
    long limit = k.memory().limit();
    k.memory().setLimit(k.memory().liveBytes() + 100_000);
    try {
      for (int row = 0; row < 20; row++) {
        table.get(row).addi(row);
        table.set(new NDIndex(row, 0), 0);
      }
    } finally {
      k.memory().setLimit(limit);
    }
    assertThat(table.get("19, :2").toFloatArray()).containsExactly(0, 21);
  }

  @Test
  @Tag("long")
  void memoryIsFlatOverTenThousandSteps() {
    try (Model model = Networks.model(engine, Networks.block("dense"));
        Trainer trainer =
            Networks.trainer(
                model,
                "dense",
                Optimizer.adagrad().optLearningRateTracker(Tracker.fixed(0.05f)).build())) {
      float first = Networks.step(trainer, "dense");
      long tensors = k.memory().liveTensors();
      long bytes = k.memory().liveBytes();
      int arrays = model.getNDManager().getManagedArrays().size();
      float last = first;
      for (int step = 0; step < 10_000; step++) {
        last = Networks.step(trainer, "dense");
      }
      assertThat(last).isLessThan(first / 100);
      assertThat(k.memory().liveTensors()).isLessThanOrEqualTo(tensors);
      assertThat(k.memory().liveBytes()).isLessThanOrEqualTo(bytes);
      assertThat(model.getNDManager().getManagedArrays()).hasSize(arrays);
    }
  }
}
