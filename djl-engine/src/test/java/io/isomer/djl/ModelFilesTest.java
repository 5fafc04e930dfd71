package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.inference.Predictor;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.training.ParameterStore;
import ai.djl.translate.NoopTranslator;
import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.keras.Layers;
import io.isomer.onnx.OnnxModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelFilesTest {
  private static final Path DENSE = Path.of("../onnx/src/test/resources/io/isomer/onnx/dense.onnx");

  private final Backend k = Backends.load("reference");
  private final Engine engine = IsomerDjl.engineOn(k);
  @TempDir Path folder;

  @AfterEach
  void closeBackend() {
    k.close();
  }

  private float[] predict(Path path, String name, Tensor x) throws Exception {
    long before = k.memory().liveBytes();
    float[] y;
    try (Model model = engine.newModel("net", Device.cpu())) {
      model.load(path, name);
      try (Predictor<NDList, NDList> predictor = model.newPredictor(new NoopTranslator())) {
        y =
            predictor
                .predict(new NDList(IsomerDjl.toArray(model.getNDManager(), x)))
                .head()
                .toFloatArray();
      }
      assertThat(model.describeInput().valueAt(0).getShape()).containsExactly(-1, 4);
    }
    assertThat(k.memory().liveBytes()).isEqualTo(before);
    return y;
  }

  @Test
  void loadsAnOnnxFileOrItsFolder() throws Exception {
    Tensor x = OnnxModel.readTensor(k, DENSE.resolveSibling("input_0.pb"));
    float[] wanted = OnnxModel.readTensor(k, DENSE.resolveSibling("output_0.pb")).toFloatArray();

    assertThat(predict(DENSE, null, x)).containsExactly(wanted, within(1e-5f));
    assertThat(predict(DENSE.getParent(), "dense", x)).containsExactly(wanted, within(1e-5f));
  }

  @Test
  void loadsAKerasFile() throws Exception {
    try (io.isomer.keras.Model keras =
        io.isomer.keras.Model.sequential(Layers.input(k, 4), Layers.dense(2, "tanh"))) {
      keras.save(folder.resolve("model.keras"));

      assertThat(predict(folder, null, k.ones(3, 4)))
          .containsExactly(keras.predict(List.of(k.ones(3, 4))).get(0).toFloatArray());
    }
  }

  @Test
  void refusesDamageAndTrainingAndSaving() throws Exception {
    Path cut =
        Files.write(folder.resolve("cut.onnx"), Arrays.copyOf(Files.readAllBytes(DENSE), 99));
    try (Model model = engine.newModel("net", Device.cpu())) {
      assertThatThrownBy(() -> model.load(cut))
          .isInstanceOf(MalformedModelException.class)
          .hasMessageContaining("truncated");
      model.load(DENSE);
      NDManager manager = model.getNDManager();
      assertThatThrownBy(
              () ->
                  model
                      .getBlock()
                      .forward(
                          new ParameterStore(manager, false),
                          new NDList(IsomerDjl.toArray(manager, k.ones(1, 4))),
                          true))
          .hasMessageContaining("loadTrainable");
      assertThatThrownBy(() -> model.save(folder, "copy")).hasMessageContaining("copy that file");
      assertThat(folder.toFile().list()).containsExactly("cut.onnx");
    }
  }
}
