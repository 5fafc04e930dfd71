package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.keras.Model;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The command {@code examples/digits [BACKEND [WEIGHTS]]}, which classifies the held-out digits.
 */
public final class Digits {
  private static final String USAGE =
      "usage: examples/digits [BACKEND [WEIGHTS]], such as reference or tensorflow, and a file from train-digits";

  private Digits() {}

  /** Prints the accuracy, and with Keras's weights the largest difference from its outputs. */
  public static void main(String[] args) {
    System.exit(run(List.of(args), System.out, System.err));
  }

  static int run(List<String> args, PrintStream out, PrintStream err) {
    if (args.contains("--help") || args.contains("-h")) {
      out.println(USAGE);
      return 0;
    }
    if (args.size() > 2) {
      err.println(USAGE);
      return 2;
    }
    try (Backend k = args.isEmpty() ? Backends.load() : Backends.load(args.get(0))) {
      report(k, args.size() == 2 ? Path.of(args.get(1)) : null, out);
      return 0;
    } catch (IllegalArgumentException | BackendUnavailableException | IOException e) {
      err.println("digits: " + String.valueOf(e.getMessage()).replaceAll("\\p{Cc}", "?"));
      return 2;
    }
  }

  private static void report(Backend k, @Nullable Path weights, PrintStream out)
      throws IOException {
    DigitsData.HeldOut digits = DigitsData.heldOut(k);
    Model model = DigitsData.model(k);
    if (weights != null) {
      model.setWeights(TensorFile.loadAll(k, weights));
    }
    long total = digits.labels().size();
    long right = DigitClassifier.countRight(model, digits.images(), digits.labels());
    out.printf(Locale.ROOT, "backend: %s on %s%n", k.name(), k.device());
    out.printf(
        Locale.ROOT,
        "accuracy: %d of %d held-out digits (%.1f%%)%n",
        right,
        total,
        100.0 * right / total);
    if (weights == null) {
      Tensor differences =
          model.predict(List.of(digits.images())).get(0).minus(digits.kerasOutputs());
      out.printf(
          Locale.ROOT,
          "largest difference from Keras: %.1e%n",
          k.max(k.abs(differences)).toDouble());
    }
  }
}
