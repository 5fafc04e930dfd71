package io.isomer.cli;

import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * JUnit's XML, which CI servers show: a suite per backend, a class per operation, a test per case.
 */
final class JunitReport {
  private final XMLStreamWriter xml;

  private JunitReport(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static String render(Report report) {
    StringWriter text = new StringWriter();
    try {
      new JunitReport(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text))
          .suites(report);
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private void suites(Report report) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    start(
        "testsuites",
        "name",
        "isomer " + report.command(),
        "time",
        seconds(report.sections().stream().mapToDouble(Report.Section::seconds).sum()));
    for (Report.Section section : report.sections()) {
      Finding.Status absence =
          report.blames(section) ? Finding.Status.CRASHED : Finding.Status.KNOWN_FAILURE;
      suite(
          section,
          section.state() == Report.State.RAN
              ? section.outcomes()
              : List.of(
                  new Finding(
                      "start",
                      "backend",
                      "-",
                      absence,
                      "not run: " + section.description(),
                      Map.of())));
    }
    xml.writeEndDocument();
    xml.close();
  }

  private void suite(Report.Section section, List<Finding> outcomes) throws XMLStreamException {
    List<String> elements = outcomes.stream().map(JunitReport::element).toList();
    start(
        "testsuite",
        "name",
        section.name(),
        "tests",
        outcomes.size(),
        "failures",
        Collections.frequency(elements, "failure"),
        "errors",
        Collections.frequency(elements, "error"),
        "skipped",
        Collections.frequency(elements, "skipped"),
        "time",
        seconds(section.seconds()));
    for (Finding outcome : outcomes) {
      start(
          "testcase",
          "classname",
          section.name() + "." + outcome.row(),
          "name",
          outcome.id(),
          "time",
          seconds(outcome.seconds()));
      String element = element(outcome);
      if (!element.isEmpty()) {
        start(element);
        if (outcome.status() != Finding.Status.PASSED) {
          xml.writeAttribute(
              "message", Markup.legal(outcome.message().lines().findFirst().orElse("")));
        }
        if (outcome.status().failsRun()) {
          xml.writeAttribute("type", outcome.status().key());
        }
        xml.writeCharacters(Markup.legal(outcome.describe(section.name())));
        xml.writeEndElement();
      }
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  /** Starts an element on a new line, with attributes given as names and values in turn. */
  private void start(String element, Object... attributes) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    for (int i = 0; i < attributes.length; i += 2) {
      xml.writeAttribute(attributes[i].toString(), Markup.legal(attributes[i + 1].toString()));
    }
  }

  private static String seconds(double seconds) {
    return String.format(Locale.ROOT, "%.6f", seconds);
  }

  private static String element(Finding outcome) {
    return switch (outcome.status()) {
      case PASSED -> outcome.unchecked() > 0 ? "system-out" : "";
      case KNOWN_FAILURE, UNCHECKED, NOT_COMPARED -> "skipped";
      case CRASHED -> "error";
      case FAILED, UNSUPPORTED, UNEXPECTED_PASS, STALE_ENTRY -> "failure";
    };
  }
}
