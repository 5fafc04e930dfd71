package io.isomer.keras;

import io.isomer.keras.internal.Names;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One line for an epoch. On a terminal it is redrawn as the epoch goes. */
final class ProgressBar {
  private static final int WIDTH = 20;
  private static final long REDRAW_NANOS = 100_000_000;

  private final @Nullable PrintStream out;
  private final String title;
  private final int steps;
  private final boolean live;
  private final long start = System.nanoTime();
  private long drawn = start;
  private int length;

  /** The steps are 0 if they are not known. */
  @SuppressWarnings(
      "SystemConsoleNull") // Console.isTerminal needs JDK 22; JDK 25 gives null again.
  ProgressBar(@Nullable PrintStream out, String title, int steps) {
    this.out = out;
    this.title = title;
    this.steps = steps;
    this.live = out == System.out && System.console() != null;
  }

  void update(int step, Supplier<Map<String, Double>> logs) {
    if (live && System.nanoTime() - drawn > REDRAW_NANOS) {
      draw(step, logs.get(), "\r");
    }
  }

  void finish(int step, Map<String, Double> logs) {
    draw(step, logs, System.lineSeparator());
  }

  private void draw(int step, Map<String, Double> logs, String end) {
    if (out != null) {
      drawn = System.nanoTime();
      int filled = steps == 0 ? 0 : (int) ((long) WIDTH * step / steps);
      StringBuilder line = new StringBuilder(title).append("  ").append(step);
      line.append(
          steps == 0
              ? " steps"
              : "/" + steps + " [" + "=".repeat(filled) + ".".repeat(WIDTH - filled) + "]");
      line.append(String.format(Locale.ROOT, " %.1fs", (double) (drawn - start) / 1e9));
      logs.forEach(
          (name, value) ->
              line.append(String.format(Locale.ROOT, " - %s: %.4g", Names.printable(name), value)));
      out.print(line + " ".repeat(Math.max(0, length - line.length())) + end);
      out.flush();
      length = line.length();
    }
  }
}
