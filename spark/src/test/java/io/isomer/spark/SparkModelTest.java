package io.isomer.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import io.isomer.DType;
import io.isomer.Tensor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkModelTest extends OnSpark {
  private static final AtomicInteger TRACES = new AtomicInteger();
  private static final Set<Tensor> UPLOADS = ConcurrentHashMap.newKeySet();
  private static final AtomicInteger FAILURES = new AtomicInteger();

  private SparkModel tripling() {
    return SparkModel.broadcast(
        SPARK,
        HostTensors.of(Map.of("w", k.array(3))),
        (on, weights, x) -> {
          TRACES.incrementAndGet();
          UPLOADS.add(weights.get("w"));
          return x.get(0).times(weights.get("w"));
        });
  }

  private static List<Row> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(RowFactory::create).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void shortBatchesAndEmptyPartitionsShareOneUploadAndOneProgram(String backend) {
    use(backend);
    UPLOADS.clear();
    Dataset<Row> data =
        frame("x int", List.of(numbers(0, 9), List.of(), numbers(9, 13), numbers(13, 14)));
    try (SparkModel model = tripling()) {
      Dataset<Row> scored =
          model.transform(
              data,
              List.of(TensorColumn.of("x", DType.INT32)),
              TensorColumn.of("y", DType.INT64),
              4);
      for (int job = 0; job < 2; job++) {
        TRACES.set(0);
        assertThat(scored.collectAsList())
            .containsExactlyElementsOf(
                IntStream.range(0, 14).mapToObj(i -> RowFactory.create(i, 3L * i)).toList());
      }
    }
    assertThat(TRACES).as("traces in the second job").hasValue(0);
    assertThat(UPLOADS).hasSize(1);
  }

  @Test
  void numbersArraysAndVectorsGoInAndComeOut() {
    Dataset<Row> data =
        SPARK
            .createDataFrame(
                List.of(
                    RowFactory.create(
                        Vectors.dense(1, 2), org.apache.spark.mllib.linalg.Vectors.dense(0, 1)),
                    RowFactory.create(
                        Vectors.sparse(2, new int[] {1}, new double[] {5}),
                        org.apache.spark.mllib.linalg.Vectors.dense(1, 0))),
                new StructType()
                    .add("v", SQLDataTypes.VectorType())
                    .add("old", new org.apache.spark.mllib.linalg.VectorUDT()))
            .selectExpr(
                "*",
                "array(array(10), array(20)) as nested",
                "array(1.5, 2.5) as decimals",
                "true as flag");
    List<TensorColumn> inputs =
        Stream.concat(
                Stream.of("v", "old", "nested", "decimals")
                    .map(name -> TensorColumn.of(name, DType.FLOAT32, 2, 1)),
                Stream.of(TensorColumn.of("flag", DType.BOOL, 1, 1)))
            .toList();
    try (SparkModel model =
        SparkModel.broadcast(
            SPARK,
            HostTensors.of(Map.of()),
            (on, weights, x) -> x.stream().reduce(Tensor::plus).orElseThrow())) {
      Dataset<Row> scored =
          model.transform(
              model.transform(data, inputs, TensorColumn.vector("vector", 2)),
              inputs,
              TensorColumn.of("arrays", DType.BFLOAT16, 1, 2));
      assertThat(scored.selectExpr("vector", "to_json(arrays)").collectAsList())
          .containsExactly(
              RowFactory.create(Vectors.dense(13.5, 26.5), "[[13.5,26.5]]"),
              RowFactory.create(Vectors.dense(13.5, 28.5), "[[13.5,28.5]]"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cast(null as array<int>) | a row is null",
        "array(1, null, 3, 4) | a row holds a null",
        "array(array(1, 2), null) | a row holds a null",
        "array(1, 2, 3) | has length 3 where 4 is needed",
        "array(array(1, 2, 3), array(4)) | has length 3 where 2 is needed",
        "7 | a single number has length 1",
        "array(1, 2, 3, 128) | 128, which is no int8",
        "array(1, 2, 3, 0.5d) | 0.5, which is no int8",
        "array('a') | it is array<string>"
      })
  void aBadRowNamesItsColumnAndTheCause(String value, String cause) {
    Dataset<Row> data = SPARK.range(1).selectExpr(value + " as x");
    try (SparkModel model = tripling()) {
      assertThatThrownBy(
              () ->
                  model
                      .transform(
                          data,
                          List.of(TensorColumn.of("x", DType.INT8, 2, 2)),
                          TensorColumn.of("y", DType.INT32, 2, 2))
                      .collectAsList())
          .hasMessageContainingAll("column \"x\"", cause);
    }
  }

  @Test
  void misuseIsNamed() {
    Dataset<Row> data = SPARK.range(1).toDF();
    TensorColumn id = TensorColumn.of("id", DType.INT64);
    TensorColumn y = TensorColumn.of("y", DType.INT64, 2);
    SparkModel model = tripling();
    assertThatThrownBy(() -> model.transform(data, List.of(y), y))
        .hasMessageContaining("no such columns, among [id]");
    assertThatThrownBy(() -> model.transform(data, List.of(id), id))
        .hasMessageContaining("has it already");
    assertThatThrownBy(() -> model.transform(data, List.of(id), y, Integer.MAX_VALUE))
        .hasMessageContaining("past the limit");
    assertThatThrownBy(() -> model.transform(data, List.of(id), y).head())
        .hasMessageContaining("the model gave the shape [256]");
    model.close();
    model.close();
    assertThatThrownBy(() -> model.transform(data, List.of(id), y)).hasMessageContaining("closed");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void rowsThatDependOnEachOtherFailTheJob(int batchSize) {
    try (SparkModel model =
        SparkModel.broadcast(
            SPARK, HostTensors.of(Map.of()), (on, w, x) -> x.get(0).minus(on.mean(x.get(0))))) {
      Dataset<Row> scored =
          model.transform(
              SPARK.range(5).toDF(),
              List.of(TensorColumn.of("id", DType.FLOAT32)),
              TensorColumn.of("y", DType.FLOAT32),
              batchSize);
      assertThatThrownBy(scored::collectAsList)
          .hasMessageContaining("depends on other rows: mean of");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void aResultMayHaveAxesOfLengthOneInFrontOfItsRows(int batchSize) {
    for (RowFunction function :
        List.<RowFunction>of(
            (on, w, x) -> x.get(0).reshape(1, -1), (on, w, x) -> on.squeeze(x.get(0)))) {
      try (SparkModel model = SparkModel.broadcast(SPARK, HostTensors.of(Map.of()), function)) {
        assertThat(
                model
                    .transform(
                        frame("x int", List.of(numbers(0, 5))),
                        List.of(TensorColumn.of("x", DType.INT32)),
                        TensorColumn.of("y", DType.INT32),
                        batchSize)
                    .select("y")
                    .collectAsList())
            .isEqualTo(numbers(0, 5));
      }
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "isomer.test.versions", matches = ".+")
  void theRunOnAnOlderSparkHasThatSparkAndItsJackson() {
    assertThat(SPARK.version() + " " + new JsonFactory().version())
        .isEqualTo(System.getProperty("isomer.test.versions"));
  }

  @Test
  void aTaskThatFailsBetweenBatchesChangesNothing() {
    FAILURES.set(0);
    Dataset<Row> data =
        frame("x int", List.of(numbers(0, 9), numbers(9, 14)))
            .filter(
                (org.apache.spark.api.java.function.FilterFunction<Row>)
                    row -> {
                      if (row.getInt(0) == 6 && FAILURES.getAndIncrement() == 0) {
                        throw new IOException("on purpose");
                      }
                      return true;
                    });
    try (SparkModel model = tripling()) {
      assertThat(
              model
                  .transform(
                      data,
                      List.of(TensorColumn.of("x", DType.INT32)),
                      TensorColumn.of("y", DType.INT32),
                      4)
                  .collectAsList())
          .containsExactlyElementsOf(
              IntStream.range(0, 14).mapToObj(i -> RowFactory.create(i, 3 * i)).toList());
    }
    assertThat(FAILURES).hasValue(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "local | | 1",
        "local[3, 2] | 8 | 3",
        "local[*] | | 0",
        "local-cluster[2,4,1024] | | 4",
        "yarn | | 1",
        "yarn | 5 | 5",
        "spark://host:1 | | 0"
      })
  void threadsFollowTheExecutorsCores(String master, String cores, int threads) {
    SparkConf conf = new SparkConf(false).setMaster(master);
    assertThat(
            BackendChoice.coresOf(cores == null ? conf : conf.set("spark.executor.cores", cores)))
        .isEqualTo(threads);
  }

  @Test
  void tensorFlowIsToldOfThem() {
    use("tensorflow");
    assertThat(new BackendChoice(SPARK).get().info().details()).containsEntry("threads", "2");
  }
}
