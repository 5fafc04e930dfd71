package io.isomer.benchmarks;

import java.util.List;

/**
 * Draws each model's time over the better of JAX's and PyTorch's, as bars on a logarithmic scale.
 */
final class Chart {
  private static final int CENTRE = 400;
  private static final int DECADE = 300;
  private static final int TOP = 70;
  private static final int ROW_HEIGHT = 42;
  private static final List<String> LIBRARIES =
      List.of(
          "tensorflow" + ModelComparison.COMPILED, "reference" + ModelComparison.COMPILED, "djl");
  private static final List<String> COLOURS = List.of("#d55e00", "#0072b2", "#777777");

  private Chart() {}

  static String of(Results results) {
    List<String> rows = ModelComparison.ROWS;
    int bottom = TOP + ROW_HEIGHT * rows.size();
    StringBuilder svg =
        new StringBuilder(
            "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='"
                + (bottom + 10)
                + "' font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n");
    svg.append(
        label(
            10,
            20,
            "start",
            "black",
            "Time, as a multiple of the better of JAX and PyTorch. Left of 1 is faster."));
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
    for (int series = 0; series < LIBRARIES.size(); series++) {
      svg.append(
          label(
              10 + 230 * series,
              42,
              "start",
              COLOURS.get(series),
              "■ " + Tables.name(LIBRARIES.get(series))));
    }
    for (int i = 0; i < rows.size(); i++) {
      int y = TOP + ROW_HEIGHT * i;
      svg.append(label(10, y + 23, "start", "black", rows.get(i)));
      for (int series = 0; series < LIBRARIES.size(); series++) {
        double ratio =
            results.get(LIBRARIES.get(series), rows.get(i))
                / results.best(ModelComparison.PYTHON, rows.get(i));
        if (!Double.isNaN(ratio)) {
          svg.append(bar(y + 2 + 11 * series, ratio, COLOURS.get(series)));
        }
      }
    }
    return svg.append("</svg>\n").toString();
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
