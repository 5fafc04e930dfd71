package io.isomer.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.isomer.Memory;
import io.isomer.MemoryLimitException;
import io.isomer.Tensor;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

class MemoryTest extends OnReference {
  @Test
  void aLimitTurnsIntoACleanException() {
    k.memory().setLimit(1000);
    Tensor held = k.zeros(200);
    assertThatThrownBy(() -> k.exp(held))
        .isInstanceOf(MemoryLimitException.class)
        .hasMessage(
            "exp: float32[200] needs 800 bytes; with 800 live, that is past the memory limit of 1000");
    assertThat(k.reshape(held, 2, 100).size()).isEqualTo(200);
    assertThat(k.sum(held).toFloatArray()).containsExactly(0);
  }

  @Test
  void forgottenTensorsDoNotCountAgainstTheLimit() {
    k.memory().setLimit(1000);
    for (int i = 0; i < 5; i++) {
      assertThat(k.zeros(200).size()).isEqualTo(200);
    }
  }

  @Test
  void trackingTellsWhereALeakWasMade() {
    k.memory().trackOrigins(true);
    k.memory().setLimit(1000);
    k.zeros(3).close();
    k.zeros(200);
    try (Tensor open = k.ones(201)) {
      assertThat(k.memory().leaks())
          .extracting(Memory.Leak::tensor, Memory.Leak::collected)
          .containsExactly(
              tuple("float32[" + open.size() + "]", false), tuple("float32[200]", true));
      assertThat(k.memory().leaks())
          .allSatisfy(
              leak ->
                  assertThat(leak.origin().get(0).getMethodName())
                      .isEqualTo("trackingTellsWhereALeakWasMade"));
    }
  }

  @Test
  void repeatedTextCountsAgainstTheLimit() {
    k.memory().setLimit(1 << 30);
    assertThatThrownBy(() -> k.full(Shape.of(1_000_000), "x".repeat(100_000)))
        .isInstanceOf(MemoryLimitException.class)
        .hasMessageContaining("needs 100016000000 bytes");
  }

  @Test
  void aSmallResultNeedsNoHugeTemporary() {
    k.memory().setLimit(16 << 20);
    Tensor picked =
        k.takeAlongAxis(k.reshape(k.arange(50_000), 1, -1), k.full(Shape.of(100_000, 1), -2), 1);
    assertThat(picked.toIntArray()).hasSize(100_000).containsOnly(49_998);
    assertThatThrownBy(k.zeros(100_000, 100_000, 0)::toList).hasMessageContaining("too large");
  }

  @Test
  void aSizePastTheStatedLimitIsRefused() {
    assertThatThrownBy(() -> k.zeros(1L << 29))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("past the limit of 2147483632");
    assertThat(k.arange(2).toIntArray()).containsExactly(0, 1);
  }
}
