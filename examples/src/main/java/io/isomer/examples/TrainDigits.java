package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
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
  private static final double FIRST_LEARNING_RATE = 1e-2;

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
      DigitsTrainer trainer = new DigitsTrainer(k, seed);
      for (int epoch = 0; epoch < epochs; epoch++) {
        double[] losses = trainer.epoch(epoch, FIRST_LEARNING_RATE * (epochs - epoch) / epochs);
        Scope scope = k.scope();
        try (scope) {
          long right =
              new DigitClassifier(k, trainer.weights())
                  .countRight(digits.images(), digits.labels());
          // After each epoch, so that a bad path shows at once and a stopped run leaves its
          // weights.
          TensorFile.saveAll(file, trainer.weights());
          out.printf(
              Locale.ROOT,
              "epoch %d/%d: loss %.4f, held out %.1f%%%n",
              epoch + 1,
              epochs,
              Arrays.stream(losses).average().orElseThrow(),
              100.0 * right / digits.labels().size());
        }
      }
      out.println("saved " + file.toString().replaceAll("\\p{Cc}", "?"));
      return 0;
    }
  }
}
