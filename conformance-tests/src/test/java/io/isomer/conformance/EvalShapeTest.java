package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.spi.TensorType;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvalShapeTest extends OnBothBackends {
  @Test
  void givesTypesAndTakesNoMemory() {
    long before = k.memory().liveBytes();

    assertThat(
            k.evalShape(
                () -> {
                  Tensor scores = k.zeros(10_000, 8).matmul(k.zeros(8, 10_000));
                  assertThat(k.memory().liveBytes()).isLessThan(before + 1_000);
                  return List.of(scores, k.greater(k.sum(scores, 0), 0));
                }))
        .containsExactly(
            TensorType.of(DType.FLOAT32, 10_000, 10_000), TensorType.of(DType.BOOL, 10_000));
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void assignsNoVariable() {
    Variable count = k.variable(k.array(1));

    k.evalShape(
        () -> {
          count.assignAdd(k.array(1));
          return List.of(count.value());
        });

    assertThat(count.value().toInt()).isEqualTo(1);
  }

  @Test
  void throwsAsTheOpWouldAndLeavesNoTrace() {
    assertThatThrownBy(() -> k.evalShape(() -> List.of(k.zeros(2, 3).matmul(k.zeros(2, 3)))))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("matmul");
    assertThat(k.ones(2).plus(1).toFloatArray()).containsExactly(2, 2);
  }
}
