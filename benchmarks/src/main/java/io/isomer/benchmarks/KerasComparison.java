package io.isomer.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times the same .keras files in Keras and in Isomer, in turns. */
@Command(
    name = "keras",
    mixinStandardHelpOptions = true,
    description = "Times fit, predict and loading beside Keras.")
final class KerasComparison implements Callable<Integer> {
  private static final List<String> ROWS =
      List.of(
          "fit-mlp",
          "fit-conv",
          "fit-lstm",
          "fit-transformer",
          "predict-mlp",
          "predict-conv",
          "predict-lstm",
          "predict-transformer",
          "load-resnet50");

  private static final List<String> OWN = List.of("tensorflow", "reference");
  private static final String KERAS = "Keras on ";
  private static final double AGREEMENT = 1e-2;

  @Option(
      names = "--python",
      required = true,
      paramLabel = "BACKEND=PYTHON",
      description = "A Python with Keras 3 and that backend. Repeat it for each.")
  private Map<String, String> pythons = new LinkedHashMap<>();

  @Option(
      names = "--models",
      split = ",",
      description = "Times only these, and leaves the page alone.")
  private List<String> rows = ROWS;

  @Option(names = "--turns", description = "The rounds to time, after as many to warm up.")
  private int turns = 7;

  @Override
  public Integer call() throws IOException {
    String folder = Files.createDirectories(Path.of("benchmarks/target/keras")).toString();
    List<String> peers = pythons.keySet().stream().map(backend -> KERAS + backend).toList();
    List<String> libraries = Stream.concat(peers.stream(), OWN.stream()).toList();
    Results results =
        Turns.measure(libraries, library -> worker(library, folder), rows, turns, AGREEMENT);
    List<String> columns = new ArrayList<>(peers);
    columns.addAll(
        List.of("Isomer TensorFlow", "÷ the best Keras", "Isomer reference", "÷ the best Keras"));
    StringBuilder table =
        new StringBuilder(Comparison.machine() + "\n\n" + Tables.header("work", columns));
    for (String row : rows) {
      table.append(line(row, peers, library -> results.get(library, row)));
      if (row.startsWith("load")) {
        table.append(
            line(
                row + ", the first time",
                peers,
                library -> results.get(library + Turns.FIRST_CALL, row)));
      }
    }
    System.out.print(table);
    if (rows.equals(ROWS)) {
      Tables.putOnPage("keras", table.toString());
    }
    return 0;
  }

  private ProcessBuilder worker(String library, String folder) {
    String backend = library.replace(KERAS, "");
    return OWN.contains(library)
        ? Processes.java(KerasWorker.class, library, Turns.HEAP, List.of(library, folder))
        : Processes.withDefaults(
            List.of(
                pythons.getOrDefault(backend, ""), "benchmarks/time_keras.py", backend, folder));
  }

  private static String line(String name, List<String> peers, ToDoubleFunction<String> time) {
    double best = peers.stream().mapToDouble(time).min().orElseThrow();
    return Tables.line(
        name,
        Stream.concat(
            peers.stream().mapToDouble(time).mapToObj(Tables::time),
            OWN.stream()
                .map(time::applyAsDouble)
                .flatMap(own -> Stream.of(Tables.time(own), Tables.digits(own / best, 2)))));
  }
}
