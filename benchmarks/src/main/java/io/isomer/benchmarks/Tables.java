package io.isomer.benchmarks;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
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
          "NumPy",
          "jax",
          "JAX",
          "pytorch",
          "PyTorch");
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

  /** Replaces one measured part of the performance page. */
  static void putOnPage(String part, String text) throws IOException {
    Path page = Path.of("docs/performance.md");
    String old = Files.readString(page);
    String begin = "<!-- measured " + part + " -->\n";
    Files.writeString(
        page,
        old.substring(0, old.indexOf(begin) + begin.length())
            + text
            + old.substring(old.indexOf("<!-- end of " + part + " -->")));
  }

  static String name(String column) {
    return column.endsWith(ModelComparison.COMPILED)
        ? name(column.replace(ModelComparison.COMPILED, "")) + ", compiled"
        : NAMES.getOrDefault(column, column);
  }

  private void times() {
    List<String> columns =
        List.of("tensorflow", "reference", "bare", "tf-java", "djl", "nd4j", "numpy", "arraycopy");
    section("Times, with default settings", columns.stream().map(Tables::name));
    for (Row row : rows) {
      row(row.title(), columns.stream().map(column -> time(results.get(column, row))));
    }
  }

  private void allocators() {
    section(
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
      row(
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
    section(
        "Growth, and memory beyond inputs and output at 16M",
        Stream.of("TensorFlow", "reference")
            .flatMap(backend -> Stream.of(backend + " 1M", "16M", "160M", "memory")));
    for (Work work : Row.STREAMING) {
      row(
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

  private void section(String title, Stream<String> columns) {
    text.append("\n### ").append(title).append("\n\n").append(header("work", columns.toList()));
  }

  static String header(String first, List<String> columns) {
    return line(first, columns.stream()) + "|---".repeat(columns.size() + 1) + "|\n";
  }

  private void row(String first, Stream<String> cells) {
    text.append(line(first, cells));
  }

  static String line(String first, Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| " + first + " | ", " |\n"));
  }

  static String time(double nanoseconds) {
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
