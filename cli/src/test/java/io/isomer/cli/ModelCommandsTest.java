package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.keras.Layers;
import io.isomer.keras.Model;
import io.isomer.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ModelCommandsTest extends CommandTestBase {
  private final Tensor x = k.array(new float[][] {{1, 2, 3}, {-1, 0, 4}});
  private final Model model =
      Model.sequential(
              Layers.input(k, 3),
              Layers.dense(4).named("<first>"),
              Layers.activation("tanh").named("second"),
              Layers.dense(2).named("third"))
          .initialize(0);
  private Path file;

  @BeforeEach
  void save() throws IOException {
    file = folder.resolve("model.keras");
    model.save(file);
  }

  @Test
  void runPredicts() throws IOException {
    Path input = tensors("in.npz", Map.of("anything", x));

    isomer(
            "run",
            file,
            "--input",
            input,
            "--output",
            folder.resolve("y.npy"),
            "--backend",
            "reference",
            "--batch-size",
            1)
        .exits(0);

    assertThat(TensorFile.load(k, folder.resolve("y.npy")).toFloatArray())
        .containsExactly(model.predict(List.of(x), 1).get(0).toFloatArray());
    isomer("run", file, "--input", input, "--output", input).isRefused("cannot overwrite");
    isomer(
            "run",
            file,
            "--input",
            tensors("two.npz", Map.of("a", x, "b", x)),
            "--output",
            folder.resolve("z.npy"),
            "--backend",
            "reference")
        .isRefused("[input_layer]", "[a, b]");
    isomer(
            "run",
            file,
            "--input",
            tensors("wide.npz", Map.of("x0", k.ones(1, 5))),
            "--output",
            folder.resolve("z.npy"),
            "--backend",
            "reference")
        .isRefused("(None, 3)", "(1, 5)");
    isomer(
            "run",
            input,
            "--input",
            input,
            "--output",
            folder.resolve("z.npy"),
            "--backend",
            "reference")
        .isRefused("not a Keras model");
    assertThat(folder.resolve("z.npy")).doesNotExist();
  }

  @Test
  void showSummarises() {
    assertThat(isomer("show", file).exits(0).out())
        .contains("third (Dense)", "Total params: 26", "input input_layer: float32[?, 3]");
  }

  @Test
  void theBackendsAgree() {
    assertThat(isomer("parity", file).exits(0).out())
        .contains("against reference", "tensorflow: 4 passed");
    isomer("parity", file, "--backend", "reference").isRefused("two backends");
    isomer("parity", file, "--backend", "reference", "--backend", "tensorflow@gpu:7").exits(2);
  }

  @Test
  void parityNamesTheFirstLayerThatDiffers() throws Exception {
    Map<String, Tensor> python = model.layerOutputs(List.of(x));
    python.put("x0", x);
    isomer("parity", file, "--expected", tensors("same.npz", python), "--backend", "reference")
        .exits(0);
    python.replaceAll((name, y) -> name.matches("second|third") ? y.times(1.001) : y);
    Path expected = tensors("python.npz", python);

    Run run =
        isomer(
                "parity",
                file,
                "--expected",
                expected,
                "--backend",
                "reference",
                "--junit",
                folder.resolve("r.xml"),
                "--html",
                folder.resolve("r.html"))
            .exits(1);

    assertThat(run.out())
        .contains("the first layer that differs on reference is second", "1 passed, 3 failed");
    assertThat(xpath(folder.resolve("r.xml"), "count(//failure)")).isEqualTo("3");
    assertThat(folder.resolve("r.html"))
        .content()
        .contains("&lt;first&gt;")
        .doesNotContain("<first>");
    isomer("parity", file, "--expected", expected, "--backend", "reference", "--rtol", 0.01)
        .exits(0);
  }

  @Test
  void theExpectedFileMayHaveJustTheOutputButNothingUnknown() throws IOException {
    Path input = tensors("x.npz", Map.of("x0", x));
    Tensor y = model.predict(List.of(x)).get(0);
    Path output = tensors("y.npz", Map.of("arr_0", y));

    isomer("parity", file, "--input", input, "--expected", output, "--backend", "reference")
        .exits(0);
    isomer("parity", file, "--expected", output, "--backend", "reference").isRefused("--input");
    isomer("parity", file, "--input", input, "--expected", input, "--backend", "reference")
        .exits(1);
    isomer(
            "parity",
            file,
            "--input",
            input,
            "--expected",
            tensors("typo.npz", Map.of("third", y, "secnd", y)),
            "--backend",
            "reference")
        .isRefused("secnd");
  }

  private Path onnxTestFolder() throws IOException {
    Path source = Path.of("../onnx/src/test/resources/io/isomer/onnx");
    Path set = Files.createDirectories(folder.resolve("dense/test_data_set_0"));
    Files.copy(source.resolve("dense.onnx"), set.resolveSibling("model.onnx"));
    Files.copy(source.resolve("input_0.pb"), set.resolve("input_0.pb"));
    Files.copy(source.resolve("output_0.pb"), set.resolve("output_0.pb"));
    return set;
  }

  @Test
  void runAndShowTakeAnOnnxFile() throws IOException {
    Path set = onnxTestFolder();
    Path onnx = Files.move(set.resolveSibling("model.onnx"), folder.resolve("any-name"));
    Path input = tensors("in.npz", Map.of("x", OnnxModel.readTensor(k, set.resolve("input_0.pb"))));

    isomer(
            "run",
            onnx,
            "--input",
            input,
            "--output",
            folder.resolve("y.npy"),
            "--backend",
            "reference")
        .exits(0);

    assertThat(TensorFile.load(k, folder.resolve("y.npy")).toFloatArray())
        .containsExactly(
            OnnxModel.readTensor(k, set.resolve("output_0.pb")).toFloatArray(), within(1e-5f));
    isomer(
            "run",
            onnx,
            "--input",
            input,
            "--output",
            folder.resolve("y.npy"),
            "--backend",
            "reference",
            "--batch-size",
            2)
        .isRefused("--batch-size is for Keras");
    isomer("show", onnx).exits(0).prints("input x: float32[n, 4]", "1 Gemm");
  }

  @Test
  void parityTakesAnOnnxFileOrATestFolder() throws IOException {
    Path set = onnxTestFolder();
    Path wrong =
        tensors("python.npz", Map.of("x", k.ones(1, 4), "r", k.zeros(1, 160), "y", k.zeros(1, 3)));

    isomer("parity", set.resolveSibling("model.onnx")).exits(0);
    isomer(
            "parity",
            set.resolveSibling("model.onnx"),
            "--expected",
            wrong,
            "--backend",
            "reference")
        .exits(1)
        .prints("the first layer that differs on reference is r");
    isomer("parity", set.getParent(), "--backend", "reference").exits(0);
    Files.copy(
        set.resolve("input_0.pb"), set.resolve("output_0.pb"), StandardCopyOption.REPLACE_EXISTING);
    isomer("parity", set.getParent(), "--backend", "reference")
        .exits(1)
        .prints("test_data_set_0/y");
    Files.delete(set.resolve("output_0.pb"));
    isomer("parity", set.getParent(), "--backend", "reference").isRefused("output_N.pb");
  }
}
