package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.keras.Batch;
import io.isomer.keras.FitOptions;
import io.isomer.keras.Model;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code examples/fine-tune}. */
@Command(
    name = "examples/fine-tune",
    description =
        "Loads the digits model that Keras trained, and tunes it to read white digits on black.",
    showDefaultValues = true)
public final class FineTune implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "BACKEND",
      description = "Such as reference or tensorflow.")
  private @Nullable String backend;

  @Option(names = "--out", paramLabel = "FILE", description = "Where the tuned model goes.")
  private Path file = Path.of("tuned.keras");

  private final PrintStream out;

  FineTune(PrintStream out) {
    this.out = out;
  }

  /** Prints the model, and its accuracy before and after. */
  public static void main(String[] args) {
    System.exit(Commands.run(new FineTune(System.out), args));
  }

  @Override
  public Integer call() throws IOException {
    try (Backend k = backend == null ? Backends.load() : Backends.load(backend);
        Model model = DigitsData.model(k)) {
      DigitsData.Training training = DigitsData.training(k);
      DigitsData.HeldOut heldOut = DigitsData.heldOut(k);
      Batch inverted = Batch.of(k.subtract(1, heldOut.images()), heldOut.labels());
      out.print(model.summaryText());
      out.printf(
          Locale.ROOT,
          "%naccuracy on %s: %.3f, and inverted: %.3f%n",
          k.name(),
          model.evaluate(Batch.of(heldOut.images(), heldOut.labels())).get("accuracy"),
          model.evaluate(inverted).get("accuracy"));
      model.fit(
          Batch.of(k.subtract(1, training.images()), training.labels()),
          FitOptions.epochs(10).withValidation(inverted).withProgress(out));
      model.save(file);
      out.println("saved " + file.toString().replaceAll("\\p{Cc}", "?"));
      return 0;
    }
  }
}
