package io.isomer.conformance.internal.data;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes users' text safe and short for a message, and finds the name that was meant. */
public final class Text {
  private static final int LONGEST = 80;

  private Text() {}

  /** The text on one line, with whatever a terminal would act on written as an escape. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder();
    text.codePoints()
        .forEach(
            point -> {
              switch (Character.getType(point)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    safe.append(String.format("\\u%04x", point));
                default -> safe.appendCodePoint(point);
              }
            });
    return safe.toString();
  }

  public static String abridged(String text) {
    return text.length() <= LONGEST ? text : text.substring(0, LONGEST) + "...";
  }

  public static String quoted(String text) {
    return '"' + printable(abridged(text)) + '"';
  }

  /** A value from a file, quoted if it is text. */
  public static String of(@Nullable Object value) {
    return value instanceof String text ? quoted(text) : printable(abridged(String.valueOf(value)));
  }

  /** Says that a name is unknown, and which valid one is nearest. */
  public static String unknown(String what, String name, Collection<String> valid) {
    return "unknown "
        + what
        + " "
        + quoted(name)
        + "; did you mean "
        + quoted(nearest(name, valid))
        + "?";
  }

  public static String nearest(String name, Collection<String> valid) {
    return Collections.min(valid, Comparator.comparingInt(candidate -> distance(name, candidate)));
  }

  /** The insertions, deletions, changes and swaps of neighbours between two names, case aside. */
  public static int distance(String first, String second) {
    String a = abridged(first).toLowerCase(Locale.ROOT);
    String b = abridged(second).toLowerCase(Locale.ROOT);
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
