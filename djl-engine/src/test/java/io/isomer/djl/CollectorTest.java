package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDScope;
import ai.djl.training.GradientCollector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CollectorTest extends OnEachBackend {
  private NDArray leaf(float... values) {
    NDArray leaf = manager.create(values);
    leaf.setRequiresGradient(true);
    return leaf;
  }

  @Test
  void gradientsAddUpWithinACollectorAndStartAfreshInTheNext() {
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
