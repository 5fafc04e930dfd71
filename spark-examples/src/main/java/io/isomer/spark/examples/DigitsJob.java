package io.isomer.spark.examples;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.examples.DigitClassifier;
import io.isomer.examples.DigitsData;
import io.isomer.files.TensorFile;
import io.isomer.keras.Batch;
import io.isomer.keras.Loss;
import io.isomer.keras.Model;
import io.isomer.keras.Optimizer;
import io.isomer.spark.HostTensors;
import io.isomer.spark.SparkModel;
import io.isomer.spark.SparkTrainer;
import io.isomer.spark.TensorColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The digits classifier in Spark's terms, and the same training without Spark. */
final class DigitsJob {
  static final int BATCHES = 20;

  /**
   * In float32, a rounding difference can tip a relu or a pooling the other way, and two runs drift
   * apart from there, as they do between any two processors.
   */
  private static final DType PRECISION = DType.FLOAT64;

  private static final TensorColumn IMAGE = TensorColumn.of("pixels", PRECISION, 8, 8, 1);
  private static final TensorColumn LABEL = TensorColumn.of("label", DType.INT32);
  private final Backend k;
  private final DigitsData.Training training;

  DigitsJob(Backend k) {
    this.k = k;
    training = DigitsData.training(k);
  }

  /** Without dropout, whose random numbers on Spark go by the row and not by the batch. */
  private Model untrained() {
    return DigitClassifier.create(k, PRECISION, 0, 0)
        .compile(Optimizer.adam(0.01), Loss.of("sparse_categorical_crossentropy"));
  }

  HostTensors trainOn(SparkSession spark, int steps, SparkTrainer.Listener listener)
      throws IOException {
    try (Model model = untrained()) {
      SparkTrainer.of(model, List.of(IMAGE, LABEL))
          .withListener(listener)
          .fit(frame(spark, training.images(), training.labels()), "batch", model, steps);
      return HostTensors.of(model.getWeights());
    }
  }

  HostTensors trainHere(int steps) {
    try (Model model = untrained()) {
      for (int step = 0; step < steps; step++) {
        Scope scope = k.scope();
        try (scope) {
          Span rows = Span.from(step % BATCHES).withStep(BATCHES);
          model.trainOnBatch(Batch.of(training.images().get(rows), training.labels().get(rows)));
        }
      }
      return HostTensors.of(model.getWeights());
    }
  }

  /** The share of the held-out digits that the weights get right. */
  double accuracy(SparkSession spark, HostTensors weights) {
    DigitsData.HeldOut digits = DigitsData.heldOut(k);
    try (Model model = untrained()) {
      model.setWeights(weights.toTensors(k));
      try (SparkModel served = SparkModel.broadcast(spark, model)) {
        return served
            .transform(
                frame(spark, digits.images(), digits.labels()),
                List.of(IMAGE),
                TensorColumn.of("p", PRECISION, 10),
                64)
            .selectExpr("avg(cast(p[label] = array_max(p) as double))")
            .head()
            .getDouble(0);
      }
    }
  }

  double largestDifference(HostTensors a, HostTensors b) {
    Map<String, Tensor> others = b.toTensors(k);
    return a.toTensors(k).entrySet().stream()
        .mapToDouble(
            weight ->
                k.max(
                        k.abs(
                            weight
                                .getValue()
                                .minus(Objects.requireNonNull(others.get(weight.getKey())))))
                    .toDouble())
        .max()
        .orElseThrow();
  }

  /** As float32, which {@code examples/digits} reads. */
  void save(Path file, HostTensors weights) throws IOException {
    TensorFile.saveAll(file, cast(weights.toTensors(k), DType.FLOAT32));
  }

  private static Map<String, Tensor> cast(Map<String, Tensor> weights, DType dtype) {
    weights.replaceAll((name, weight) -> weight.cast(dtype));
    return weights;
  }

  private static Dataset<Row> frame(SparkSession spark, Tensor images, Tensor labels) {
    float[][] pixels = images.reshape(-1, 64).toArray(float[][].class);
    int[] digits = labels.cast(DType.INT32).toIntArray();
    List<Row> rows =
        IntStream.range(0, digits.length)
            .mapToObj(i -> RowFactory.create(pixels[i], digits[i], i % BATCHES))
            .toList();
    return spark.createDataFrame(
        rows, StructType.fromDDL("pixels array<float>, label int, batch int"));
  }
}
