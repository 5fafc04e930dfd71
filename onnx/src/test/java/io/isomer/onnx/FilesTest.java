package io.isomer.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.MemoryLimitException;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import io.isomer.keras.Layers;
import io.isomer.keras.Model;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  private static final byte[] FLOATS =
      ByteBuffer.allocate(12)
          .order(ByteOrder.LITTLE_ENDIAN)
          .putFloat(9)
          .putFloat(1)
          .putFloat(2)
          .array();

  private final Backend k = Backends.load("reference");
  @TempDir Path folder;

  @AfterEach
  void nothingIsLeft() {
    assertThat(k.memory().liveBytes()).isZero();
    k.close();
  }

  private void assertRefused(Path file, String... parts) {
    assertThatThrownBy(() -> OnnxModel.load(k, file))
        .isInstanceOf(OnnxFileException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContainingAll(parts);
  }

  private Path copy(String name, String to) throws IOException {
    Files.createDirectories(folder.resolve(to).getParent());
    return Files.copy(Cases.model(name), folder.resolve(to));
  }

  @Test
  void oneMessageHasAllThatIsNotSupported() {
    assertRefused(
        Cases.model("unanswered-unsupported"),
        "ai.onnx.ml.Binarizer: the operator is not supported (node \"first\", node \"second\")",
        "Relu: unknown attribute slope (node \"third\")",
        "mode is area, but must be nearest or linear or cubic (node \"fourth\")",
        "float8_e4m3fnuz is not supported (node \"fifth\")",
        "nothing gives the value \"nowhere\" (node \"sixth\")");
  }

  @ParameterizedTest
  @CsvSource({
    "cycle, has a cycle",
    "recursive, call themselves",
    "future, opset 99",
    "oversized, but has 4",
    "escape, ?[2JWipe",
    "external, is not beside the model"
  })
  void namesTheCause(String name, String cause) {
    assertRefused(Cases.model("unanswered-" + name), cause);
  }

  @Test
  void saysWhatAnotherFileIs() throws IOException {
    assertRefused(
        Files.writeString(
            folder.resolve("pointer.onnx"), "version https://git-lfs.github.com/spec/v1\n"),
        "git lfs pull");
    assertRefused(Files.writeString(folder.resolve("empty.onnx"), ""), "no ONNX model");
    assertRefused(folder, "folder");
    try (Model model = Model.sequential(Layers.input(k, 2), Layers.dense(1))) {
      model.save(folder.resolve("model.keras"));
    }
    assertRefused(folder.resolve("model.keras"), "Model.load");
    assertThatThrownBy(() -> Model.load(k, Cases.model("dense")))
        .hasMessageContaining("OnnxModel.load");
    assertThatThrownBy(() -> TensorFile.open(Cases.model("dense")))
        .hasMessageContaining("OnnxModel.load");
    assertThatThrownBy(() -> OnnxModel.load(k, folder.resolve("absent.onnx")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void aFilePastTwoGibibytesIsNotRead() throws IOException {
    Path file = folder.resolve("huge.onnx");
    try (FileChannel sparse =
        FileChannel.open(
            file,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE,
            StandardOpenOption.SPARSE)) {
      sparse.write(ByteBuffer.allocate(1), 1L << 31);
    }
    assertRefused(file, "external data");
  }

  @Test
  void externalDataMustBeWholeAndInsideTheFolder() throws IOException {
    Path outside = Files.write(folder.resolve("weights.bin"), FLOATS);
    assertRefused(copy("unanswered-outside", "a/model.onnx"), "inside the model's folder");
    Path linked = copy("unanswered-external", "b/model.onnx");
    Files.createSymbolicLink(linked.resolveSibling("weights.bin"), outside);
    assertRefused(linked, "inside the model's folder");
    Path cut = copy("unanswered-external", "c/model.onnx");
    Files.write(cut.resolveSibling("weights.bin"), Arrays.copyOf(FLOATS, 11));
    assertRefused(cut, "truncated");
  }

  @Test
  void aDownloadCacheMayLinkTheModelAndItsDataToOneFolder() throws IOException {
    Path snapshot = Files.createDirectories(folder.resolve("snapshot"));
    Path file =
        Files.createSymbolicLink(
            snapshot.resolve("model.onnx"), copy("unanswered-external", "blobs/1"));
    Files.createSymbolicLink(
        snapshot.resolve("weights.bin"), Files.write(folder.resolve("blobs/2"), FLOATS));
    try (Scope scope = k.scope();
        OnnxModel model = OnnxModel.load(k, file)) {
      assertThat(model.predict(Map.of("x", k.ones(2))).get("y").toFloatArray())
          .containsExactly(2, 3);
    }
  }

  @Test
  void aModelIsSavedOverItsOwnFileOrLeavesThatAlone() throws IOException {
    Path file = copy("dense", "model.onnx");
    try (Scope scope = k.scope();
        OnnxModel model = OnnxModel.loadTrainable(k, file)) {
      model.save(file);
      assertThat(file).hasSameBinaryContentAs(Cases.model("dense"));
      model.variables().get("w2").close();
      assertThatThrownBy(() -> model.save(file)).isInstanceOf(IllegalStateException.class);
    }
    assertThat(file).hasSameBinaryContentAs(Cases.model("dense"));
    assertThat(folder.toFile().list()).containsExactly("model.onnx");
  }

  /** Whatever a changed byte does, the error is one of those that are documented. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "encoder",
        "loops",
        "sequences",
        "functions",
        "typed",
        "convolutional",
        "branches"
      })
  void damageIsRefusedOrRuns(String name) throws IOException {
    byte[] whole = Files.readAllBytes(Cases.model(name));
    Random random = new Random(0);
    Path file = folder.resolve("damaged.onnx");
    int refused = 0;
    for (int i = 0; i < Integer.getInteger("damages", 150); i++) {
      byte[] bytes =
          i % 10 == 0 ? Arrays.copyOf(whole, 1 + random.nextInt(whole.length - 1)) : whole.clone();
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
      Files.write(file, bytes);
      try (Scope scope = k.scope();
          OnnxModel model = OnnxModel.load(k, file)) {
        Map<String, Tensor> set = Cases.sets(k, name).get(0);
        if (model.inputs().stream().allMatch(input -> set.containsKey(input.name()))) {
          model.predict(Cases.inputs(model, set));
        }
      } catch (OnnxFileException | IllegalArgumentException | MemoryLimitException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(15);
  }
}
