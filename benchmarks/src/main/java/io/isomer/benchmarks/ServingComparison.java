package io.isomer.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times requests of many shapes, each library in a new process each round. */
final class ServingComparison {
  /** JAX compiles each shape, and would take minutes. */
  static final List<String> LIBRARIES =
      List.of(
          "tensorflow" + ModelComparison.COMPILED,
          "tensorflow",
          "reference" + ModelComparison.COMPILED,
          "djl",
          "pytorch");

  private static final String SLOWEST = "+slowest";
  private static final int ROUNDS = 3;

  private ServingComparison() {}

  static void measure(
      List<String> libraries,
      Function<String, ProcessBuilder> worker,
      double agreement,
      Results results)
      throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      List<Double> lengths = new ArrayList<>();
      for (String library : libraries) {
        ProcessBuilder builder = worker.apply(library);
        builder.command().add(Workloads.SERVING);
        Process process = builder.start();
        try {
          double[] figures = Turns.answer(process);
          results.add(library, Workloads.SERVING, figures[0]);
          results.add(library + SLOWEST, Workloads.SERVING, figures[1]);
          lengths.add(figures[2]);
        } finally {
          process.destroy();
        }
      }
      Turns.requireAgreement(libraries, Workloads.SERVING, lengths, agreement);
    }
  }

  static String table(List<String> libraries, Results results) {
    double peer = results.get("pytorch", Workloads.SERVING);
    StringBuilder text =
        new StringBuilder(
            Tables.header(
                "serving",
                List.of(
                    "all requests",
                    "÷ PyTorch",
                    "the slowest after the first",
                    "÷ PyTorch's mean")));
    for (String library : libraries) {
      double total = results.get(library, Workloads.SERVING);
      double slowest = results.get(library + SLOWEST, Workloads.SERVING);
      text.append(
          Tables.line(
              Tables.name(library),
              Stream.of(
                  Tables.digits(total / 1e9, 3) + " s",
                  Tables.digits(total / peer, 2),
                  Tables.time(slowest),
                  Tables.digits(slowest * Workloads.REQUESTS / peer, 2))));
    }
    return text.toString();
  }
}
