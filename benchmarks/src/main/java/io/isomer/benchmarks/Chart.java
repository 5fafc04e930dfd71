package io.isomer.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleBiFunction;

/**
 * Draws ratios of times as bars on a logarithmic scale. Each comparison has a panel of the one
 * chart.
 */
final class Chart {
  private static final int CENTRE = 400;
  private static final int DECADE = 300;
  private static final int TOP = 70;
  private static final int ROW_HEIGHT = 42;
  private static final List<String> COLOURS = List.of("#d55e00", "#0072b2", "#777777");

  private Chart() {}

  /** Replaces a panel, which must keep its height. */
  static void putOnPage(
      String panel,
      String title,
      List<String> rows,
      List<String> libraries,
      ToDoubleBiFunction<String, String> ratios)
      throws IOException {
    Path file = Path.of("docs/performance.svg");
    String old = Files.readString(file);
    int start = old.indexOf('\n', old.indexOf("<g id='" + panel + "'")) + 1;
    Files.writeString(
        file,
        old.substring(0, start)
            + panel(title, rows, libraries, ratios)
            + old.substring(old.indexOf("</g>", start)));
  }

  private static String panel(
      String title,
      List<String> rows,
      List<String> libraries,
      ToDoubleBiFunction<String, String> ratios) {
    int bottom = TOP + ROW_HEIGHT * rows.size();
    StringBuilder svg = new StringBuilder(label(10, 20, "start", "black", title));
    for (int power = -2; power <= 4; power++) {
      int x = CENTRE + (int) Math.round(DECADE * power * Math.log10(2));
      svg.append(
          "<path d='M"
              + x
              + " "
              + TOP
              + "V"
              + bottom
              + "' stroke='"
              + (power == 0 ? "black" : "#ddd")
              + "'/>\n");
      svg.append(label(x, TOP - 6, "middle", "black", Tables.digits(Math.pow(2, power), 2) + "×"));
    }
    for (int series = 0; series < libraries.size(); series++) {
      svg.append(
          label(
              10 + 230 * series,
              42,
              "start",
              COLOURS.get(series),
              "■ " + Tables.name(libraries.get(series))));
    }
    for (int i = 0; i < rows.size(); i++) {
      int y = TOP + ROW_HEIGHT * i;
      svg.append(label(10, y + 23, "start", "black", rows.get(i)));
      for (int series = 0; series < libraries.size(); series++) {
        double ratio = ratios.applyAsDouble(libraries.get(series), rows.get(i));
        if (!Double.isNaN(ratio)) {
          svg.append(bar(y + 2 + 11 * series, ratio, COLOURS.get(series)));
        }
      }
    }
    return svg.toString();
  }

  private static String bar(int y, double ratio, String colour) {
    int end = CENTRE + (int) Math.round(DECADE * Math.max(-0.8, Math.min(1.4, Math.log10(ratio))));
    return "<rect x='"
        + Math.min(end, CENTRE)
        + "' y='"
        + y
        + "' width='"
        + Math.abs(end - CENTRE)
        + "' height='10' fill='"
        + colour
        + "'/>\n"
        + label(
            end + (ratio < 1 ? -4 : 4),
            y + 9,
            ratio < 1 ? "end" : "start",
            colour,
            Tables.digits(ratio, 2));
  }

  private static String label(int x, int y, String anchor, String colour, String text) {
    return "<text x='"
        + x
        + "' y='"
        + y
        + "' text-anchor='"
        + anchor
        + "' fill='"
        + colour
        + "'>"
        + text
        + "</text>\n";
  }
}
