package io.isomer.keras;

import static io.isomer.keras.Fixtures.assertClose;
import static io.isomer.keras.Fixtures.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each file predicts, evaluates, trains and is saved as in Keras. */
class AgreementTest {
  private static final String QUICK = "core|tagger|spatial_2d_last|old_convolutional";

  static List<String> all() {
    return Fixtures.names();
  }

  static Stream<String> some() {
    return all().stream().filter(name -> name.matches(QUICK));
  }

  static Stream<String> others() {
    return all().stream().filter(name -> !name.matches(QUICK));
  }

  @ParameterizedTest
  @MethodSource("all")
  void onTheReference(String name) throws IOException {
    check("reference", name);
  }

  @ParameterizedTest
  @MethodSource("some")
  void onTensorFlow(String name) throws IOException {
    check("tensorflow", name);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("others")
  void theRestOnTensorFlow(String name) throws IOException {
    check("tensorflow", name);
  }

  private static void check(String backend, String name) throws IOException {
    // Sixteen-bit floats round at other places in Keras's XLA.
    double share = name.startsWith("mixed") ? 3e-2 : 2e-4;
    try (Backend k = Backends.load(backend);
        Model model = Model.load(k, Fixtures.model(name))) {
      Map<String, Tensor> keras = TensorFile.loadAll(k, Fixtures.arrays(name));
      Batch batch = Fixtures.batch(k, name);
      assertClose("outputs", model.predict(batch.inputs()), numbered(keras, "y"), share);
      if (!batch.targets().isEmpty()) {
        Batch weighted =
            keras.containsKey("sample_weights")
                ? batch.withSampleWeights(keras.get("sample_weights"))
                : batch;
        Map<String, Double> logs = model.evaluate(weighted.split(10));
        assertThat(logs.keySet())
            .containsExactlyInAnyOrderElementsOf(
                keras.keySet().stream()
                    .filter(key -> key.startsWith("log "))
                    .map(key -> key.substring(4))
                    .toList());
        assertAll(
            logs.entrySet().stream()
                .map(
                    log ->
                        () ->
                            assertThat(log.getValue())
                                .as(log.getKey())
                                .isCloseTo(
                                    keras.get("log " + log.getKey()).toDouble(),
                                    within(share * Math.abs(log.getValue())))));
        assertClose(
            "losses",
            List.of(Fixtures.losses(model, batch, 3)),
            List.of(keras.get("losses")),
            share);
        assertClose(
            "tuned outputs", model.predict(batch.inputs()), numbered(keras, "tuned"), share);
      }
      if (name.matches("old_(hard_sigmoid|.*_masks)")) {
        assertThatThrownBy(() -> model.save(Path.of("target", "unsaved.keras")))
            .hasMessageContaining(name.endsWith("masks") ? "masks as Keras 2" : "hard_sigmoid");
        return;
      }
      Map<String, Tensor> saved =
          Fixtures.saveAndGoOn(
              model, name + (backend.equals("reference") ? "" : "-" + backend), batch);
      if (batch.targets().isEmpty()) {
        assertClose("saved outputs", numbered(saved, "y"), numbered(keras, "y"), share);
      } else {
        assertClose(
            "later losses",
            List.of(saved.get("losses")),
            List.of(keras.get("later_losses")),
            share);
      }
    }
  }

  @Test
  void theFilesHaveEveryClassOfLayer() throws IOException {
    Set<String> missing = new TreeSet<>(Layers.classNames());
    try (Backend k = Backends.load("reference")) {
      for (String name : all()) {
        try (Model model = Model.load(k, Fixtures.model(name))) {
          model.paths().keySet().forEach(layer -> missing.remove(layer.className()));
        }
      }
    }
    assertThat(missing).isEmpty();
  }
}
