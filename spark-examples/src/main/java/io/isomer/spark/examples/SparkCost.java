package io.isomer.spark.examples;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.examples.Commands;
import io.isomer.examples.DigitsData;
import io.isomer.keras.Model;
import io.isomer.keras.StatelessModel;
import io.isomer.spark.HostTensors;
import io.isomer.spark.Optimizer;
import io.isomer.spark.RowFunction;
import io.isomer.spark.SparkModel;
import io.isomer.spark.SparkTrainer;
import io.isomer.spark.TensorColumn;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.tensorflow.ndarray.Shape;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The command {@code benchmarks/run spark}: what Spark adds to inference, and to a training step.
 */
@Command(
    name = "benchmarks/run spark",
    description = "Times inference and training through Spark, beside a plain loop.")
public final class SparkCost implements Callable<Integer> {
  private static final int BATCH = 256;
  private static final int FEATURES = 64;
  private static final int TURNS = 7;
  private static final TensorColumn X = TensorColumn.of("x", DType.FLOAT32, FEATURES);
  private static final TensorColumn Y = TensorColumn.of("y", DType.FLOAT32, 10);
  private static final RowFunction MLP =
      (k, weights, x) ->
          weights.values().stream().reduce(x.get(0), (y, layer) -> k.tanh(y.matmul(layer)));
  private static final RowFunction LOSS = (k, weights, x) -> k.sum(MLP.apply(k, weights, x), -1);

  @Option(names = "--backend", description = "The backend (default: ${DEFAULT-VALUE}).")
  private String backend = "tensorflow";

  private SparkCost() {}

  /** Prints Markdown tables. */
  public static void main(String[] args) {
    System.exit(Commands.run(new SparkCost(), args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Backend k = Backends.load(backend);
        Model model = DigitsData.model(k)) {
      StatelessModel classifier = model.stateless();
      RowFunction digits =
          (on, weights, x) ->
              classifier.call(on, weights, List.of(x.get(0).reshape(-1, 8, 8, 1))).get(0);
      HostTensors trained = HostTensors.of(model.getWeights());
      try (SparkSession spark = Sessions.on("local[2]", backend).getOrCreate()) {
        System.out.println("| rows a second | plain loop | Spark | ratio |\n|---|---|---|---|");
        inference(k, spark, "the digits classifier", digits, trained, 400 * BATCH);
        inference(k, spark, "dense, 64 wide", MLP, layers(k, 64), 1000 * BATCH);
        inference(k, spark, "dense, 1,024 wide", MLP, layers(k, 1024), 200 * BATCH);
      }
      try (ExecutorProcesses cluster = ExecutorProcesses.start(backend, 2)) {
        System.out.println("\n| weights | a step of 2 rows on two executors |\n|---|---|");
        for (int width : new int[] {16, 1024, 3072}) {
          training(cluster.spark, layers(k, width));
        }
      }
      try (ExecutorProcesses cluster = ExecutorProcesses.start(backend, 1)) {
        System.out.println(
            "\n| rows | the executor's heap after a collection | its tensors |\n|---|---|---|");
        for (long rows : new long[] {200_000, 2_000_000}) {
          memory(cluster.spark, digits, trained, rows);
        }
      }
    }
    return 0;
  }

  private static HostTensors layers(Backend k, int width) {
    Map<String, Tensor> layers = new LinkedHashMap<>();
    long[] widths = {FEATURES, width, width, 10};
    for (int i = 1; i < widths.length; i++) {
      layers.put(
          "layer" + i,
          k.random()
              .normal(k.random().key(i), Shape.of(widths[i - 1], widths[i]))
              .div(Math.sqrt(width)));
    }
    return HostTensors.of(layers);
  }

  private static Dataset<Row> rows(SparkSession spark, long count) {
    return spark
        .range(0, count, 1, 2)
        .selectExpr(
            "transform(sequence(1, " + FEATURES + "), i -> cast((id + i) % 17 / 17 as float)) as x",
            "0 as batch");
  }

  private static void inference(
      Backend k,
      SparkSession spark,
      String title,
      RowFunction function,
      HostTensors weights,
      int count) {
    Dataset<Row> data = rows(spark, count).select("x").cache();
    float[][] plain = new float[count][FEATURES];
    Map<String, Tensor> uploaded = weights.toTensors(k);
    try (SparkModel model = SparkModel.broadcast(spark, weights, function);
        Compiled program = k.compile(x -> List.of(function.apply(k, uploaded, x)))) {
      double[] loop = new double[TURNS];
      double[] job = new double[TURNS];
      for (int turn = -TURNS; turn < TURNS; turn++) {
        loop[Math.max(0, turn)] = count / seconds(() -> plainLoop(k, program, plain));
        job[Math.max(0, turn)] =
            count
                / seconds(
                    () -> model.transform(data, List.of(X), Y).selectExpr("sum(y[0])").head());
      }
      System.out.printf(
          Locale.ROOT,
          "| %s | %,.0f | %,.0f | %.2f |%n",
          title,
          median(loop),
          median(job),
          median(job) / median(loop));
    }
    data.unpersist();
  }

  private static void plainLoop(Backend k, Compiled program, float[][] rows) {
    for (int start = 0; start < rows.length; start += BATCH) {
      Scope scope = k.scope();
      try (scope) {
        program
            .apply(List.of(k.array(Arrays.copyOfRange(rows, start, start + BATCH))))
            .get(0)
            .toArray(float[][].class);
      }
    }
  }

  private static void training(SparkSession spark, HostTensors weights) throws IOException {
    long size = weights.asMap().values().stream().mapToLong(weight -> weight.shape().size()).sum();
    double[] ends = new double[size < 100_000 ? 400 : 30];
    SparkTrainer.of(LOSS, List.of(X), Optimizer.sgd(1e-4, 0))
        .withListener((step, loss) -> ends[(int) step - 1] = (double) System.nanoTime() / 1e6)
        .fit(rows(spark, 2), "batch", weights, ends.length);
    double[] later =
        IntStream.range(ends.length / 2, ends.length)
            .mapToDouble(i -> ends[i] - ends[i - 1])
            .toArray();
    System.out.printf(Locale.ROOT, "| %,d | %.0f ms |%n", size, median(later));
  }

  /** Looks at the last row of a partition, while its task still runs. */
  private static void memory(
      SparkSession spark, RowFunction function, HostTensors weights, long count) {
    try (SparkModel model =
        SparkModel.broadcast(spark, weights, (k, w, x) -> function.apply(Probe.saw(k), w, x))) {
      List<String> seen =
          model
              .transform(rows(spark, count), List.of(X), Y)
              .javaRDD()
              .mapPartitions(Probe::atTheEnd)
              .collect();
      System.out.printf(Locale.ROOT, "| %,d | %s |%n", count, seen.get(seen.size() - 1));
    }
  }

  private static final class Probe {
    private static final AtomicReference<Backend> BACKEND = new AtomicReference<>();

    static Backend saw(Backend k) {
      BACKEND.set(k);
      return k;
    }

    static Iterator<String> atTheEnd(Iterator<Row> rows) {
      rows.forEachRemaining(Objects::requireNonNull);
      System.gc();
      long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
      return List.of(
              (heap >> 20)
                  + " MiB | "
                  + (Objects.requireNonNull(BACKEND.get()).memory().liveBytes() >> 10)
                  + " KiB")
          .iterator();
    }
  }

  private static double seconds(Runnable work) {
    long began = System.nanoTime();
    work.run();
    return (double) (System.nanoTime() - began) / 1e9;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
