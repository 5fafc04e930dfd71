package io.isomer.spark;

import io.isomer.files.TensorFormat;
import io.isomer.keras.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Synchronous data-parallel training. Each step broadcasts the weights, sums the gradients of one
 * batch's rows from whichever partitions hold them, and updates the weights on the driver. The
 * result is that of one process on the same batches, within rounding. Immutable: each {@code with}
 * method returns a copy.
 *
 * <p>The setting {@code spark.isomer.backend} names the backend, of the driver too.
 */
public final class SparkTrainer {
  private final RowFunction loss;
  private final List<TensorColumn> columns;
  private final Optimizer optimizer;
  private final int rowsAtOnce;
  private final @Nullable Saving saving;
  private final Listener listener;

  private record Saving(Path file, long everySteps) {}

  /** Hears of each step, on the driver. An exception from it stops the run. */
  @FunctionalInterface
  public interface Listener {
    /** The step, which counts from 1, and the mean loss of its batch before the update. */
    void stepped(long step, double loss);
  }

  private SparkTrainer(
      RowFunction loss,
      List<TensorColumn> columns,
      Optimizer optimizer,
      int rowsAtOnce,
      @Nullable Saving saving,
      Listener listener) {
    this.loss = Objects.requireNonNull(loss, "the loss is null");
    this.columns = List.copyOf(columns);
    this.optimizer = Objects.requireNonNull(optimizer, "the optimizer is null");
    this.rowsAtOnce = rowsAtOnce;
    this.saving = saving;
    this.listener = Objects.requireNonNull(listener, "the listener is null");
  }

  /** A trainer of a loss, which gives one number for each row of these columns. */
  public static SparkTrainer of(RowFunction loss, List<TensorColumn> columns, Optimizer optimizer) {
    return new SparkTrainer(
        loss, columns, optimizer, SparkModel.DEFAULT_BATCH_SIZE, null, (step, mean) -> {});
  }

  /**
   * A trainer of a compiled Keras model, with its loss and a new optimizer like its own.
   *
   * @param columns its inputs, its targets, and any sample weights
   * @throws IllegalArgumentException if it uses batch statistics or otherwise mixes rows, or its
   *     loss is not a mean over the rows
   */
  public static SparkTrainer of(Model model, List<TensorColumn> columns) {
    return of(KerasFunctions.loss(model, columns), columns, KerasFunctions.optimizer(model));
  }

  /**
   * Sets how many rows a task computes at once, 256 by default. It bounds memory, and not batches.
   */
  public SparkTrainer withRowsAtOnce(int rows) {
    return new SparkTrainer(loss, columns, optimizer, rows, saving, listener);
  }

  /**
   * Has the driver replace a .safetensors file at the start, every so many steps, and at the end. A
   * run that finds the file resumes from it. It throws if the file is of another model or other
   * data, or of a finished run with other initial weights, another loss or another optimizer.
   */
  public SparkTrainer withCheckpoint(Path file, long everySteps) {
    if (everySteps < 1 || TensorFormat.of(file) != TensorFormat.SAFETENSORS) {
      throw new IllegalArgumentException(
          "withCheckpoint: it takes a .safetensors file and at least 1 step, not "
              + file
              + " and "
              + everySteps);
    }
    return new SparkTrainer(
        loss, columns, optimizer, rowsAtOnce, new Saving(file, everySteps), listener);
  }

  /** Sets who hears of each step. */
  public SparkTrainer withListener(Listener listener) {
    return new SparkTrainer(loss, columns, optimizer, rowsAtOnce, saving, listener);
  }

  /**
   * Trains until a number of steps are done, counting those of a checkpoint, and gives the weights.
   *
   * @param batchColumn integers: rows with the same one are a batch. Steps take the batches in
   *     ascending order, again and again. It must be deterministic
   * @param initial the first weights. Those that are not floats get no gradient
   * @throws IllegalArgumentException if the batch column is not deterministic, or the checkpoint is
   *     of another run
   * @throws IllegalStateException if a step's loss, gradients or new weights are not finite. The
   *     checkpoint then stays as it was
   * @throws IOException if the checkpoint cannot be read or written
   */
  public HostTensors fit(Dataset<Row> data, String batchColumn, HostTensors initial, long steps)
      throws IOException {
    if (steps < 0) {
      throw new IllegalArgumentException("fit: the number of steps is " + steps);
    }
    if (initial.asMap().keySet().stream()
        .anyMatch(name -> name.startsWith(Checkpoint.STATE_PREFIX))) {
      throw new IllegalArgumentException(
          "fit: no weight's name may start with " + Checkpoint.STATE_PREFIX);
    }
    Inputs inputs = new Inputs(data.schema(), columns, rowsAtOnce);
    try (Training training = new Training(data, batchColumn, inputs, loss, optimizer)) {
      training.load();
      if (saving == null) {
        return train(training, Progress.start(initial), steps, null);
      }
      Checkpoint checkpoint = new Checkpoint(saving.file, training, initial, steps);
      Optional<Progress> resumed = checkpoint.resume();
      return resumed.isPresent()
          ? train(training, resumed.get(), steps, checkpoint)
          : train(training, Progress.start(initial), steps, null);
    }
  }

  /**
   * Trains the Keras model that this trainer is of, from its present weights, which it then
   * replaces.
   */
  public void fit(Dataset<Row> data, String batchColumn, Model model, long steps)
      throws IOException {
    KerasFunctions.upload(
        fit(data, batchColumn, KerasFunctions.download(model, true), steps), model);
  }

  private HostTensors train(
      Training training, Progress start, long steps, @Nullable Checkpoint checkpoint)
      throws IOException {
    Progress progress = start;
    while (progress.step() < steps) {
      Training.Step step = training.step(progress);
      progress = step.after();
      if (checkpoint != null
          && saving != null
          && (progress.step() % saving.everySteps == 0 || progress.step() == steps)) {
        checkpoint.save(progress);
      }
      listener.stepped(progress.step(), step.loss());
    }
    return progress.weights();
  }
}
