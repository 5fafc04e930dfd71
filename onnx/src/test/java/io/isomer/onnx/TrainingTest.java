package io.isomer.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.DType;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.files.TensorFile;
import io.isomer.keras.Batch;
import io.isomer.keras.FitOptions;
import io.isomer.keras.KerasTensor;
import io.isomer.keras.Layer;
import io.isomer.keras.Layers;
import io.isomer.keras.Loss;
import io.isomer.keras.Metric;
import io.isomer.keras.Model;
import io.isomer.keras.Optimizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

class TrainingTest {
  @TempDir Path folder;

  /** For scripts/onnx_models/make.py --check. */
  private static Path saved(String name) throws IOException {
    return Files.createDirectories(Path.of("target/saved")).resolve(name);
  }

  private static Tensor loss(OnnxModel model, Map<String, Tensor> inputs) {
    Backend k = model.backend();
    return k.sum(k.sin(model.predict(inputs).values().iterator().next()));
  }

  @ParameterizedTest
  @CsvSource({
    "reference, encoder, 0",
    "tensorflow, encoder, 0",
    "reference, convolutional, 0",
    "tensorflow, convolutional, 0",
    "reference, branches, 1",
    "reference, LSTM-14-1.fixed, 0",
    "reference, ConvTranspose-11-2.fixed, 0"
  })
  void gradientsAreTheSlopesAndATunedFileHasTheNewWeights(String backend, String name, int set)
      throws IOException {
    try (Backend k = Backends.load(backend);
        OnnxModel model = OnnxModel.loadTrainable(k, Cases.model(name))) {
      Map<String, Tensor> inputs = Cases.inputs(model, Cases.sets(k, name).get(set));
      List<Variable> variables = List.copyOf(model.variables().values());
      List<Tensor> gradients;
      try (Tape tape = k.tape()) {
        tape.watch(variables);
        gradients = tape.gradients(loss(model, inputs), variables);
      }
      for (int i = 0; i < variables.size(); i++) {
        Tensor step = k.sign(gradients.get(i)).times(2e-4);
        variables.get(i).assignAdd(step);
        double above = loss(model, inputs).toDouble();
        variables.get(i).assignSub(step.times(2));
        double below = loss(model, inputs).toDouble();
        variables.get(i).assignAdd(step);
        assertThat(k.sum(gradients.get(i).times(step)).toDouble())
            .isPositive()
            .isCloseTo((above - below) / 2, withinPercentage(3));
      }
      variables.forEach(variable -> variable.assign(variable.value().times(0.5)));
      Map<String, Tensor> arrays = new HashMap<>(model.predict(inputs));
      model.save(saved(name + ".onnx"));
      try (OnnxModel tuned = OnnxModel.load(k, saved(name + ".onnx"))) {
        Cases.assertAgrees(tuned, tuned.predict(inputs), arrays);
      }
      arrays.putAll(inputs);
      TensorFile.saveAll(saved(name + ".npz"), arrays);
    }
  }

  @Test
  void settingsAndStatisticsDoNotTrain() throws IOException {
    try (Backend k = Backends.load("reference");
        OnnxModel frozen = OnnxModel.load(k, Cases.model("convolutional"));
        OnnxModel head =
            OnnxModel.loadTrainable(k, Cases.model("convolutional"), name -> name.equals("head"))) {
      assertThat(frozen.weightNames()).containsExactly("kernel", "gamma", "beta", "head", "bias");
      assertThat(head.variables()).containsOnlyKeys("head");
      assertThatThrownBy(frozen::variables).hasMessageContaining("loadTrainable");
      assertThatThrownBy(
              () -> OnnxModel.loadTrainable(k, Cases.model("convolutional"), "mean"::equals))
          .hasMessageContaining("none of its 5 float weights");
    }
  }

  @Test
  void aGradientDoesNotPassQuantizationInSilence() throws IOException {
    try (Backend k = Backends.load("reference");
        OnnxModel model = OnnxModel.load(k, Cases.model("dynamic"))) {
      assertThatThrownBy(() -> OnnxModel.loadTrainable(k, Cases.model("quantized")))
          .hasMessageContainingAll("w cannot train", "QuantizeLinear");
      OnnxModel.loadTrainable(k, Cases.model("quantized"), "b"::equals).close();
      assertThatThrownBy(
              () -> k.grad(x -> loss(model, Map.of("x", x.get(0)))).apply(List.of(k.ones(2, 4))))
          .hasMessageContainingAll("quantiz", "stopGradient");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void anEncoderIsTunedUnderAKerasHead(String backend) throws IOException {
    try (Backend k = Backends.load(backend);
        OnnxModel encoder = OnnxModel.loadTrainable(k, Cases.model("encoder"))) {
      Tensor tokens = k.random().randint(k.random().key(0), Shape.of(64, 6), 0, 10);
      Batch data =
          new Batch(
              List.of(tokens, k.onesLike(tokens)),
              List.of(k.any(k.equal(tokens, 3), 1).cast(DType.FLOAT32)));
      float[] before = encoder.variables().get("table").value().toFloatArray();
      KerasTensor ids = Layers.input(k, DType.INT32, Shape.of(-1, -1));
      KerasTensor mask = Layers.input(k, DType.INT32, Shape.of(-1, -1));
      Layer layer = encoder.asLayer("hidden");
      try (Model model =
          Model.of(
                  List.of(ids, mask),
                  List.of(
                      layer
                          .apply(ids, mask)
                          .then(Layers.globalAveragePooling1D())
                          .then(Layers.dense(1, "sigmoid"))))
              .initialize(0)) {
        model.compile(Optimizer.adam(0.05), Loss.of("binary_crossentropy"), Metric.of("accuracy"));
        layer.setTrainable(false);
        model.trainOnBatch(data);
        assertThat(encoder.variables().get("table").value().toFloatArray()).isEqualTo(before);

        layer.setTrainable(true);
        model.compile(Optimizer.adam(0.05), Loss.of("binary_crossentropy"), Metric.of("accuracy"));
        assertThat(model.fit(data, FitOptions.epochs(40).withProgress(null)).last("accuracy"))
            .isGreaterThan(0.95);
        model.saveWeights(folder.resolve("all.weights.h5"));
        model.loadWeights(folder.resolve("all.weights.h5"));
        assertThatThrownBy(() -> model.save(folder.resolve("whole.keras")))
            .hasMessageContaining("saveWeights");
      }
      assertThat(encoder.variables().get("table").value().toFloatArray()).isNotEqualTo(before);
    }
  }

  @Test
  void aModelPastTheLimitIsSavedWithExternalData() throws IOException {
    try (Backend k = Backends.load("reference");
        OnnxModel model = OnnxModel.load(k, Cases.model("convolutional"))) {
      Map<String, Tensor> set = Cases.sets(k, "convolutional").get(0);
      model.save(folder.resolve("apart.onnx"), 2000);
      model.save(saved("apart.onnx"), 2000);
      TensorFile.saveAll(saved("apart.npz"), set);

      assertThat(folder.toFile().list()).hasSize(2).allMatch(name -> name.startsWith("apart.onnx"));
      assertThat(Files.size(folder.resolve("apart.onnx"))).isLessThan(2000);
      try (OnnxModel again = OnnxModel.load(k, folder.resolve("apart.onnx"))) {
        Cases.assertAgrees(again, again.predict(Cases.inputs(again, set)), set);
      }
    }
  }
}
