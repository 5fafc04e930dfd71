package io.isomer.cli;

import io.isomer.conformance.internal.data.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Text in aligned columns. */
final class Table {
  /** One long cell does not push every other row out. */
  private static final int WIDEST = 60;

  private final List<List<String>> rows = new ArrayList<>();

  void add(String... cells) {
    add(List.of(cells));
  }

  void add(List<String> cells) {
    rows.add(cells.stream().map(Text::printable).toList());
  }

  void print(PrintWriter out) {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        widths[column] = Math.max(widths[column], Math.min(row.get(column).length(), WIDEST));
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        line.append(row.get(column))
            .append(" ".repeat(Math.max(widths[column] - row.get(column).length(), 0) + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
