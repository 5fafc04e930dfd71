package io.isomer.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times whole models. The libraries take short turns, so that a slow moment does not fall on one of
 * them.
 */
@Command(
    name = "models",
    mixinStandardHelpOptions = true,
    description =
        "Times seven models beside JAX, PyTorch and DJL, and rewrites the chart and its table.")
final class ModelComparison implements Callable<Integer> {
  static final String COMPILED = "-compiled";
  static final List<String> PYTHON = List.of("jax", "pytorch");
  private static final List<String> ALL =
      List.of(
          "tensorflow" + COMPILED,
          "tensorflow",
          "reference" + COMPILED,
          "reference",
          "djl",
          "jax",
          "pytorch");
  private static final String FIRST_CALL = "+first";
  private static final int TURN_MILLISECONDS = 300;

  /** While a heap still grows, its page faults would be most of the time of a small model. */
  private static final List<String> HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

  /** By which results may differ: DJL's gelu is not the others'. */
  private static final double AGREEMENT = 0.01;

  private final Results results = new Results();

  @Option(
      names = "--python",
      description = "A Python with jax and torch (default: ${DEFAULT-VALUE}).")
  private String python = "python3";

  @Option(
      names = "--models",
      split = ",",
      description = "Times only these, and leaves the page alone.")
  private List<String> models = Workloads.NAMES;

  @Option(
      names = "--libraries",
      split = ",",
      description = "Times only these, and leaves the page alone (default: ${DEFAULT-VALUE}).")
  private List<String> libraries = ALL;

  @Option(
      names = "--turns",
      description = "The turns that count, after as many to warm up (default: ${DEFAULT-VALUE}).")
  private int turns = 11;

  @Override
  public Integer call() throws IOException {
    Map<String, Process> workers = new LinkedHashMap<>();
    try {
      for (String library : libraries) {
        workers.put(
            library,
            (PYTHON.contains(library)
                    ? Processes.withDefaults(List.of(python, "benchmarks/time_models.py", library))
                    : Processes.java(ModelWorker.class, library, HEAP, List.of(library)))
                .start());
      }
      for (String model : models) {
        measure(model, workers);
      }
    } finally {
      workers.values().forEach(Process::destroy);
    }
    String table = table();
    System.out.print(table);
    if (models.equals(Workloads.NAMES) && libraries.equals(ALL)) {
      Tables.putOnPage("models", table);
      Files.writeString(Path.of("docs/performance.svg"), Chart.of(results));
    }
    return 0;
  }

  private void measure(String model, Map<String, Process> workers) throws IOException {
    List<Double> lengths = new ArrayList<>();
    for (Map.Entry<String, Process> worker : workers.entrySet()) {
      double[] first = ask(worker.getValue(), "start " + model);
      results.add(worker.getKey() + FIRST_CALL, model, first[0]);
      lengths.add(first[1]);
    }
    if (!lengths.stream().allMatch(length -> Math.abs(length / lengths.get(0) - 1) < AGREEMENT)) {
      throw new IllegalStateException(libraries + " disagree on " + model + ": " + lengths);
    }
    for (int turn = -turns; turn < turns; turn++) {
      for (Map.Entry<String, Process> worker : workers.entrySet()) {
        double time = ask(worker.getValue(), "time " + TURN_MILLISECONDS)[0];
        if (turn >= 0) {
          results.add(worker.getKey(), model, time);
        }
      }
    }
  }

  private static double[] ask(Process worker, String request) throws IOException {
    Writer requests = worker.outputWriter(StandardCharsets.UTF_8);
    requests.append(request).append('\n').flush();
    BufferedReader answers = worker.inputReader(StandardCharsets.UTF_8);
    StringBuilder log = new StringBuilder();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.startsWith(Worker.MARK)) {
        return Stream.of(line.split(" ", -1)).skip(1).mapToDouble(Double::parseDouble).toArray();
      }
      log.append('\n').append(line);
    }
    throw new IOException("a measurement failed:" + log);
  }

  private String table() throws IOException {
    String first = ALL.get(0);
    StringBuilder text =
        new StringBuilder(
            Comparison.machine()
                + "\n\n"
                + Tables.header("model", libraries.stream().map(Tables::name).toList()));
    for (String model : models) {
      text.append(
          Tables.line(
              model, libraries.stream().map(library -> Tables.time(results.get(library, model)))));
    }
    text.append('\n')
        .append(
            Tables.header(
                "model",
                List.of(
                    "TensorFlow compiled ÷ the better of JAX and PyTorch",
                    "TensorFlow eager ÷ PyTorch",
                    "reference compiled ÷ PyTorch",
                    "TensorFlow's first compiled call")));
    double logs = 0;
    for (String model : models) {
      double ratio = results.get(first, model) / results.best(PYTHON, model);
      logs += Math.log(ratio);
      Stream<String> ratios =
          Stream.of(
                  ratio,
                  results.get(ALL.get(1), model) / results.get("pytorch", model),
                  results.get(ALL.get(2), model) / results.get("pytorch", model))
              .map(each -> Tables.digits(each, 2));
      text.append(
          Tables.line(
              model,
              Stream.concat(
                  ratios, Stream.of(Tables.time(results.get(first + FIRST_CALL, model))))));
    }
    return text
        + Tables.line(
            "geometric mean",
            Stream.of(Tables.digits(Math.exp(logs / models.size()), 2), "", "", ""));
  }
}
