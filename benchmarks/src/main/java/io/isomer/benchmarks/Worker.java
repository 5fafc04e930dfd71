package io.isomer.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The JVM of one library. It prints a line of library, row and figure for each measurement. */
final class Worker {
  static final String MARK = "= ";

  private static final int ROUNDS = 5;
  private static final int ITERATIONS = 15;
  private static final TimeValue ITERATION = TimeValue.milliseconds(30);

  private Worker() {}

  /** Takes a task (time, memory or start), libraries joined by commas, and rows. */
  public static void main(String[] arguments) throws Exception {
    List<String> libraries = List.of(arguments[1].split(","));
    if (arguments[0].equals("start")) {
      report(
          arguments[1],
          Row.START,
          Library.start(arguments[1]).prepare(Work.ADD, Row.SMALL, input -> {}).get().hashCode());
    }
    for (Row row : Arrays.stream(arguments).skip(2).map(Row::parse).toList()) {
      List<String> able =
          libraries.stream()
              .filter(name -> TensorBenchmark.library(name).offers(row.work()))
              .toList();
      if (arguments[0].equals("memory")) {
        report(arguments[1], row, (double) peakBytes(arguments[1], row));
      } else {
        time(able, row);
      }
    }
    System.exit(0);
  }

  /** Libraries that share a JVM take turns, so that a slow moment does not fall on one of them. */
  private static void time(List<String> libraries, Row row) throws Exception {
    int rounds = libraries.size() > 1 ? ROUNDS : 1;
    for (int round = 0; round < rounds; round++) {
      for (String library : libraries) {
        Options options =
            new OptionsBuilder()
                .include(TensorBenchmark.class.getName())
                .param("library", library)
                .param("row", row.key())
                .forks(0)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .warmupIterations(1)
                .warmupTime(round > 0 ? ITERATION : warmup(row))
                .measurementIterations(iterations(row) / rounds)
                .measurementTime(ITERATION)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        new Runner(options)
            .runSingle()
            .getAggregatedResult()
            .getIterationResults()
            .forEach(result -> report(library, row, result.getPrimaryResult().getScore()));
      }
    }
  }

  /** Where Java's own code is most of the time, the JIT needs longer. */
  private static TimeValue warmup(Row row) {
    return TimeValue.milliseconds(
        row.work() == Work.DIGITS || row.size() == Row.SMALL ? 3000 : 400);
  }

  /** A short call is the most easily disturbed, and a long one overruns its iteration. */
  private static int iterations(Row row) {
    return !Row.STREAMING.contains(row.work()) || row.size() == Row.SMALL
        ? 4 * ITERATIONS
        : row.size() > Row.LARGE ? ITERATIONS / 3 : ITERATIONS;
  }

  /** The most that one unit of work adds: to resident memory, or for the reference to the heap. */
  private static long peakBytes(String library, Row row) throws Exception {
    TensorBenchmark benchmark = new TensorBenchmark();
    benchmark.library = library;
    benchmark.row = row.key();
    benchmark.prepare();
    benchmark.run();
    boolean onHeap = library.equals("reference") || row.work() == Work.DOWNLOAD;
    long before = onHeap ? ProcessMemory.allocated() : ProcessMemory.restartPeak();
    benchmark.run();
    long added = (onHeap ? ProcessMemory.allocated() : ProcessMemory.peak()) - before;
    benchmark.release();
    return added;
  }

  private static void report(String library, Row row, double figure) {
    System.out.println(MARK + library + " " + row.key() + " " + figure);
  }
}
