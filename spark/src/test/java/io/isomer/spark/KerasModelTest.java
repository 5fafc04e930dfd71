package io.isomer.spark;

import static io.isomer.keras.Layers.batchNormalization;
import static io.isomer.keras.Layers.conv1D;
import static io.isomer.keras.Layers.dense;
import static io.isomer.keras.Layers.dropout;
import static io.isomer.keras.Layers.gru;
import static io.isomer.keras.Layers.input;
import static io.isomer.keras.Layers.layerNormalization;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Batch;
import io.isomer.keras.Layer;
import io.isomer.keras.Layers;
import io.isomer.keras.Loss;
import io.isomer.keras.Model;
import io.isomer.keras.Optimizer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.tensorflow.ndarray.Shape;

class KerasModelTest extends OnSpark {
  private static final List<TensorColumn> COLUMNS =
      List.of(TensorColumn.of("x", DType.FLOAT32, 3, 2), TensorColumn.of("y", DType.FLOAT32, 1));

  private Model model(Layer middle) {
    return Model.sequential(
            input(k, 3, 2),
            conv1D(3, 2, "tanh").with("trainable", false),
            middle,
            gru(3).with("kernel_regularizer", "l2"),
            dense(1).with("kernel_constraint", "non_neg"))
        .initialize(0)
        .compile(Optimizer.of("adamw").with("learning_rate", 0.05), Loss.of("mse"));
  }

  private Tensor x() {
    return k.random().normal(k.random().key(0), Shape.of(12, 3, 2));
  }

  private Tensor y() {
    return k.random().normal(k.random().key(1), Shape.of(12, 1));
  }

  private Dataset<Row> data(int split) {
    List<Row> rows =
        IntStream.range(0, 12)
            .mapToObj(
                i -> RowFactory.create(x().get(i).toFloatArray(), y().get(i).toFloatArray(), 0))
            .toList();
    return frame(
        "x array<float>, y array<float>, batch int",
        List.of(List.copyOf(rows.subList(0, split)), List.copyOf(rows.subList(split, 12))));
  }

  private void assertSameWeights(Model actual, Model expected) {
    expected
        .getWeights()
        .forEach(
            (path, weight) ->
                assertThat(actual.getWeights().get(path).toFloatArray())
                    .as(path)
                    .containsExactly(weight.toFloatArray(), within(1e-5f)));
  }

  @Test
  void servesAModelWithBatchNormalization() {
    Model model = model(batchNormalization());
    model.trainOnBatch(Batch.of(x(), y()));
    try (SparkModel served = SparkModel.broadcast(SPARK, model)) {
      List<Row> rows =
          served
              .transform(data(5), COLUMNS.subList(0, 1), TensorColumn.of("p", DType.FLOAT32, 1), 4)
              .selectExpr("p[0]")
              .collectAsList();

      assertThat(rows.stream().mapToDouble(row -> row.getFloat(0)).toArray())
          .containsExactly(model.predict(List.of(x())).get(0).toDoubleArray(), within(1e-6));
    }
  }

  @Test
  void trainsAsOneProcessDoes() throws IOException {
    Model here = model(layerNormalization());
    IntStream.range(0, 3).forEach(step -> here.trainOnBatch(Batch.of(x(), y())));
    Model there = model(layerNormalization());

    SparkTrainer.of(there, COLUMNS).withRowsAtOnce(4).fit(data(5), "batch", there, 3);

    assertSameWeights(there, here);
  }

  @Test
  void dropoutDoesNotDependOnThePartitions() throws IOException {
    List<Model> models = List.of(model(dropout(0.5)), model(dropout(0.5)), model(dropout(0)));
    for (int i = 0; i < 3; i++) {
      SparkTrainer.of(models.get(i), COLUMNS)
          .withRowsAtOnce(4 + i)
          .fit(data(2 + 3 * i), "batch", models.get(i), 2);
    }

    assertSameWeights(models.get(0), models.get(1));
    assertThatThrownBy(() -> assertSameWeights(models.get(0), models.get(2)))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void refusesWhatMixesRows() {
    assertThatThrownBy(() -> SparkTrainer.of(model(batchNormalization()), COLUMNS))
        .hasMessageContainingAll("BatchNormalization", "freeze it");
    assertThatThrownBy(
            () -> SparkTrainer.of(model(Layers.of("Softmax", Map.of("axis", 0))), COLUMNS))
        .hasMessageContaining("rows");
  }
}
