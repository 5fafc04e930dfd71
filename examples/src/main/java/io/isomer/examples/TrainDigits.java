package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.files.TensorFile;
import io.isomer.keras.Batch;
import io.isomer.keras.Callback;
import io.isomer.keras.Config;
import io.isomer.keras.FitOptions;
import io.isomer.keras.History;
import io.isomer.keras.Loss;
import io.isomer.keras.Metric;
import io.isomer.keras.Model;
import io.isomer.keras.Optimizer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code examples/train-digits}. */
@Command(
    name = "examples/train-digits",
    description = "Trains the digits classifier, and saves weights for examples/digits.",
    showDefaultValues = true)
public final class TrainDigits implements Callable<Integer> {
  private static final int BATCHES = 45;

  @Parameters(
      arity = "0..1",
      paramLabel = "BACKEND",
      description = "Such as reference or tensorflow.")
  private @Nullable String backend;

  @Option(names = "--seed", description = "Fixes the first weights, the batches and the dropout.")
  private long seed;

  @Option(names = "--epochs", description = "Passes through the 1,437 images.")
  private int epochs = 20;

  @Option(names = "--out", paramLabel = "FILE", description = "Where the weights go.")
  private Path file = Path.of("digits.safetensors");

  private final PrintWriter out;

  private TrainDigits(PrintWriter out) {
    this.out = out;
  }

  /** Prints the loss and the held-out accuracy after each epoch. */
  public static void main(String[] args) {
    CommandLine console = new CommandLine(CommandLine.Model.CommandSpec.create());
    System.exit(run(console.getOut(), console.getErr(), args));
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    return Commands.run(new TrainDigits(out), out, err, args);
  }

  @Override
  public Integer call() throws IOException {
    if (epochs < 1) {
      throw new IllegalArgumentException("--epochs is " + epochs + ", but must be at least 1");
    }
    try (Backend k = backend == null ? Backends.load() : Backends.load(backend)) {
      out.printf(Locale.ROOT, "backend: %s on %s%n", k.name(), k.device());
      DigitsData.HeldOut digits = DigitsData.heldOut(k);
      DigitsData.Training training = DigitsData.training(k);
      Model model = compiled(k, seed, epochs);
      Callback report =
          run -> {
            // After each epoch, so that a bad path shows at once and a stopped run leaves its
            // weights.
            TensorFile.saveAll(file, model.getWeights());
            History history = run.history();
            out.printf(
                Locale.ROOT,
                "epoch %d/%d: loss %.4f, held out %.1f%%%n",
                history.epochs().size(),
                epochs,
                history.last("loss"),
                100 * history.last("val_accuracy"));
          };
      model.fit(
          Batch.of(training.images(), training.labels()),
          FitOptions.epochs(epochs)
              .withSeed(seed)
              .withValidation(Batch.of(digits.images(), digits.labels()))
              .withCallbacks(report)
              .withProgress(null));
      out.println("saved " + file.toString().replaceAll("\\p{Cc}", "?"));
      return 0;
    }
  }

  /** Its learning rate falls in a straight line to 0. */
  static Model compiled(Backend k, long seed, int epochs) {
    Config schedule =
        Config.of("PolynomialDecay")
            .with("initial_learning_rate", 1e-2)
            .with("decay_steps", (long) epochs * BATCHES)
            .with("end_learning_rate", 0);
    return DigitClassifier.create(k, DType.FLOAT32, 0.3, seed)
        .compile(
            Optimizer.of("Adam").with("learning_rate", schedule),
            Loss.of("sparse_categorical_crossentropy"),
            Metric.of("accuracy"));
  }
}
