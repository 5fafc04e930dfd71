package io.isomer.benchmarks;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times whole models beside other libraries. */
@Command(
    name = "models",
    mixinStandardHelpOptions = true,
    description =
        "Times seven models and serving beside JAX, PyTorch and DJL, and rewrites the chart and its table.")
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

  static final List<String> ROWS =
      Stream.concat(Workloads.NAMES.stream(), Stream.of(Workloads.SERVING)).toList();

  /** By which results may differ: DJL's gelu is not the others'. */
  private static final double AGREEMENT = 0.01;

  @Option(
      names = "--python",
      description = "A Python with jax and torch (default: ${DEFAULT-VALUE}).")
  private String python = "python3";

  @Option(
      names = "--models",
      split = ",",
      description = "Times only these, and leaves the page alone.")
  private List<String> models = ROWS;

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
    List<String> fixed = models.stream().filter(model -> !model.equals(Workloads.SERVING)).toList();
    Results results =
        fixed.isEmpty()
            ? new Results()
            : Turns.measure(libraries, this::worker, fixed, turns, AGREEMENT);
    String table = fixed.isEmpty() ? "" : table(fixed, results);
    if (models.contains(Workloads.SERVING)) {
      List<String> servers =
          ServingComparison.LIBRARIES.stream().filter(libraries::contains).toList();
      ServingComparison.measure(servers, this::worker, AGREEMENT, results);
      table += "\n" + ServingComparison.table(servers, results);
    }
    System.out.print(table);
    if (models.equals(ROWS) && libraries.equals(ALL)) {
      Tables.putOnPage("models", table);
      Chart.putOnPage(
          "models",
          "Time, as a multiple of the better of JAX and PyTorch. Left of 1 is faster.",
          ROWS,
          List.of(ALL.get(0), ALL.get(2), "djl"),
          (library, row) -> results.get(library, row) / results.best(PYTHON, row));
    }
    return 0;
  }

  private ProcessBuilder worker(String library) {
    return PYTHON.contains(library)
        ? Processes.withDefaults(List.of(python, "benchmarks/time_models.py", library))
        : Processes.java(ModelWorker.class, library, Turns.HEAP, List.of(library));
  }

  private String table(List<String> rows, Results results) throws IOException {
    String first = ALL.get(0);
    StringBuilder text =
        new StringBuilder(
            Comparison.machine()
                + "\n\n"
                + Tables.header("model", libraries.stream().map(Tables::name).toList()));
    for (String model : rows) {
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
    double[] logs = new double[3];
    for (String model : rows) {
      double[] each = {
        results.get(first, model) / results.best(PYTHON, model),
        results.get(ALL.get(1), model) / results.get("pytorch", model),
        results.get(ALL.get(2), model) / results.get("pytorch", model)
      };
      Arrays.setAll(logs, i -> logs[i] + Math.log(each[i]));
      Stream<String> ratios = Arrays.stream(each).mapToObj(ratio -> Tables.digits(ratio, 2));
      text.append(
          Tables.line(
              model,
              Stream.concat(
                  ratios, Stream.of(Tables.time(results.get(first + Turns.FIRST_CALL, model))))));
    }
    return text
        + Tables.line(
            "geometric mean",
            Stream.concat(
                Arrays.stream(logs).mapToObj(sum -> Tables.digits(Math.exp(sum / rows.size()), 2)),
                Stream.of("")));
  }
}
