package io.isomer.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

class SparkTrainerTest extends OnSpark {
  private static final int ROWS = 23;
  private static final int BATCHES = 3;
  private static final int STEPS = 5;
  private static final String SCHEMA = "x array<float>, y float, batch int";
  private static final List<TensorColumn> COLUMNS =
      List.of(TensorColumn.of("x", DType.FLOAT32, 2), TensorColumn.of("y", DType.FLOAT32));
  private static final RowFunction LOSS =
      (on, weights, c) -> on.square(c.get(0).matmul(weights.get("w")).minus(c.get(1)));
  private static final AtomicInteger TRACES = new AtomicInteger();

  private static float[] x(int row) {
    return new float[] {(float) Math.sin(row), row % 4 / 3f};
  }

  private static Dataset<Row> data(int... cuts) {
    List<Row> rows =
        IntStream.range(0, ROWS)
            .mapToObj(i -> RowFactory.create(x(i), i / 10f, 7 * (i % BATCHES) - 7))
            .toList();
    return frame(
        SCHEMA,
        IntStream.rangeClosed(0, cuts.length)
            .mapToObj(
                i ->
                    List.copyOf(
                        rows.subList(i == 0 ? 0 : cuts[i - 1], i == cuts.length ? ROWS : cuts[i])))
            .toList());
  }

  private HostTensors initial() {
    return HostTensors.of(Map.of("w", k.array(new float[] {1, -1}), "counter", k.array(5)));
  }

  /** Least squares with momentum, in plain Java. */
  private static double[] byHand() {
    double[] w = {1, -1};
    double[] velocity = new double[2];
    for (int step = 0; step < STEPS; step++) {
      int[] rows = IntStream.iterate(step % BATCHES, i -> i < ROWS, i -> i + BATCHES).toArray();
      Arrays.setAll(
          velocity,
          j ->
              velocity[j] / 2
                  + Arrays.stream(rows)
                      .mapToDouble(i -> 2 * (x(i)[0] * w[0] + x(i)[1] * w[1] - i / 10f) * x(i)[j])
                      .average()
                      .orElseThrow());
      Arrays.setAll(w, j -> w[j] - 0.1 * velocity[j]);
    }
    return w;
  }

  private void assertTrainedByHand(HostTensors weights) {
    assertThat(weights.toTensors(k).get("w").toDoubleArray())
        .containsExactly(byHand(), within(1e-6));
    assertThat(weights.toTensors(k).get("counter").toInt()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void anyPartitioningGivesOneProcesssResult(String backend) throws IOException {
    use(backend);
    SparkTrainer trainer = SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0.5));
    assertTrainedByHand(trainer.fit(data(), "batch", initial(), STEPS));
    assertTrainedByHand(trainer.fit(data(1, 1, 2, 5, 6, 22), "batch", initial(), STEPS));
    assertTrainedByHand(trainer.withRowsAtOnce(3).fit(data(20), "batch", initial(), STEPS));
  }

  @Test
  void aTaskThatFailsAmongItsTensorsChangesNothing() throws IOException {
    TRACES.set(0);
    RowFunction failingOnce =
        (on, weights, columns) -> {
          Tensor losses = LOSS.apply(on, weights, columns);
          if (TRACES.getAndIncrement() == 0) {
            throw new IllegalStateException("on purpose");
          }
          return losses;
        };
    assertTrainedByHand(
        SparkTrainer.of(failingOnce, COLUMNS, Optimizer.sgd(0.1, 0.5))
            .fit(data(12), "batch", initial(), STEPS));
    assertThat(TRACES).as("the failed trace, and one for all steps").hasValue(2);
  }

  @Test
  void aStoppedRunResumesFromItsLastCheckpoint(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("run.safetensors");
    SparkTrainer plain = SparkTrainer.of(LOSS, COLUMNS, Optimizer.adam(0.1));
    SparkTrainer saving = plain.withCheckpoint(file, 2);
    assertThatThrownBy(
            () ->
                saving
                    .withListener((step, loss) -> assertThat(step).isLessThan(3))
                    .fit(data(9), "batch", initial(), STEPS))
        .isInstanceOf(AssertionError.class);
    List<Long> steps = new ArrayList<>();
    HostTensors resumed =
        saving
            .withListener((step, loss) -> steps.add(step))
            .fit(data(9), "batch", initial(), STEPS);
    assertThat(steps).containsExactly(3L, 4L, 5L);
    assertThat(resumed).isEqualTo(plain.fit(data(9), "batch", initial(), STEPS));
    assertThat(HostTensor.of(TensorFile.loadAll(k, file).get("w")))
        .isEqualTo(resumed.asMap().get("w"));

    assertThatThrownBy(() -> saving.fit(data(), "batch", initial(), 2))
        .hasMessageContaining("is at step 5");
    assertThatThrownBy(() -> saving.fit(data().where("batch >= 0"), "batch", initial(), 9))
        .hasMessageContaining("3 batches, but the data has 2");
    assertThatThrownBy(
            () -> saving.fit(data(), "batch", HostTensors.of(Map.of("w", k.zeros(3))), 9))
        .hasMessageContaining("\"w\" is float32[2], but should be float32[3]");
  }

  @Test
  void adamsFirstStepsHaveTheLengthOfItsRate() {
    Map<String, Tensor> weights = new HashMap<>(Map.of("w", k.zeros(Shape.of(2), DType.FLOAT64)));
    Map<String, Tensor> state = new HashMap<>();
    for (int step = 1; step <= 3; step++) {
      Optimizer.adam(0.5)
          .update(k, step, weights, Map.of("w", k.array(new double[] {40, -3})), state);
    }
    assertThat(weights.get("w").toDoubleArray())
        .containsExactly(new double[] {-1.5, 1.5}, within(1e-5));
  }

  @Test
  void misuseIsNamed() {
    Optimizer sgd = Optimizer.sgd(0.1, 0);
    SparkTrainer trainer = SparkTrainer.of(LOSS, COLUMNS, sgd);
    assertThatThrownBy(() -> trainer.fit(data(), "y", initial(), 1))
        .hasMessageContaining("numbered by integers");
    assertThatThrownBy(() -> trainer.fit(data().where("y < 0"), "batch", initial(), 1))
        .hasMessageContaining("no rows");
    assertThatThrownBy(
            () ->
                trainer.fit(
                    data().selectExpr("x", "nullif(y, 0) as y", "batch"), "batch", initial(), 1))
        .hasMessageContaining("column \"y\": a row is null");
    assertThatThrownBy(
            () ->
                SparkTrainer.of((on, w, c) -> on.mean(LOSS.apply(on, w, c)), COLUMNS, sgd)
                    .fit(data(), "batch", initial(), 1))
        .hasMessageContaining("one number for each");
  }
}
