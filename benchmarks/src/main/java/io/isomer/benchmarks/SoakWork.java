package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Small programs whose answers are known in closed form, mixed with the mistakes that users make.
 */
final class SoakWork implements AutoCloseable {
  private static final int SHARED_SIZE = 1000;

  private final Backend k;

  /** Any thread may replace and close this while the others use it. */
  private final AtomicReference<Tensor> shared;

  SoakWork(Backend k) {
    this.k = k;
    this.shared = new AtomicReference<>(k.arange(SHARED_SIZE));
  }

  void round(SplittableRandom random) {
    int n = 2 + random.nextInt(random.nextInt(200) == 0 ? 400_000 : 300);
    switch (random.nextInt(8)) {
      case 0 -> expect(k.sum(k.arange((long) n)), n * (n - 1L) / 2, "forgotten tensors");
      case 1 -> shared.getAndSet(k.arange(SHARED_SIZE)).close();
      case 2 -> useShared();
      case 3 -> leaveByException(n);
      default -> inScope(() -> compute(random.nextInt(7), n));
    }
  }

  private void compute(int program, int n) {
    Tensor counting = k.arange(n);
    switch (program) {
      case 0 ->
          expect(
              k.sum(
                  k.cast(
                      k.view(k.view(k.cast(counting, DType.FLOAT32), DType.UINT8), DType.FLOAT32),
                      DType.INT64)),
              n * (n - 1L) / 2,
              "views and casts");
      case 1 ->
          expect(
              k.matmul(k.cast(counting, DType.FLOAT64), k.fullLike(counting, 2, DType.FLOAT64)),
              n * (n - 1L),
              "matmul");
      case 2 ->
          expect(
              k.sum(k.equal(k.sort(k.flip(k.cast(counting, DType.FLOAT32))), counting)), n, "sort");
      case 3 ->
          expect(k.argmax(k.softmax(k.where(k.equal(counting, n / 2), 9f, 0f))), n / 2, "softmax");
      case 4 ->
          expect(
              k.max(k.maxPool(k.conv(k.ones(1, n + 3, 2), k.ones(3, 2, 1)), 2)),
              6,
              "conv and pooling");
      case 5 ->
          expect(
              k.sum(
                  k.equal(
                      k.tile(k.array(new String[] {"a", "long ".repeat(9)}), n), Literal.of("a"))),
              n,
              "strings");
      default -> {
        refused(() -> k.take(counting, k.array(n)));
        refused(() -> k.power(counting, k.negative(counting)));
        refused(() -> k.reshape(counting, n + 1L));
      }
    }
  }

  private void useShared() {
    Tensor seen = Objects.requireNonNull(shared.get());
    try (Tensor total = k.sum(seen)) {
      expect(total, SHARED_SIZE * (SHARED_SIZE - 1) / 2, "a shared tensor");
    } catch (IllegalStateException e) {
      if (!seen.isClosed()) {
        throw e;
      }
    }
  }

  private void leaveByException(int n) {
    List<Tensor> made = new ArrayList<>();
    refused(
        () ->
            inScope(
                () -> {
                  made.add(k.zeros(n));
                  k.add(made.get(0), k.zeros(n + 1L));
                }));
    if (!made.get(0).isClosed()) {
      throw new AssertionError("a scope left by an exception kept its tensor");
    }
  }

  private void inScope(Runnable body) {
    Scope scope = k.scope();
    try (scope) {
      body.run();
    }
  }

  private static void expect(Tensor result, long expected, String what) {
    if (result.toLongArray()[0] != expected) {
      throw new AssertionError(what + ": expected " + expected + " but got " + result);
    }
  }

  private static void refused(Runnable call) {
    try {
      call.run();
    } catch (IllegalArgumentException expected) {
      return;
    }
    throw new AssertionError("an invalid call was not refused");
  }

  @Override
  public void close() {
    Objects.requireNonNull(shared.get()).close();
  }
}
