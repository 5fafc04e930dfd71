package io.isomer.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the results as the Markdown of the performance page. */
final class Tables {
  private static final Map<String, String> NAMES =
      Map.of(
          "tensorflow",
          "Isomer TensorFlow",
          "reference",
          "Isomer reference",
          "bare",
          "bare C API",
          "tf-java",
          "TF Java",
          "djl",
          "DJL",
          "nd4j",
          "ND4J",
          "numpy",
          "NumPy");
  private static final List<String> BACKENDS = List.of("tensorflow", "reference");

  private final Results results;
  private final List<Row> rows;
  private final StringBuilder text = new StringBuilder();

  private Tables(Results results, List<Row> rows) {
    this.results = results;
    this.rows = rows;
  }

  static String of(Results results, List<Row> rows, String machine, boolean whole) {
    Tables tables = new Tables(results, rows);
    tables.text.append(machine).append('\n');

    tables.times();
    if (whole) {
      tables.allocators();
      tables.growth();
    }
    return tables.text.toString();
  }

  static String name(String column) {
    return NAMES.getOrDefault(column, column);
  }

  private void times() {
    List<String> columns =
        List.of("tensorflow", "reference", "bare", "tf-java", "djl", "nd4j", "numpy", "arraycopy");
    header("Times, with default settings", columns.stream().map(Tables::name));
    for (Row row : rows) {
      line(row.title(), columns.stream().map(column -> time(results.get(column, row))));
    }
  }

  private void allocators() {
    header(
        "Beside TensorFlow Java, with its memory pool off and on",
        Stream.of(
            "pool off",
            "pool on",
            "Isomer TensorFlow ÷ off",
            "÷ on",
            "Isomer reference ÷ off",
            "÷ on"));
    for (Work work : Row.STREAMING) {
      Row row = new Row(work, Row.LARGE);
      List<Double> peer =
          Stream.of(Results.UNPOOLED, Results.POOLED)
              .map(setting -> results.get("tf-java" + setting, row))
              .toList();
      line(
          row.title(),
          Stream.concat(
              peer.stream().map(Tables::time),
              BACKENDS.stream()
                  .flatMap(
                      backend ->
                          peer.stream().map(time -> digits(results.get(backend, row) / time, 2)))));
    }
  }

  private void growth() {
    header(
        "Growth, and memory beyond inputs and output at 16M",
        Stream.of("TensorFlow", "reference")
            .flatMap(backend -> Stream.of(backend + " 1M", "16M", "160M", "memory")));
    for (Work work : Row.STREAMING) {
      line(
          work.title,
          BACKENDS.stream()
              .flatMap(
                  backend ->
                      Stream.concat(
                          Stream.of(Row.MILLION, Row.LARGE, 10 * Row.LARGE)
                              .map(size -> time(results.get(backend, new Row(work, size)))),
                          Stream.of(extraMemory(backend, work)))));
    }
  }

  private String extraMemory(String backend, Work work) {
    long output =
        Row.LARGE
            * (work == Work.SUM
                ? 0L
                : work == Work.CAST_FLOAT64 ? 8 : work == Work.CAST_BFLOAT16 ? 2 : 4);
    double extra =
        results.get(backend + Results.MEMORY, new Row(work, Row.LARGE)) - (double) output;
    return Double.isNaN(extra) ? "" : Math.round(Math.max(0, extra) / Row.MILLION) + " MiB";
  }

  private void header(String title, Stream<String> columns) {
    List<String> names = columns.toList();
    text.append("\n### ").append(title).append("\n\n");
    line("work", names.stream());
    text.append("|---".repeat(names.size() + 1)).append("|\n");
  }

  private void line(String first, Stream<String> cells) {
    text.append(cells.collect(Collectors.joining(" | ", "| " + first + " | ", " |\n")));
  }

  private static String time(double nanoseconds) {
    if (Double.isNaN(nanoseconds)) {
      return "";
    }
    return nanoseconds < 1e6
        ? digits(nanoseconds / 1e3, 3) + " µs"
        : digits(nanoseconds / 1e6, 3) + " ms";
  }

  static String digits(double value, int count) {
    return Double.isNaN(value)
        ? ""
        : new BigDecimal(value).round(new MathContext(count)).stripTrailingZeros().toPlainString();
  }
}
