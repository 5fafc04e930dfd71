package io.isomer.cli;

import io.isomer.conformance.internal.data.Text;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code check} prints. Unless it is verbose, that fits a screen however much fails. */
final class TextReport {
  private static final int MAX_FAILURES = 3;
  private static final int MAX_LINES = 6;
  private static final int MAX_WIDTH = 160;
  private static final int MAX_OPERATIONS = 6;

  private TextReport() {}

  static void print(Report report, boolean verbose, PrintWriter out) {
    List<String> failures =
        report.sections().stream()
            .flatMap(section -> failures(section).map(each -> each.describe(section.name())))
            .toList();
    if (verbose) {
      printTable(report, out);
      failures.forEach(out::println);
    } else {
      List<String> shown = failures.stream().limit(MAX_FAILURES).map(TextReport::abridge).toList();
      shown.forEach(out::println);
      if (!shown.equals(failures)) {
        report.sections().forEach(section -> printFailingOperations(section, out));
        out.println("--verbose prints every failure in full.");
        out.println();
      }
    }
    printTotals(report, out);
  }

  static void printTotals(Report report, PrintWriter out) {
    out.println(Text.printable(report.subject()));
    for (Report.Section section : report.sections()) {
      out.println(
          Text.printable(
              section.name() + ": " + section.summary() + " (" + section.description() + ")"));
    }
  }

  private static Stream<Finding> failures(Report.Section section) {
    return section.outcomes().stream().filter(outcome -> outcome.status().failsRun());
  }

  private static String abridge(String failure) {
    return failure
        .lines()
        .limit(MAX_LINES)
        .map(line -> line.length() > MAX_WIDTH ? line.substring(0, MAX_WIDTH) + "..." : line)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  /** Those with the most failures come first. */
  private static void printFailingOperations(Report.Section section, PrintWriter out) {
    Map<String, Long> counts =
        failures(section)
            .collect(
                Collectors.groupingBy(Finding::row, LinkedHashMap::new, Collectors.counting()));
    if (counts.isEmpty()) {
      return;
    }
    String worst =
        counts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(MAX_OPERATIONS)
            .map(count -> count.getKey() + " (" + count.getValue() + ")")
            .collect(Collectors.joining(", "));
    int others = counts.size() - MAX_OPERATIONS;
    String rest = others > 0 ? " and " + Terminal.count(others, "more operation") : "";
    out.println(Text.printable("failures on " + section.name() + ": " + worst + rest));
  }

  private static void printTable(Report report, PrintWriter out) {
    List<Report.Section> sections = report.sections();
    List<Map<String, List<Finding>>> byRow = sections.stream().map(Report.Section::byRow).toList();
    Table table = new Table();
    table.add(row("operation", sections.stream().map(Report.Section::name)));
    for (String operation : report.rows()) {
      table.add(
          row(
              operation,
              byRow.stream().map(rows -> cell(rows.getOrDefault(operation, List.of())))));
    }
    table.add(row("total", sections.stream().map(section -> cell(section.outcomes()))));
    table.print(out);
    out.println();
  }

  private static List<String> row(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toList();
  }

  private static String cell(List<Finding> outcomes) {
    Counts counts = Counts.of(outcomes);
    if (counts.total() == 0) {
      return "-";
    }
    return counts.passed()
        + "/"
        + counts.total()
        + (counts.known() > 0 ? " (" + counts.known() + " known)" : "")
        + (counts.unchecked() > 0 ? " (" + counts.unchecked() + " unchecked)" : "")
        + (counts.failed() > 0 ? " FAIL" : "");
  }
}
