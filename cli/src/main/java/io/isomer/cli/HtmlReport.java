package io.isomer.cli;

import io.isomer.DType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One page with a grid for each backend. A cell links to its cases, which the style sheet alone
 * reveals: there is no script.
 */
final class HtmlReport {
  private static final List<String> DTYPE_ORDER =
      Arrays.stream(DType.values()).map(DType::toString).toList();

  private final Markup html = new Markup();
  private final List<String> rows;
  private final List<String> columns;
  private final List<Panel> panels = new ArrayList<>();

  private record Panel(String title, List<Finding> outcomes) {}

  private HtmlReport(Report report) {
    Set<String> failing =
        report
            .outcomes()
            .filter(outcome -> outcome.status().failsRun())
            .map(Finding::row)
            .collect(Collectors.toSet());
    rows =
        report.rows().stream().sorted(Comparator.comparing(row -> !failing.contains(row))).toList();
    columns =
        report
            .outcomes()
            .map(Finding::dtype)
            .distinct()
            .sorted(Comparator.comparing(DTYPE_ORDER::indexOf, Integer::compareUnsigned))
            .toList();
  }

  static String render(Report report) {
    HtmlReport page = new HtmlReport(report);
    page.head(report);
    page.html.add("<main>\n");
    report.sections().forEach(page::section);
    page.html.add("</main>\n");
    page.panels();
    page.html.add("</body>\n</html>\n");
    return page.html.toString();
  }

  private void head(Report report) {
    String verdict =
        switch (report.exitStatus()) {
          case Exit.AGREE -> "passed";
          case Exit.DIFFER -> "failed";
          default -> "incomplete";
        };
    html.add(
        """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <title>isomer {}: {}</title>
        """,
        report.command(),
        verdict);
    html.add("<style>\n" + styleSheet() + "</style>\n");
    html.add(
        """
        </head>
        <body>
        <h1>isomer {} <span class="{}">{}</span></h1>
        <p>{}</p>
        <p class="legend"><span class="pass">n</span> passed <span class="known">~n</span> known failures, or not checked
        <span class="fail">&times;n</span> failed. Failing rows come first; click a cell for its cases.</p>
        """,
        report.command(),
        report.exitStatus() == Exit.AGREE ? "pass" : "fail",
        verdict,
        report.subject());
  }

  private void section(Report.Section section) {
    html.add(
        "<section>\n<h2>{} <small>{}</small></h2>\n<p>{}</p>\n",
        section.name(),
        section.summary(),
        section.description());
    if (!section.outcomes().isEmpty()) {
      html.add("<table>\n<thead><tr><td></td>");
      columns.forEach(dtype -> html.add("<th scope=\"col\"><span>{}</span></th>", dtype));
      html.add("</tr></thead>\n");
      Map<String, List<Finding>> byRow = section.byRow();
      for (String row : rows) {
        html.add("<tr><th scope=\"row\">{}</th>", row);
        Map<String, List<Finding>> byDtype =
            byRow.getOrDefault(row, List.of()).stream()
                .collect(Collectors.groupingBy(Finding::dtype));
        columns.forEach(
            dtype ->
                cell(
                    section.name() + ": " + row + ", " + dtype,
                    byDtype.getOrDefault(dtype, List.of())));
        html.add("</tr>\n");
      }
      html.add("</table>\n");
    }
    html.add("</section>\n");
  }

  private void cell(String title, List<Finding> outcomes) {
    if (outcomes.isEmpty()) {
      html.add("<td></td>");
      return;
    }
    Counts counts = Counts.of(outcomes);
    long neither = counts.total() - counts.passed() - counts.failed();
    String style = counts.failed() > 0 ? "fail" : neither > 0 ? "known" : "pass";
    String label =
        counts.failed() > 0
            ? "×" + counts.failed()
            : neither > 0 ? "~" + neither : Long.toString(counts.passed());
    html.add("<td class=\"{}\" title=\"{}: {}\">", style, title, counts.describe());
    List<Finding> told =
        outcomes.stream()
            .filter(
                outcome ->
                    outcome.status() != Finding.Status.PASSED || !outcome.message().isEmpty())
            .sorted(Comparator.comparing(outcome -> !outcome.status().failsRun()))
            .toList();
    if (told.isEmpty()) {
      html.add("{}</td>", label);
    } else {
      html.add("<a href=\"#cell-{}\">{}</a></td>", panels.size(), label);
      panels.add(new Panel(title, told));
    }
  }

  private void panels() {
    for (int i = 0; i < panels.size(); i++) {
      // A link to an id that nothing has closes the panel without scrolling.
      html.add(
          "<aside id=\"cell-{}\">\n<h2>{} <a href=\"#none\">close</a></h2>\n",
          i,
          panels.get(i).title());
      for (Finding outcome : panels.get(i).outcomes()) {
        html.add(
            "<h3>{} <small>{} {}</small></h3>\n<pre>{}</pre>\n",
            outcome.id(),
            outcome.status().words(),
            outcome.origin(),
            outcome.message());
      }
      html.add("</aside>\n");
    }
  }

  private static String styleSheet() {
    try (InputStream in =
        Objects.requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
