package io.isomer.reference;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ThreadCountTest {
  @AutoClose private final Backend k = Backends.load("reference");

  private List<byte[]> results() {
    try (Scope scope = k.scope()) {
      Tensor x = k.reshape(k.sin(k.arange(600_000.0)), 600, 1000);
      Tensor singles = k.cast(x, DType.FLOAT32);
      return Stream.of(
              k.sum(x),
              k.sum(x, 0),
              k.cumsum(x),
              k.matmul(singles, k.transpose(singles)),
              k.softmax(singles))
          .map(Tensor::toBytes)
          .toList();
    }
  }

  @Test
  void resultsDoNotDependOnTheNumberOfThreads() throws Exception {
    List<byte[]> usual = results();
    for (int threads : new int[] {1, 7}) {
      ForkJoinPool pool = new ForkJoinPool(threads);
      assertThat(pool.submit(this::results).get()).containsExactlyElementsOf(usual);
      pool.shutdown();
    }
  }
}
