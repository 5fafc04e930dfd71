package io.isomer.keras;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Watches and steers {@link Model#fit}. One that decides from {@link Run#history} alone, as those
 * here do, decides the same in a run that is resumed.
 */
@FunctionalInterface
public interface Callback {
  /** After an epoch and its validation. */
  void onEpochEnd(Run run) throws IOException;

  /** After a training step. */
  default void onBatchEnd(Run run) throws IOException {}

  /** After the last epoch. */
  default void onTrainEnd(Run run) throws IOException {}

  /**
   * Stops when a log, such as "val_loss", has not improved for some epochs.
   *
   * @param restoresBest whether the model ends with the weights of its best epoch
   */
  static Callback earlyStopping(String monitor, int patience, boolean restoresBest) {
    return new Callback() {
      @Override
      public void onEpochEnd(Run run) {
        int waited = run.epochsSinceBest(monitor);
        if (waited == 0 && restoresBest) {
          run.keepWeights();
        } else if (waited >= Math.max(1, patience)) {
          run.stop();
        }
      }

      @Override
      public void onTrainEnd(Run run) {
        run.restoreKeptWeights();
      }
    };
  }

  /** Saves the model as a {@code .keras} file after each epoch. */
  static Callback checkpoint(Path file) {
    return run -> run.model().save(file);
  }

  /** Saves the model after each epoch in which a log is the best so far. */
  static Callback checkpoint(Path file, String monitor) {
    return run -> {
      if (run.epochsSinceBest(monitor) == 0) {
        run.model().save(file);
      }
    };
  }

  /**
   * Multiplies the learning rate by a factor each time that a log has not improved for some epochs.
   */
  static Callback reduceLearningRateOnPlateau(String monitor, double factor, int patience) {
    return run -> {
      int waited = run.epochsSinceBest(monitor);
      if (waited > 0 && waited % Math.max(1, patience) == 0) {
        run.model().optimizer().setLearningRate(run.model().optimizer().learningRate() * factor);
      }
    };
  }
}
