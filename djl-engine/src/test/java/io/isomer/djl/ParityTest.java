package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.Model;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.types.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParityTest extends OnEachBackend {
  private static final double TOLERANCE = 2e-5;

  static Set<String> programs() {
    return Programs.all().keySet();
  }

  @ParameterizedTest
  @MethodSource("programs")
  void givesWhatThePyTorchEngineGave(String name) throws IOException {
    NDList actual = Programs.all().get(name).apply(manager);
    List<NDArray> expected = recorded(name);
    assertThat(actual).hasSameSizeAs(expected).isNotEmpty();
    for (int i = 0; i < actual.size(); i++) {
      assertClose(actual.get(i), expected.get(i), TOLERANCE);
    }
  }

  @Test
  void loadsThePyTorchEnginesParametersAndSavesTheSameBytes(@TempDir Path folder) throws Exception {
    try (Model model = Networks.model(engine, Networks.block(PyTorchRecorder.SAVED))) {
      model.load(PyTorchRecorder.FOLDER, "pytorch");
      assertClose(
          Networks.predict(model.getBlock(), Networks.input(manager, PyTorchRecorder.SAVED)),
          recorded("saved").get(0),
          TOLERANCE);
      model
          .getBlock()
          .initialize(
              manager, DataType.FLOAT32, Networks.input(manager, PyTorchRecorder.SAVED).getShape());
      model.save(folder, "pytorch");
      assertThat(folder.resolve("pytorch-0001.params"))
          .hasSameBinaryContentAs(PyTorchRecorder.FOLDER.resolve("pytorch-0001.params"));
    }
  }

  private List<NDArray> recorded(String name) throws IOException {
    return manager.load(PyTorchRecorder.FOLDER.resolve("pytorch.ndlist")).stream()
        .filter(array -> name.equals(array.getName()))
        .toList();
  }
}
