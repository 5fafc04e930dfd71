package io.isomer.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Layers;
import io.isomer.keras.Model;
import io.isomer.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tensorflow.ndarray.Shape;

class ModelFilesTest extends OnSpark {
  private static final Path FOLDER = Path.of("../onnx/src/test/resources/io/isomer/onnx");

  @TempDir Path folder;

  private Tensor x() {
    return k.random().normal(k.random().key(0), Shape.of(7, 4)).times(k.arange(1, 8).reshape(7, 1));
  }

  private float[] served(Path file, int width) throws IOException {
    List<Row> rows =
        IntStream.range(0, 7)
            .mapToObj(i -> RowFactory.create((Object) x().get(i).toFloatArray()))
            .toList();
    try (SparkModel model = SparkModel.broadcast(SPARK, file)) {
      List<Row> results =
          model
              .transform(
                  frame(
                      "x array<float>",
                      List.of(List.copyOf(rows.subList(0, 5)), List.copyOf(rows.subList(5, 7)))),
                  List.of(TensorColumn.of("x", DType.FLOAT32, 4)),
                  TensorColumn.of("y", DType.FLOAT32, width),
                  3)
              .selectExpr("explode(y)")
              .collectAsList();
      return k.array(results.stream().mapToDouble(row -> row.getFloat(0)).toArray(), DType.FLOAT32)
          .toFloatArray();
    }
  }

  @Test
  void servesAnOnnxFile() throws IOException {
    try (OnnxModel model = OnnxModel.load(k, FOLDER.resolve("dense.onnx"))) {
      assertThat(served(FOLDER.resolve("dense.onnx"), 3))
          .containsExactly(model.predict(Map.of("x", x())).get("y").toFloatArray(), within(1e-5f));
    }
  }

  @Test
  void aModelThatMixesRowsGetsOneAtATime() throws IOException {
    try (OnnxModel model = OnnxModel.load(k, FOLDER.resolve("dynamic.onnx"))) {
      Tensor alone =
          k.concatenate(
              k.split(x(), 7).stream()
                  .map(row -> model.predict(Map.of("x", row)).get("y"))
                  .toList());

      assertThat(k.max(k.abs(alone.minus(model.predict(Map.of("x", x())).get("y")))).toDouble())
          .isGreaterThan(0.1);
      assertThat(served(FOLDER.resolve("dynamic.onnx"), 288))
          .containsExactly(alone.toFloatArray(), within(1e-3f));
    }
  }

  @Test
  void servesAKerasFile() throws IOException {
    try (Model model = Model.sequential(Layers.input(k, 4), Layers.dense(2, "tanh"))) {
      model.save(folder.resolve("model.keras"));

      assertThat(served(folder.resolve("model.keras"), 2))
          .containsExactly(model.predict(List.of(x())).get(0).toFloatArray(), within(1e-5f));
    }
  }

  @Test
  void namesTheOutputs() {
    assertThatThrownBy(() -> SparkModel.broadcast(SPARK, FOLDER.resolve("dense.onnx"), "logits"))
        .hasMessageContaining("[y]");
  }
}
