package io.isomer.keras;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** How {@link Model#fit} trains. Each method returns a copy. */
public final class FitOptions implements Cloneable {
  int epochs;
  int batchSize = 32;
  boolean shuffles = true;
  long seed;
  double validationSplit;
  @Nullable IntFunction<Iterable<Batch>> validation;
  double @Nullable [] classWeights;
  List<Callback> callbacks = List.of();
  @Nullable PrintStream progress = System.out;
  @Nullable Path backup;
  int backupSteps;

  private FitOptions() {}

  /**
   * This many passes over the data, in shuffled batches of 32, with a progress bar on standard
   * output.
   */
  public static FitOptions epochs(int epochs) {
    return new FitOptions()
        .with(epochs >= 0, "epochs must be 0 or more", copy -> copy.epochs = epochs);
  }

  private FitOptions with(boolean valid, String otherwise, Consumer<FitOptions> change) {
    if (!valid) {
      throw new IllegalArgumentException(otherwise);
    }
    return with(change);
  }

  private FitOptions with(Consumer<FitOptions> change) {
    try {
      FitOptions copy = (FitOptions) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** The rows in a batch, for data that is not in batches yet. */
  public FitOptions withBatchSize(int rows) {
    return with(rows > 0, "the batch size must be 1 or more", copy -> copy.batchSize = rows);
  }

  /** Takes the rows in order. */
  public FitOptions withoutShuffle() {
    return with(copy -> copy.shuffles = false);
  }

  /** The seed of the shuffling and of dropout: 0 by default. */
  public FitOptions withSeed(long newSeed) {
    return with(copy -> copy.seed = newSeed);
  }

  /** Evaluates on these rows after each epoch, and logs the results as val_loss and so on. */
  public FitOptions withValidation(Batch data) {
    return with(copy -> copy.validation = data::split);
  }

  /** Evaluates on these batches after each epoch. */
  public FitOptions withValidation(Iterable<Batch> batches) {
    return with(copy -> copy.validation = size -> batches);
  }

  /** Holds out this share of the rows, from the end, for validation. */
  public FitOptions withValidationSplit(double share) {
    return with(
        share > 0 && share < 1,
        "the validation split must be between 0 and 1",
        copy -> copy.validationSplit = share);
  }

  /**
   * Weights each row's loss by its class, of which the target is the number or a one-hot vector.
   */
  public FitOptions withClassWeights(double... weights) {
    return with(copy -> copy.classWeights = weights.clone());
  }

  /** Calls these, in order, as it trains. */
  public FitOptions withCallbacks(Callback... newCallbacks) {
    return with(copy -> copy.callbacks = List.of(newCallbacks));
  }

  /** Where the progress bar goes; null for nowhere. */
  public FitOptions withProgress(@Nullable PrintStream out) {
    return with(copy -> copy.progress = out);
  }

  /**
   * Saves the state of the run after each epoch, and deletes it at the end. If the file is there,
   * the run resumes from it, and ends with the weights that it would have had without the break.
   *
   * @param file a {@code .safetensors} file, which is replaced atomically
   * @param steps saves after each so many batches of an epoch too; 0 for never
   */
  public FitOptions withBackup(Path file, int steps) {
    return with(
        steps >= 0,
        "steps must be 0 or more",
        copy -> {
          copy.backup = file;
          copy.backupSteps = steps;
        });
  }
}
