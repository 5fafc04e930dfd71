package io.isomer.spark;

import io.isomer.Backend;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** One call of {@code fit}: its cached rows, and the jobs that it runs on them. */
final class Training implements AutoCloseable {
  private final SparkSession spark;
  private final BackendChoice backend;
  private final RowFunction loss;
  private final Inputs inputs;
  private final Optimizer optimizer;
  private final String batchColumn;
  private final JavaRDD<Chunk> chunks;
  private final Broadcast<Shipment> run;
  private Map<Long, Long> rows = Map.of();
  private long[] batches = {};

  record Step(Progress after, double loss) {}

  Training(
      Dataset<Row> data, String batchColumn, Inputs inputs, RowFunction loss, Optimizer optimizer) {
    this.spark = data.sparkSession();
    this.backend = new BackendChoice(spark);
    this.loss = loss;
    this.inputs = inputs;
    this.optimizer = optimizer;
    this.batchColumn = batchColumn;
    Chunking chunking = Chunking.of(data, inputs, batchColumn);
    chunks = data.javaRDD().mapPartitions(chunking).persist(StorageLevel.MEMORY_AND_DISK());
    run = Shipment.broadcast(spark, HostTensors.of(Map.of()));
  }

  /** Caches and counts the rows. */
  void load() {
    rows =
        chunks
            .mapToPair(chunk -> new Tuple2<>(chunk.batch, (long) chunk.rows))
            .reduceByKeyLocally(Long::sum);
    batches = rows.keySet().stream().mapToLong(Long::longValue).sorted().toArray();
    if (batches.length == 0) {
      throw new IllegalArgumentException("fit: the data has no rows");
    }
  }

  Backend backend() {
    return backend.get();
  }

  int batches() {
    return batches.length;
  }

  long digest() {
    return chunks.map(Digests::ofRows).fold(0L, Long::sum);
  }

  Step step(Progress progress) {
    long batch = batches[(int) (progress.step() % batches.length)];
    MeanGradient mean = gradient(progress.weights(), batch);
    try {
      return new Step(progress.next(backend(), optimizer, mean), mean.loss);
    } catch (Progress.NotFinite e) {
      List<String> columns = columnsThatAreNotFinite(batch);
      throw new IllegalStateException(
          "fit: at step %d, on batch %d, %s. %s. The step was not applied or saved"
              .formatted(
                  progress.step() + 1,
                  batch,
                  e.getMessage(),
                  columns.isEmpty()
                      ? "The batch's values are finite: lower the learning rate, or look for a"
                          + " log, root or division at 0 in the loss"
                      : "The batch has NaN or an infinity in "
                          + columns
                          + ": drop or fill those rows"),
          e);
    }
  }

  private MeanGradient gradient(HostTensors current, long batch) {
    BackendChoice choice = backend;
    Broadcast<Shipment> weights = Shipment.broadcast(spark, current);
    MeanGradient mean;
    try {
      mean =
          chunks.treeAggregate(
              MeanGradient.NONE,
              new Differentiating(
                  choice, run, weights, loss, inputs, batch, rows.getOrDefault(batch, 0L)),
              (a, b) -> a.plus(b, choice));
    } finally {
      weights.destroy();
    }
    if (!Objects.equals(rows.get(batch), mean.rows)) {
      throw new IllegalStateException(
          ("fit: batch %d had %d rows, and now has %d: the rows and their column \"%s\" must not"
                  + " change when Spark computes them anew")
              .formatted(batch, rows.get(batch), mean.rows, batchColumn));
    }
    return mean;
  }

  private List<String> columnsThatAreNotFinite(long batch) {
    BackendChoice choice = backend;
    Inputs read = inputs;
    return chunks
        .filter(chunk -> chunk.batch == batch)
        .flatMap(chunk -> read.notFinite(choice.get(), chunk).iterator())
        .collect()
        .stream()
        .distinct()
        .toList();
  }

  /** Repeats a run's first steps, to tell whether it had this loss and this optimizer. */
  boolean beginsAs(Progress saved, HostTensors initial) {
    Progress again = Progress.start(initial);
    while (again.step() < Progress.FIRST_STEPS
        && again.firstSteps().size() < saved.firstSteps().size()) {
      again = step(again).after;
    }
    boolean hasHalves =
        inputs.hasHalves()
            || initial.asMap().values().stream().anyMatch(weight -> weight.dtype().isHalf());
    // Other partitions, backends and devices round differently.
    double tolerance = hasHalves ? 3e-2 : 1e-3;
    List<Double> now = again.firstSteps();
    List<Double> before = saved.firstSteps();
    return now.size() == before.size()
        && IntStream.range(0, now.size())
            .allMatch(
                i -> Math.abs(now.get(i) - before.get(i)) <= tolerance * Math.abs(before.get(i)));
  }

  @Override
  public void close() {
    run.destroy();
    chunks.unpersist(false);
  }
}
