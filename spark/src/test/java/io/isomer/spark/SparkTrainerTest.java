package io.isomer.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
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
    List<Integer> traces = new ArrayList<>();
    assertTrainedByHand(
        SparkTrainer.of(failingOnce, COLUMNS, Optimizer.sgd(0.1, 0.5))
            .withListener((step, loss) -> traces.add(TRACES.get()))
            .fit(data(12), "batch", initial(), STEPS));
    assertThat(traces).as("only the first step traces").containsOnly(TRACES.get());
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

  private static SparkTrainer byHandsTrainer(Path checkpoint) {
    return SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0.5)).withCheckpoint(checkpoint, 1);
  }

  @Test
  void aFinishedCheckpointServesOnlyItsOwnRun(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("run.safetensors");
    HostTensors early = byHandsTrainer(file).fit(data(9), "batch", initial(), 4);
    byte[] saved = Files.readAllBytes(file);
    HostTensors other =
        HostTensors.of(Map.of("w", k.array(new float[] {1, -1.0001f}), "counter", k.array(5)));
    RowFunction penalised =
        (on, w, c) -> LOSS.apply(on, w, c).plus(on.sum(on.square(w.get("w"))).times(0.01));
    for (long steps : new long[] {4, STEPS}) {
      assertThatThrownBy(
              () ->
                  byHandsTrainer(file)
                      .fit(
                          data().selectExpr("x", "if(y = 0, 1f, y) as y", "batch"),
                          "batch",
                          initial(),
                          steps))
          .hasMessageContaining("was trained on other data");
      assertThatThrownBy(
              () ->
                  byHandsTrainer(file)
                      .fit(
                          data().selectExpr("x", "y", "-batch as batch"),
                          "batch",
                          initial(),
                          steps))
          .hasMessageContaining("was trained on other data");
      assertThatThrownBy(() -> byHandsTrainer(file).fit(data(), "batch", other, steps))
          .hasMessageContaining("other initial weights");
      for (SparkTrainer changed :
          List.of(
              SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0.6)),
              SparkTrainer.of(penalised, COLUMNS, Optimizer.sgd(0.1, 0.5)))) {
        assertThatThrownBy(
                () -> changed.withCheckpoint(file, 1).fit(data(), "batch", initial(), steps))
            .hasMessageContaining("another loss or optimizer");
      }
    }
    assertThatThrownBy(() -> byHandsTrainer(file).fit(data(), "batch", early, 4))
        .hasMessageContaining("other initial weights");
    assertThat(file).hasBinaryContent(saved);

    use("tensorflow");
    SparkTrainer again = byHandsTrainer(file).withRowsAtOnce(2);
    assertThat(again.fit(data(3).orderBy("x"), "batch", initial(), 4)).isEqualTo(early);
    assertTrainedByHand(again.fit(data(), "batch", initial(), STEPS));
  }

  @Test
  void aFinishedRunGoesOnWithAnotherOptimizerFromItsOwnWeights(@TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("run.safetensors");
    HostTensors early = byHandsTrainer(file).fit(data(), "batch", initial(), 2);
    List<Long> steps = new ArrayList<>();
    SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.01, 0.5))
        .withCheckpoint(file, 1)
        .withListener((step, loss) -> steps.add(step))
        .fit(data(), "batch", early, 3);
    assertThat(steps).containsExactly(3L);
  }

  @Test
  void aCheckpointOfTheFirstReleaseResumes(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("run.safetensors");
    try (InputStream released =
        getClass().getResourceAsStream("/version-1-at-step-2.safetensors")) {
      Files.copy(released, file);
    }
    byte[] saved = Files.readAllBytes(file);
    // It records no data, so with no step left its weights cannot be trusted.
    Dataset<Row> other = data().selectExpr("x", "-y as y", "batch");
    assertThat(byHandsTrainer(file).fit(other, "batch", initial(), 2))
        .isEqualTo(
            SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0.5))
                .fit(other, "batch", initial(), 2));
    assertThat(file).hasBinaryContent(saved);

    List<Long> steps = new ArrayList<>();
    assertTrainedByHand(
        byHandsTrainer(file)
            .withListener((step, loss) -> steps.add(step))
            .fit(data(9), "batch", initial(), STEPS));
    assertThat(steps).containsExactly(3L, 4L, 5L);
    assertThatThrownBy(() -> byHandsTrainer(file).fit(other, "batch", initial(), STEPS))
        .hasMessageContaining("was trained on other data");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void aStepThatIsNotFiniteKeepsTheLastGoodCheckpoint(String backend, @TempDir Path folder)
      throws IOException {
    use(backend);
    Path file = folder.resolve("run.safetensors");
    Dataset<Row> spoilt = data(9).selectExpr("x", "if(y = 0.1f, float('nan'), y) as y", "batch");
    assertThatThrownBy(() -> byHandsTrainer(file).fit(spoilt, "batch", initial(), STEPS))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("step 2, on batch 0, the loss is NaN", "[column \"y\"]");
    assertThat(HostTensor.of(TensorFile.loadAll(k, file).get("w")))
        .isEqualTo(
            SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0.5))
                .fit(data(9), "batch", initial(), 1)
                .asMap()
                .get("w"));
  }

  @Test
  void whatIsNotFiniteIsNamed(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("run.safetensors");
    RowFunction root = (on, w, c) -> on.sqrt(on.sum(w.get("w"))).plus(c.get(1));
    RowFunction steep = (on, w, c) -> LOSS.apply(on, w, c).times(1e25);
    Map.of(
            "the gradient of \"w\"", SparkTrainer.of(root, COLUMNS, Optimizer.sgd(0.1, 0)),
            "the new weight \"w\"", SparkTrainer.of(steep, COLUMNS, Optimizer.sgd(1e25, 0)),
            "state \"power/w\"", SparkTrainer.of(steep, COLUMNS, Optimizer.adam(0.1)))
        .forEach(
            (cause, trainer) ->
                assertThatThrownBy(
                        () -> trainer.withCheckpoint(file, 1).fit(data(), "batch", initial(), 1))
                    .hasMessageContainingAll(cause, "lower the learning rate"));
    // No step was saved, so the file holds nothing that another run could lose.
    HostTensors masked =
        HostTensors.of(
            Map.of(
                "w",
                k.array(new float[] {1, -1}),
                "counter",
                k.array(5),
                "mask",
                k.array(Float.NEGATIVE_INFINITY)));
    assertTrainedByHand(byHandsTrainer(file).fit(data(), "batch", masked, STEPS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select x, y, int(rand() * 3) as batch from t",
        "select x, y, monotonically_increasing_id() % 3 as batch from t",
        "select x, y, spark_partition_id() as batch from t",
        "select x, y, hash(uuid()) % 3 as batch from t",
        "select x, y, int(s * 3) as batch from (select *, r as s from (select *, rand(1) as r from t))",
        "select x, y, ntile(3) over (order by rand()) as batch from t",
        "select x, y, batch from t union all select x, y, int(randn()) from t",
        "with u as (select *, rand() as r from t) select a.x, a.y, int(b.r) as batch from u a join u b using (y)",
        "select x, y, explode(array(1, int(rand() * 3))) as batch from t",
        "select x, y, (select int(rand() * 3)) as batch from t"
      })
  void aBatchColumnThatIsNotDeterministicThrows(String query) {
    data().createOrReplaceTempView("t");
    SparkTrainer trainer = SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0));
    assertThatThrownBy(() -> trainer.fit(SPARK.sql(query), "batch", initial(), 1))
        .hasMessageContainingAll("column \"batch\": it is computed from", "not deterministic");
  }

  @Test
  void randIsSeenThroughACacheAndAMapButNotInOtherColumns() throws IOException {
    SparkTrainer trainer = SparkTrainer.of(LOSS, COLUMNS, Optimizer.sgd(0.1, 0.5));
    Dataset<Row> random = data().selectExpr("x", "y", "int(rand(7) * 3) as batch").cache();
    Dataset<Row> mapped =
        random.map((MapFunction<Row, Row>) row -> row, Encoders.row(random.schema()));
    for (Dataset<Row> data : List.of(random, mapped)) {
      assertThatThrownBy(() -> trainer.fit(data, "batch", initial(), 1))
          .hasMessageContaining("computed from rand(7)");
    }
    random.unpersist();
    assertTrainedByHand(
        trainer.fit(data().selectExpr("*", "rand() as r").orderBy("r"), "batch", initial(), STEPS));
  }

  @Test
  void aLossMustKeepItsRowsApart() throws IOException {
    Optimizer sgd = Optimizer.sgd(0.1, 0);
    RowFunction centred =
        (on, w, c) -> LOSS.apply(on, w, List.of(c.get(0).minus(on.mean(c.get(0), 0)), c.get(1)));
    RowFunction oneMask =
        (on, w, c) -> on.random().dropout(on.random().key(1), LOSS.apply(on, w, c), 0.5);
    for (int rowsAtOnce : new int[] {1, 256}) {
      Map.of("other rows: mean of", centred, "one random key", oneMask)
          .forEach(
              (cause, loss) ->
                  assertThatThrownBy(
                          () ->
                              SparkTrainer.of(loss, COLUMNS, sgd)
                                  .withRowsAtOnce(rowsAtOnce)
                                  .fit(data(), "batch", initial(), 1))
                      .hasMessageContaining(cause));
    }
  }

  @Test
  void dropoutWithAKeyForEachRowGivesOneResultForAnyPartitioning() throws IOException {
    RowFunction loss =
        (on, w, c) -> {
          Tensor key = on.random().foldIn(on.random().key(1), w.get("counter"));
          List<Tensor> dropped =
              on.vectorizedMap(
                  row ->
                      List.of(
                          on.random()
                              .dropout(on.random().foldIn(key, row.get(1)), row.get(0), 0.5)),
                  List.of(c.get(0), c.get(1).times(10).cast(DType.INT32)));
          return LOSS.apply(on, w, List.of(dropped.get(0), c.get(1)));
        };
    Optimizer counting =
        (on, step, weights, gradients, state) -> {
          Optimizer.sgd(0.1, 0.5).update(on, step, weights, gradients, state);
          weights.put("counter", weights.get("counter").plus(1));
        };
    SparkTrainer trainer = SparkTrainer.of(loss, COLUMNS, counting);
    double[] whole = trained(trainer, data());
    assertThat(trained(trainer, data(1, 5, 6))).containsExactly(whole, within(1e-6));
    assertThat(whole[0]).isNotCloseTo(byHand()[0], within(1e-3));
  }

  @Test
  void aCustomGradientSeesTheSameCotangentsInAnyPartitioning() throws IOException {
    RowFunction clipped =
        (on, w, c) ->
            on.square(
                on.customGradient(in -> in, (in, out, g) -> List.of(on.clip(g.get(0), -0.2, 0.2)))
                    .apply(List.of(c.get(0).matmul(w.get("w")).minus(c.get(1))))
                    .get(0));
    SparkTrainer trainer = SparkTrainer.of(clipped, COLUMNS, Optimizer.sgd(0.1, 0.5));
    assertThat(trained(trainer, data(1, 5, 6)))
        .containsExactly(trained(trainer, data()), within(1e-6));
  }

  private double[] trained(SparkTrainer trainer, Dataset<Row> data) throws IOException {
    return trainer.fit(data, "batch", initial(), STEPS).toTensors(k).get("w").toDoubleArray();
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
