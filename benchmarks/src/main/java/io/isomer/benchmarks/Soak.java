package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Backends;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs {@link SoakWork} from many threads, and then checks that nothing is left and nothing grew.
 */
@Command(
    name = "soak",
    mixinStandardHelpOptions = true,
    description =
        "Runs mixed work from many threads on each backend, and watches results and memory.")
final class Soak implements Callable<Integer> {
  private static final int SAMPLES = 40;
  private static final long ALLOWED_GROWTH = 32L << 20;

  @Option(names = "--backend", description = "A backend to soak; repeatable (default: both).")
  private List<String> backends = List.of("reference", "tensorflow");

  @Option(
      names = "--seconds",
      description = "How long each backend runs (default: ${DEFAULT-VALUE}).")
  private int seconds = 600;

  @Option(names = "--threads", description = "The number of threads (default: ${DEFAULT-VALUE}).")
  private int threads = 8;

  /** What a run ended with. Resident memory is the median of the second and of the last quarter. */
  record Outcome(
      long rounds, long liveTensors, long liveBytes, long residentEarly, long residentLate) {
    boolean isSteady() {
      return rounds > 0
          && liveTensors == 0
          && liveBytes == 0
          && residentLate - residentEarly < ALLOWED_GROWTH;
    }
  }

  @Override
  public Integer call() throws Exception {
    boolean steady = true;
    for (String name : backends) {
      try (Backend k = Backends.load(name)) {
        Outcome outcome = run(k, Duration.ofSeconds(seconds), threads);
        System.out.printf(
            Locale.ROOT,
            "%s: %,d rounds, all right; %d tensors and %d bytes live; resident %d MiB, then %d MiB: %s%n",
            name,
            outcome.rounds(),
            outcome.liveTensors(),
            outcome.liveBytes(),
            outcome.residentEarly() >> 20,
            outcome.residentLate() >> 20,
            outcome.isSteady() ? "steady" : "NOT STEADY");
        steady &= outcome.isSteady();
      }
    }
    return steady ? 0 : 1;
  }

  /** Throws as soon as a thread gets a wrong result. */
  static Outcome run(Backend k, Duration length, int threads)
      throws IOException, InterruptedException, ExecutionException {
    AtomicBoolean running = new AtomicBoolean(true);
    LongAdder rounds = new LongAdder();
    long[] resident = new long[SAMPLES];
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try (SoakWork work = new SoakWork(k)) {
      List<Future<?>> workers =
          IntStream.range(0, threads)
              .<Future<?>>mapToObj(
                  seed ->
                      pool.submit(
                          () -> {
                            for (SplittableRandom random = new SplittableRandom(seed);
                                running.get();
                                rounds.increment()) {
                              work.round(random);
                            }
                          }))
              .toList();
      for (int i = 0; i < SAMPLES && workers.stream().noneMatch(Future::isDone); i++) {
        Thread.sleep(length.toMillis() / SAMPLES);
        resident[i] = ProcessMemory.resident();
      }
      running.set(false);
      for (Future<?> worker : workers) {
        worker.get();
      }
    } finally {
      running.set(false);
      pool.shutdown();
    }
    for (int tries = 0;
        tries < 100 && k.memory().liveBytes() + k.memory().liveTensors() > 0;
        tries++) {
      System.gc();
      Thread.sleep(100);
    }
    return new Outcome(
        rounds.sum(),
        k.memory().liveTensors(),
        k.memory().liveBytes(),
        median(resident, 1),
        median(resident, 3));
  }

  private static long median(long[] samples, int quarter) {
    return Arrays.stream(samples, quarter * SAMPLES / 4, (quarter + 1) * SAMPLES / 4)
        .sorted()
        .toArray()[SAMPLES / 8];
  }
}
