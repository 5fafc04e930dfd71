package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Block;
import ai.djl.nn.LambdaBlock;
import ai.djl.nn.core.Embedding;
import ai.djl.training.loss.Loss;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;

/** Indices at which the PyTorch engine throws. */
class IndicesTest extends OnEachBackend {
  /** Each takes an array of shape (1, 3) and an index of shape (1, 1). */
  private static final Map<String, BinaryOperator<NDArray>> FROM_THE_FRONT =
      Map.of(
          "gather", (x, i) -> x.gather(i, 1),
          "scatter", (x, i) -> x.scatter(i, x, 1),
          "pick", (x, i) -> x.get(new NDIndex().addAllDim().addPickDim(i)),
          "gatherNd", (x, i) -> x.gatherNd(i.zerosLike().concat(i)),
          "oneHot", (x, i) -> i.oneHot(3),
          "embedding", (x, i) -> Embedding.embedding(i, x.transpose(), SparseFormat.DENSE).head(),
          "label", (x, i) -> Loss.softmaxCrossEntropyLoss().evaluate(new NDList(i), new NDList(x)));

  private static final Map<String, BinaryOperator<NDArray>> FROM_EITHER_END =
      Map.of(
          "take", NDArray::take,
          "put", (x, i) -> x.put(i, x.get(":, :1")),
          "get", (x, i) -> x.get(":, {}", i));

  @Test
  void someCallsDoNotCountFromTheEnd() {
    FROM_THE_FRONT.forEach((name, call) -> assertRange(name, call, 0));
  }

  @Test
  void theOthersDo() {
    FROM_EITHER_END.forEach((name, call) -> assertRange(name, call, -3));
  }

  private void assertRange(String name, BinaryOperator<NDArray> call, int lowest) {
    NDArray x = Networks.numbers(manager, 1, 3);
    Block eager = LambdaBlock.singleton(i -> call.apply(x, i));
    for (Block block : new Block[] {eager, IsomerDjl.compile(eager)}) {
      assertThat(Networks.predict(block, index(lowest)))
          .as(name)
          .isEqualTo(call.apply(x, index(0)));
      for (float bad : new float[] {lowest - 1, 3, Float.NaN}) {
        assertThatIllegalArgumentException()
            .as("%s at %s", name, bad)
            .isThrownBy(() -> Networks.predict(block, index(bad)))
            .withMessageContaining("out of range");
      }
    }
  }

  private NDArray index(float value) {
    return manager.full(new Shape(1, 1), value);
  }

  @Test
  void indicesMustFitTheArray() {
    NDArray x = Networks.numbers(manager, 3, 4);
    NDArray two = manager.create(new long[] {0, 1});
    for (long[] cuts : new long[][] {{-1}, {4}, {2, 1}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> x.split(cuts))
          .withMessageContaining("ascend");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.put(two, manager.ones(new Shape(1))))
        .withMessageContaining("2 indices");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.get(new NDIndex().addAllDim().addPickDim(two.get(":1"))))
        .withMessageContaining("do not fit");
  }
}
