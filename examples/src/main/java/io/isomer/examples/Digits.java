package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.Tensor;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** The command {@code examples/digits [BACKEND]}, which classifies the held-out digits. */
public final class Digits {
  private static final String USAGE =
      "usage: examples/digits [BACKEND], such as reference or tensorflow";

  private Digits() {}

  /** Prints the accuracy, and the largest difference from Keras's own outputs. */
  public static void main(String[] args) {
    System.exit(run(List.of(args), System.out, System.err));
  }

  static int run(List<String> args, PrintStream out, PrintStream err) {
    if (args.contains("--help") || args.contains("-h")) {
      out.println(USAGE);
      return 0;
    }
    if (args.size() > 1) {
      err.println(USAGE);
      return 2;
    }
    try (Backend k = args.isEmpty() ? Backends.load() : Backends.load(args.get(0))) {
      report(k, out);
      return 0;
    } catch (IllegalArgumentException | BackendUnavailableException e) {
      err.println("digits: " + String.valueOf(e.getMessage()).replaceAll("\\p{Cc}", "?"));
      return 2;
    }
  }

  private static void report(Backend k, PrintStream out) {
    DigitsData.HeldOut digits = DigitsData.heldOut(k);
    Tensor outputs = new DigitClassifier(k).predict(digits.images());
    long total = digits.labels().size();
    long right = k.sum(k.equal(k.argmax(outputs, -1), digits.labels())).toLongArray()[0];
    double difference = k.max(k.abs(k.subtract(outputs, digits.kerasOutputs()))).toDoubleArray()[0];
    out.printf(Locale.ROOT, "backend: %s on %s%n", k.name(), k.device());
    out.printf(
        Locale.ROOT,
        "accuracy: %d of %d held-out digits (%.1f%%)%n",
        right,
        total,
        100.0 * right / total);
    out.printf(Locale.ROOT, "largest difference from Keras: %.1e%n", difference);
  }
}
