package io.isomer.cli;

import io.isomer.conformance.internal.data.Text;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A progress bar on standard error, drawn only on a terminal and only for work that takes a while.
 */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long DELAY_MILLIS = 300;
  private static final long PERIOD_MILLIS = 100;

  private final PrintWriter err;
  private final String label;
  private final long total;
  private final long start = System.nanoTime();
  private final AtomicLong done = new AtomicLong();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private boolean visible;

  private Progress(PrintWriter err, String label, long total) {
    this.err = err;
    this.label = Text.printable(label);
    this.total = total;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing stops the clock.
  static Progress start(Terminal terminal, String label, long total) {
    Progress progress = new Progress(terminal.err(), label, total);
    if (terminal.interactive()) {
      progress.clock.scheduleWithFixedDelay(
          progress::draw, DELAY_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }
    return progress;
  }

  void advance(long amount) {
    done.addAndGet(amount);
  }

  void advanceTo(long amount) {
    done.set(amount);
  }

  /** Runs something that prints, with the bar out of its way. */
  synchronized void print(Runnable output) {
    erase();
    output.run();
  }

  synchronized void draw() {
    if (clock.isShutdown()) {
      return;
    }
    double share = Math.min(1, done.doubleValue() / (double) Math.max(total, 1));
    int filled = (int) (share * WIDTH);
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    err.printf(
        Locale.ROOT,
        "\r%s [%s%s] %3d%% %d:%02d",
        label,
        "#".repeat(filled),
        "-".repeat(WIDTH - filled),
        (int) (share * 100),
        seconds / 60,
        seconds % 60);
    err.flush();
    visible = true;
  }

  @Override
  public synchronized void close() {
    clock.shutdown();
    erase();
  }

  private void erase() {
    if (visible) {
      err.print("\r\u001b[K");
      err.flush();
      visible = false;
    }
  }
}
