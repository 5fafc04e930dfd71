package io.isomer.keras;

import static io.isomer.keras.Layers.dense;
import static io.isomer.keras.Layers.embedding;
import static io.isomer.keras.Layers.gru;
import static io.isomer.keras.Layers.input;
import static io.isomer.keras.Layers.rescaling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are unusual, wrong or damaged. */
class FilesTest extends OnReference {
  private static Map<String, byte[]> entries(Path file) throws IOException {
    Map<String, byte[]> entries = new LinkedHashMap<>();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        entries.put(entry.getName(), zip.readAllBytes());
      }
    }
    return entries;
  }

  private Path zip(String prefix, Map<String, byte[]> entries) throws IOException {
    Path file = Files.createTempFile(folder, "edited", ".keras");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(prefix + entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return file;
  }

  /**
   * A file with the first match of each pattern in its config replaced. Apostrophes stand for
   * quotes.
   */
  private Path edited(String name, String... changes) throws IOException {
    Map<String, byte[]> entries = entries(Fixtures.model(name));
    String config =
        new String(entries.get("config.json"), StandardCharsets.UTF_8).replace('"', '\'');
    for (int i = 0; i < changes.length; i += 2) {
      assertThat(config).containsPattern(changes[i]);
      config = config.replaceFirst(changes[i], changes[i + 1]);
    }
    entries.put("config.json", config.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    return zip("", entries);
  }

  private void assertRefused(Path file, String... causes) {
    long before = k.memory().liveBytes();
    assertThatThrownBy(() -> Model.load(k, file))
        .isInstanceOf(ModelFileException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContainingAll(causes);
    assertThat(k.memory().liveBytes()).isEqualTo(before);
  }

  @Test
  void allProblemsAreInOneMessage() throws IOException {
    assertRefused(
        edited(
            "core",
            "'Identity'",
            "'Lambda'",
            "'ActivityRegularization'",
            "'Teleport'",
            "'use_bias': false",
            "'use_bias': true",
            "'equation': 'ab\\.",
            "'shiny': 1, $0",
            "'output_shape': \\[2]",
            "'output_shape': [5]",
            "'activation': 'tanh'",
            "'activation': 'tan'"),
        "7 problems",
        "identity (Lambda): it holds Python code",
        "unknown layer \"Teleport\"",
        "unknown option \"shiny\"",
        "dense/bias is missing",
        "kernel must have the shape [4, 5], but has [4, 2]",
        "unknown activation \"tan\"");
  }

  @Test
  void whatWouldChangeTheAnswerIsNeverIgnored() throws IOException {
    assertRefused(
        edited(
            "tagger",
            "'units': 9, 'activation': 'softmax', 'use_bias': true",
            "'units': 9, 'use_bias': false"),
        "no layer takes the weight layers/dense/vars/1");
    assertRefused(
        edited("tagger", "'keras.layers', 'class_name': 'Dense'", "null, 'class_name': 'Dense'"),
        "\"Dense\", which is not Keras's own");
    assertRefused(
        edited("tagger", "'units': 9", "'lora_rank': 2, $0"), "lora_rank=2 is not supported");
    assertRefused(
        edited(
            "core",
            "'DTypePolicy', 'config': \\{'name': 'float32'",
            "'QuantizedDTypePolicy', 'config': {'mode': 'int8'"),
        "QuantizedDTypePolicy");
    assertRefused(
        edited("core", "'kwargs': \\{}", "'kwargs': {'reverse': true}"),
        "unknown argument \"reverse\"");
    assertRefused(
        edited("core", "'keras_history': \\['input_layer'", "'keras_history': ['identity'"),
        "loop");
  }

  @Test
  void aHugeLayerIsRefusedBeforeAnythingIsAllocated() throws IOException {
    k.memory().setLimit(1 << 20);
    assertRefused(
        edited("tagger", "'input_dim': 9", "'input_dim': 100000000"),
        "must have the shape [100000000, 4]");
    Map<String, byte[]> entries = entries(Fixtures.model("tagger"));
    entries.put("config.json", new byte[65 << 20]);
    assertRefused(zip("", entries), "64 MiB");
    entries.put("config.json", "[".repeat(9999).getBytes(StandardCharsets.UTF_8));
    assertRefused(zip("", entries), "nests");
  }

  @Test
  void anUnknownLossOrOptimizerStopsOnlyTrainingAndIsKept() throws IOException {
    Batch batch = Fixtures.batch(k, "tagger");
    Model.load(k, edited("tagger", "'RMSprop'", "'Sophia'")).save(folder.resolve("again.keras"));
    Model again = Model.load(k, folder.resolve("again.keras"));

    assertThat(again.predict(batch.inputs())).hasSize(1);
    assertThat(again.optimizer().saved().values()).hasSize(8);
    assertThatThrownBy(() -> again.trainOnBatch(batch))
        .hasMessageContainingAll("unknown optimizer \"Sophia\"", "compile");
    Model model = Model.load(k, edited("tagger", "'sparse_categorical_crossentropy'", "'mine'"));
    assertThatThrownBy(() -> model.trainOnBatch(batch))
        .hasMessageContaining("unknown loss \"mine\"");
    model
        .compile(model.optimizer(), Loss.of("sparse_categorical_crossentropy"))
        .trainOnBatch(batch);
    assertThat(model.optimizer().iterations()).isEqualTo(2);
  }

  @Test
  void aLossWithoutAnOptimizerTrainsWithANewRmsprop() throws IOException {
    Model model = Model.load(k, edited("optimizer_adam", "'optimizer':", "'unread':"));
    model.trainOnBatch(Fixtures.batch(k, "optimizer_adam"));

    assertThat(model.optimizer().config().className()).isEqualTo("RMSprop");
    assertThat(model.optimizer().iterations()).isEqualTo(1);
  }

  @Test
  void whatKerasWouldRunInAnotherWayIsRefused() throws IOException {
    assertRefused(
        edited("old_functional_zip", "0, 0, \\{\\}", "0, 0, {'training': true}"), "training=True");
    assertRefused(
        edited("spatial_1d_last", "('strides': \\[2\\][^{}]*'dilation_rate': )\\[1\\]", "$1[2]"),
        "strides",
        "dilation_rate");
  }

  @Test
  void theOptimizersStateTakesNoMemoryUntilItIsNeededAndOutlivesItsFile() throws IOException {
    Path file = Files.copy(Fixtures.model("optimizer_adam"), folder.resolve("copy.keras"));
    Model model = Model.load(k, file);
    assertThat(k.memory().liveBytes()).isEqualTo(Float.BYTES * model.countParams());
    Files.write(file, new byte[0]);
    Batch batch = Fixtures.batch(k, "optimizer_adam");

    assertThat(Fixtures.losses(model, batch, 2).toList())
        .isEqualTo(
            Fixtures.losses(Model.load(k, Fixtures.model("optimizer_adam")), batch, 2).toList());
  }

  @Test
  void aFileIsRecognisedByItsContent() throws IOException {
    Map<String, byte[]> entries = entries(Fixtures.model("tagger"));
    Path unpacked = Files.createDirectory(folder.resolve("unpacked"));
    for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
      Files.write(unpacked.resolve(entry.getKey()), entry.getValue());
    }
    for (Path file :
        List.of(
            unpacked,
            zip("my model/", entries),
            Files.copy(Fixtures.model("tagger"), folder.resolve("zip.h5")))) {
      assertThat(Model.isKerasFile(file)).isTrue();
      assertThat(bits(Model.load(k, file)))
          .isEqualTo(bits(Model.load(k, Fixtures.model("tagger"))));
    }
    assertThat(
            Model.load(k, Files.copy(Fixtures.model("old_text"), folder.resolve("hdf5.keras")))
                .layers())
        .hasSize(5);
    assertThat(Model.isKerasFile(Fixtures.arrays("tagger"))).isFalse();
    assertRefused(Fixtures.arrays("tagger"), "TensorFile opens it");
    assertRefused(unpacked.resolve("model.weights.h5"), "loadWeights");
    assertRefused(unpacked.resolve("config.json"), "without the weights");
    assertRefused(folder.resolve("absent.keras"), "no such file");
    assertRefused(
        Files.writeString(
            folder.resolve("lfs.keras"), "version https://git-lfs.github.com/spec/v1\n"),
        "git lfs pull");
    for (String name : List.of("tagger", "old_text")) {
      assertThatThrownBy(() -> TensorFile.open(Fixtures.model(name)))
          .hasMessageContaining("Model.load");
    }
  }

  @Test
  void weightsGoInAndOutByThemselves() throws IOException {
    Model trained = Model.load(k, Fixtures.model("tagger"));
    Path file = folder.resolve("only.weights.h5");
    trained.saveWeights(file);
    IntFunction<Model> fresh =
        classes ->
            Model.sequential(
                    input(k, -1),
                    embedding(9, 4),
                    gru(3).with("return_sequences", true),
                    dense(classes))
                .compile("rmsprop", "mse");
    Model same = fresh.apply(9);
    Model other = fresh.apply(8);
    List<List<Byte>> before = bits(other);

    same.loadWeights(file);

    assertThat(bits(same)).isEqualTo(bits(trained));
    assertThat(same.optimizer().iterations()).isEqualTo(1);
    assertThatThrownBy(() -> other.loadWeights(file))
        .hasMessageContainingAll("dense/kernel", "dense/bias");
    assertThat(bits(other)).isEqualTo(before);
  }

  @Test
  void keras2sWeightsFitAModelWithOtherNames() throws IOException {
    Model model = Model.sequential(input(k, 4, 2), gru(3).with("reset_after", false).named("mine"));
    model.loadWeights(Fixtures.model("old_hard_sigmoid"));
    assertThat(bits(model)).isEqualTo(bits(Model.load(k, Fixtures.model("old_hard_sigmoid"))));
  }

  @Test
  void aSaveThatFailsLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("old.keras"), "old");
    Model model = Model.load(k, Fixtures.model("old_hard_sigmoid"));

    assertThatThrownBy(() -> model.save(file)).hasMessageContaining("hard_sigmoid");
    assertThatThrownBy(() -> model.save(folder.resolve("model.h5")))
        .hasMessageContaining("must end in .keras");

    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("old.keras");
  }

  @Test
  void aModelWithoutWeightsIsSaved() throws IOException {
    Map<String, Tensor> saved =
        Fixtures.saveAndGoOn(
            Model.sequential(input(k, 1), rescaling(3)),
            "java_weightless",
            new Batch(List.of(k.ones(1, 1)), List.of()));
    assertThat(saved.get("y0").toFloatArray()).containsExactly(3);
  }

  /**
   * A zip has checksums. In an HDF5 file a changed weight cannot be noticed, but nothing else may
   * be thrown.
   */
  @ParameterizedTest
  @ValueSource(strings = {"tagger", "old_hard_sigmoid"})
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damageIsRefusedOrHarmless(String name) throws IOException {
    byte[] whole = Files.readAllBytes(Fixtures.model(name));
    List<List<Byte>> weights = bits(Model.load(k, Fixtures.model(name)));
    Random random = new Random(0);
    Path file = folder.resolve("damaged");
    int refused = 0;
    for (int trial = 0; trial < Integer.getInteger("trials", 300); trial++) {
      byte[] bytes =
          Arrays.copyOf(
              whole, trial % 10 == 0 ? 1 + random.nextInt(whole.length - 1) : whole.length);
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
      Files.write(file, bytes);
      try (Model model = Model.load(k, file)) {
        assertThat(name.startsWith("old") || bits(model).equals(weights)).isTrue();
      } catch (ModelFileException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(30);
  }
}
