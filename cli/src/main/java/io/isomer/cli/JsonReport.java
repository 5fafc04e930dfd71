package io.isomer.cli;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The report for scripts. Its keys are described in docs/command-line.md. */
final class JsonReport {
  private JsonReport() {}

  static String render(Report report) {
    Map<String, Object> root = new LinkedHashMap<>();
    root.put("command", report.command());
    root.put("subject", report.subject());
    root.put("exit_status", report.exitStatus());
    root.put("sections", report.sections().stream().map(JsonReport::section).toList());
    try {
      // In ASCII, even a lone surrogate in an id comes through.
      return new ObjectMapper()
              .writerWithDefaultPrettyPrinter()
              .with(JsonWriteFeature.ESCAPE_NON_ASCII)
              .writeValueAsString(root)
          + "\n";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, Object> section(Report.Section section) {
    Counts counts = section.counts();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", section.name());
    json.put("description", section.description());
    json.put("ran", section.state() == Report.State.RAN);
    json.put("passed", counts.passed());
    json.put("failed", counts.failed());
    json.put("known_failures", counts.known());
    json.put("unchecked", counts.unchecked());
    json.put("not_compared", counts.notCompared());
    json.put("unchecked_elements", counts.uncheckedElements());
    json.put("results", section.outcomes().stream().map(JsonReport::outcome).toList());
    return json;
  }

  private static Map<String, Object> outcome(Finding outcome) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("id", outcome.id());
    json.put("status", outcome.status().key());
    json.put("group", outcome.row());
    json.put("dtype", outcome.dtype());
    json.put("count", outcome.count());
    json.put("unchecked_elements", outcome.unchecked());
    json.put("origin", outcome.origin());
    json.put("message", outcome.message());
    json.putAll(outcome.facts());
    return json;
  }
}
