package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseWriter;
import io.isomer.conformance.internal.cases.Expectation;
import io.isomer.conformance.internal.cases.Outcome;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.Recorder;
import io.isomer.conformance.internal.run.Result;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Use from several threads at once. */
final class ThreadChecks {
  static final int THREADS = 8;
  private static final int ROUNDS = 150;
  private static final int LENGTH = 2051;

  private ThreadChecks() {}

  static List<Check> all() {
    return List.of(
        Check.of("threads/core", "THREAD-1", subject -> core(subject.backend())),
        Check.of(
            "threads/every-operation", "THREAD-1", subject -> everyOperation(subject.backend())),
        Check.of(
            "threads/close-during-use", "THREAD-2", subject -> closeDuringUse(subject.backend())));
  }

  private static void core(Backend k) {
    Tensor shared = k.array(ramp(0));
    together(
        thread -> {
          int[] own = ramp(thread * LENGTH);
          for (int round = 0; round < ROUNDS; round++) {
            Scope scope = k.scope();
            try (scope) {
              assertArrayEquals(
                  own, k.cast(k.array(own), DType.FLOAT32).toIntArray(), "a thread's own tensor");
              assertArrayEquals(
                  ramp(0),
                  k.view(k.reshape(shared, 1, -1), DType.UINT32).toIntArray(),
                  "a shared tensor");
            }
          }
        });
  }

  /** All threads run each operation at the same time, each on arguments of its own. */
  private static void everyOperation(Backend k) {
    CaseRunner runner = new CaseRunner(k);
    for (OpSpec spec : Operations.all()) {
      List<Case> cases =
          IntStream.range(0, 2 * THREADS)
              .mapToObj(
                  seed -> CaseWriter.of(spec.name(), new Call(spec, spec.draw(new Draw(seed)))))
              .toList();
      List<Outcome> alone = cases.stream().map(runner::run).toList();
      together(
          thread -> {
            for (int turn = 0; turn < cases.size() / 2; turn++) {
              int i = (2 * thread + turn) % cases.size();
              Outcome got = runner.run(cases.get(i));
              // What fails on one thread is the cases' to report.
              if (alone.get(i).ran() && !got.equals(alone.get(i))) {
                Expectation stated = new Recorder(k).expect(cases.get(i), alone.get(i), false);
                Result result = runner.judge(CaseWriter.recorded(cases.get(i), stated), got);
                assertTrue(
                    result.passed(), () -> "differs from one thread's result: " + result.message());
              }
            }
          });
    }
  }

  private static void closeDuringUse(Backend k) {
    int[] values = ramp(0);
    for (int round = 0; round < ROUNDS / 5; round++) {
      Tensor x = k.array(values);
      together(
          thread -> {
            for (int use = 0; use < 10; use++) {
              if (thread == 0 && use == 3) {
                x.close();
              }
              try (Tensor wide = k.cast(x, DType.INT64)) {
                assertArrayEquals(values, wide.toIntArray());
              } catch (IllegalStateException e) {
                assertTrue(x.isClosed(), e.toString());
              }
            }
          });
    }
  }

  private static int[] ramp(int start) {
    return IntStream.range(start, start + LENGTH).toArray();
  }

  /** Starts the threads at the same moment, waits for all, and passes on the first failure. */
  static void together(IntConsumer work) {
    Phaser start = new Phaser(THREADS);
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      CompletableFuture.allOf(
              IntStream.range(0, THREADS)
                  .mapToObj(
                      thread ->
                          CompletableFuture.runAsync(
                              () -> {
                                start.arriveAndAwaitAdvance();
                                work.accept(thread);
                              },
                              pool))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      pool.shutdown();
    }
  }
}
