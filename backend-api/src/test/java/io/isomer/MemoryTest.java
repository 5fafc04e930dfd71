package io.isomer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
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
  void aSizePastTheStatedLimitIsRejected() {
    assertThatThrownBy(() -> k.zeros(1L << 29))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("past the limit of 2147483632");
    assertThat(k.arange(2).toIntArray()).containsExactly(0, 1);
  }

  @Test
  void anInterruptedThreadStillGetsForgottenMemoryBack() {
    k.memory().setLimit(16 << 20);
    Thread.currentThread().interrupt();
    try {
      for (int i = 0; i < 40; i++) {
        k.ones(1 << 20);
      }
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void aLongStringCountsEachTimeThatItIsPicked() {
    String[] words = new String[10_000];
    Arrays.fill(words, "a");
    words[0] = "é".repeat(1 << 19);
    Tensor x = k.array(words);
    Tensor first = k.slice(x, new long[] {0}, new long[] {1});
    Tensor zeros = k.zeros(Shape.of(100), DType.INT32);
    k.memory().setLimit(64 << 20);
    List<Supplier<Tensor>> tooLarge =
        List.of(
            () -> k.take(x, zeros),
            () -> k.takeAlongAxis(x, zeros),
            () -> k.tile(first, 100),
            () -> k.where(k.equal(x, Literal.of("a")), first, x),
            () -> k.pad(x, new long[][] {{100, 0}}, PadMode.CONSTANT, words[0]));
    tooLarge.forEach(
        call -> assertThatThrownBy(call::get).isInstanceOf(MemoryLimitException.class));
    assertThat(k.take(x, k.add(zeros, 1)).toStringArray()).containsOnly("a");
    assertThat(k.split(k.flip(x), 1000)).hasSize(1000);
  }
}
