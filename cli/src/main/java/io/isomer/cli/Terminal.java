package io.isomer.cli;

import io.isomer.conformance.internal.data.Text;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Where a command writes.
 *
 * @param out results
 * @param err everything else
 * @param interactive whether a person is watching {@code err}
 */
record Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
  /** Says one line on standard error. */
  void note(String message) {
    err.println("isomer: " + Text.printable(message));
  }

  /** Text of several lines, safe for a terminal or a report. */
  static String printableLines(String text) {
    return text.lines().map(Text::printable).collect(Collectors.joining("\n"));
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
