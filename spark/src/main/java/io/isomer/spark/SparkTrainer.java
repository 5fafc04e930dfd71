package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.files.TensorFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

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
  private final @Nullable Checkpoint checkpoint;
  private final Listener listener;

  private record Checkpoint(Path file, long everySteps) {}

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
      @Nullable Checkpoint checkpoint,
      Listener listener) {
    this.loss = Objects.requireNonNull(loss, "the loss is null");
    this.columns = List.copyOf(columns);
    this.optimizer = Objects.requireNonNull(optimizer, "the optimizer is null");
    this.rowsAtOnce = rowsAtOnce;
    this.checkpoint = checkpoint;
    this.listener = Objects.requireNonNull(listener, "the listener is null");
  }

  /** A trainer of a loss, which gives one number for each row of these columns. */
  public static SparkTrainer of(RowFunction loss, List<TensorColumn> columns, Optimizer optimizer) {
    return new SparkTrainer(
        loss, columns, optimizer, SparkModel.DEFAULT_BATCH_SIZE, null, (step, mean) -> {});
  }

  /**
   * Sets how many rows a task computes at once, 256 by default. It bounds memory, and not batches.
   */
  public SparkTrainer withRowsAtOnce(int rows) {
    return new SparkTrainer(loss, columns, optimizer, rows, checkpoint, listener);
  }

  /**
   * Has the driver replace a .safetensors file at the start, every so many steps, and at the end. A
   * run that finds the file resumes from it.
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
        loss, columns, optimizer, rowsAtOnce, new Checkpoint(file, everySteps), listener);
  }

  /** Sets who hears of each step. */
  public SparkTrainer withListener(Listener listener) {
    return new SparkTrainer(loss, columns, optimizer, rowsAtOnce, checkpoint, listener);
  }

  /**
   * Trains until a number of steps are done, counting those of a checkpoint, and gives the weights.
   *
   * @param batchColumn integers: rows with the same one are a batch. Steps take the batches in
   *     ascending order, again and again. It must be the same whenever Spark computes a row anew
   * @param initial the first weights. Those that are not floats get no gradient
   * @throws IOException if the checkpoint cannot be read or written
   */
  public HostTensors fit(Dataset<Row> data, String batchColumn, HostTensors initial, long steps)
      throws IOException {
    if (steps < 0) {
      throw new IllegalArgumentException("fit: the number of steps is " + steps);
    }
    if (initial.asMap().keySet().stream()
        .anyMatch(name -> name.startsWith(Progress.STATE_PREFIX))) {
      throw new IllegalArgumentException(
          "fit: no weight's name may start with " + Progress.STATE_PREFIX);
    }
    SparkSession spark = data.sparkSession();
    BackendChoice backend = new BackendChoice(spark);
    Inputs inputs = new Inputs(data.schema(), columns, rowsAtOnce);
    JavaRDD<Chunk> chunks =
        data.javaRDD()
            .mapPartitions(Chunking.of(data.schema(), inputs, batchColumn))
            .persist(StorageLevel.MEMORY_AND_DISK());
    Broadcast<Shipment> run = Shipment.broadcast(spark, HostTensors.of(Map.of()));
    try {
      Map<Long, Long> rows =
          chunks
              .mapToPair(chunk -> new Tuple2<>(chunk.batch, (long) chunk.rows))
              .reduceByKeyLocally(Long::sum);
      long[] batches = rows.keySet().stream().mapToLong(Long::longValue).sorted().toArray();
      Progress progress = start(backend.get(), initial, batches.length, steps);
      while (progress.step() < steps) {
        long batch = batches[(int) (progress.step() % batches.length)];
        Broadcast<Shipment> weights = Shipment.broadcast(spark, progress.weights());
        MeanGradient mean;
        try {
          mean =
              chunks.treeAggregate(
                  MeanGradient.NONE,
                  new Differentiating(backend, run, weights, loss, inputs, batch),
                  (a, b) -> a.plus(b, backend));
        } finally {
          weights.destroy();
        }
        if (!Objects.equals(rows.get(batch), mean.rows)) {
          throw new IllegalStateException(
              "fit: batch "
                  + batch
                  + " had "
                  + rows.get(batch)
                  + " rows, and now has "
                  + mean.rows
                  + ": the column \""
                  + batchColumn
                  + "\" must not change when Spark computes it anew");
        }
        progress = progress.next(backend.get(), optimizer, mean.gradients);
        if (checkpoint != null
            && (progress.step() % checkpoint.everySteps == 0 || progress.step() == steps)) {
          progress.save(backend.get(), checkpoint.file, batches.length);
        }
        listener.stepped(progress.step(), mean.loss);
      }
      return progress.weights();
    } finally {
      run.destroy();
      chunks.unpersist(false);
    }
  }

  private Progress start(Backend k, HostTensors initial, int batches, long steps)
      throws IOException {
    if (batches == 0) {
      throw new IllegalArgumentException("fit: the data has no rows");
    }
    Progress progress = new Progress(0, initial, HostTensors.of(Map.of()));
    if (checkpoint != null && Files.exists(checkpoint.file)) {
      progress = Progress.load(k, checkpoint.file, initial, batches);
      if (progress.step() > steps) {
        throw new IllegalArgumentException(
            "fit: "
                + checkpoint.file
                + " is at step "
                + progress.step()
                + ", past the "
                + steps
                + " that were asked for");
      }
    } else if (checkpoint != null) {
      // So that a path that cannot be written shows before any work is lost.
      progress.save(k, checkpoint.file, batches);
    }
    return progress;
  }
}
