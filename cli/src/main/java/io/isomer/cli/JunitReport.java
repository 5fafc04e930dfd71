package io.isomer.cli;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * JUnit's XML, which CI servers show: a suite per backend, a class per operation, a test per case.
 */
final class JunitReport {
  private JunitReport() {}

  static String render(Report report) {
    Markup xml = new Markup();
    xml.add(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"isomer {}\">\n",
        report.command());
    for (Report.Section section : report.sections()) {
      List<Outcome> outcomes = section.outcomes();
      if (section.state() != Report.State.RAN) {
        Outcome.Status status =
            report.blames(section) ? Outcome.Status.CRASHED : Outcome.Status.KNOWN_FAILURE;
        outcomes =
            List.of(
                new Outcome(
                    "start",
                    "backend",
                    "-",
                    "",
                    status,
                    "not run: " + section.description(),
                    1,
                    Map.of()));
      }
      suite(xml, section.name(), outcomes);
    }
    xml.add("</testsuites>\n");
    return xml.toString();
  }

  private static void suite(Markup xml, String name, List<Outcome> outcomes) {
    List<String> elements = outcomes.stream().map(JunitReport::element).toList();
    xml.add(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
        name,
        outcomes.size(),
        Collections.frequency(elements, "failure"),
        Collections.frequency(elements, "error"),
        Collections.frequency(elements, "skipped"));
    for (Outcome outcome : outcomes) {
      xml.add("    <testcase classname=\"{}.{}\" name=\"{}\"", name, outcome.row(), outcome.id());
      String element = element(outcome);
      if (element.isEmpty()) {
        xml.add("/>\n");
        continue;
      }
      xml.add(
          ">\n      <{} message=\"{}\"", element, outcome.message().lines().findFirst().orElse(""));
      if (outcome.status().failsRun()) {
        xml.add(" type=\"{}\"", outcome.status().key());
      }
      xml.add(">{}</{}>\n    </testcase>\n", outcome.describe(name), element);
    }
    xml.add("  </testsuite>\n");
  }

  private static String element(Outcome outcome) {
    return switch (outcome.status()) {
      case PASSED -> "";
      case KNOWN_FAILURE -> "skipped";
      case CRASHED -> "error";
      case FAILED, UNSUPPORTED, UNEXPECTED_PASS, STALE_ENTRY -> "failure";
    };
  }
}
