package io.isomer.spark.examples;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.examples.DigitClassifier;
import io.isomer.examples.DigitsData;
import io.isomer.examples.DigitsTrainer;
import io.isomer.files.TensorFile;
import io.isomer.spark.HostTensors;
import io.isomer.spark.Optimizer;
import io.isomer.spark.RowFunction;
import io.isomer.spark.SparkModel;
import io.isomer.spark.SparkTrainer;
import io.isomer.spark.TensorColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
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
  private static final RowFunction LOSS =
      (k, weights, columns) ->
          new DigitClassifier(k, weights).losses(columns.get(0), columns.get(1));
  private static final RowFunction DIGIT =
      (k, weights, columns) ->
          k.argmax(new DigitClassifier(k, weights).predict(columns.get(0)), -1);
  private static final Optimizer OPTIMIZER = Optimizer.adam(0.01);

  private final Backend k;
  private final DigitsData.Training training;
  private final HostTensors initial;

  DigitsJob(Backend k) {
    this.k = k;
    training = DigitsData.training(k);
    initial = HostTensors.of(cast(DigitsTrainer.firstWeights(k, 0), PRECISION));
  }

  HostTensors trainOn(SparkSession spark, int steps, SparkTrainer.Listener listener)
      throws IOException {
    return SparkTrainer.of(LOSS, List.of(IMAGE, LABEL), OPTIMIZER)
        .withListener(listener)
        .fit(frame(spark, training.images(), training.labels()), "batch", initial, steps);
  }

  HostTensors trainHere(int steps) {
    HostTensors weights = initial;
    HostTensors state = HostTensors.of(Map.of());
    for (int step = 0; step < steps; step++) {
      Scope scope = k.scope();
      try (scope;
          Tape tape = k.tape()) {
        Map<String, Tensor> current = weights.toTensors(k);
        List<Tensor> sources = List.copyOf(current.values());
        tape.watch(sources);
        Span rows = Span.from(step % BATCHES).withStep(BATCHES);
        Tensor losses =
            LOSS.apply(
                k,
                current,
                List.of(training.images().get(rows).cast(PRECISION), training.labels().get(rows)));
        Iterator<Tensor> slopes = tape.gradients(k.mean(losses), sources).iterator();
        Map<String, Tensor> gradients = new LinkedHashMap<>();
        current.keySet().forEach(name -> gradients.put(name, slopes.next()));
        Map<String, Tensor> moments = state.toTensors(k);
        OPTIMIZER.update(k, step + 1L, current, gradients, moments);
        weights = HostTensors.of(current);
        state = HostTensors.of(moments);
      }
    }
    return weights;
  }

  /** The share of the held-out digits that the weights get right. */
  double accuracy(SparkSession spark, HostTensors weights) {
    DigitsData.HeldOut digits = DigitsData.heldOut(k);
    try (SparkModel model = SparkModel.broadcast(spark, weights, DIGIT)) {
      return model
          .transform(
              frame(spark, digits.images(), digits.labels()),
              List.of(IMAGE),
              TensorColumn.of("digit", DType.INT32),
              64)
          .selectExpr("avg(cast(digit = label as double))")
          .head()
          .getDouble(0);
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
