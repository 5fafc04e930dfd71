package io.isomer.keras;

import static io.isomer.keras.Layers.input;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.GridOrder;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tensorflow.ndarray.Shape;

/** What is random has the distribution that its definition gives. */
class RandomLayersTest extends OnReference {
  private Tensor inTraining(String className, Map<String, ?> options, Tensor x) {
    long[] dims = x.shape().asArray();
    try (Model model =
        Model.sequential(
            input(k, Arrays.copyOfRange(dims, 1, dims.length)), Layers.of(className, options))) {
      return model.initialize(0).callInTraining(List.of(x), k.random().key(3)).outputs().get(0);
    }
  }

  private void assertMoments(Tensor x, double mean, double deviation) {
    assertThat(k.mean(x).toDouble()).isCloseTo(mean, within(0.04 * deviation + 1e-6));
    assertThat(k.std(x).toDouble()).isCloseTo(deviation, within(0.04 * deviation + 1e-6));
  }

  @Test
  void noiseKeepsTheMean() {
    Tensor ones = k.ones(200, 10, 10);
    assertMoments(inTraining("Dropout", Map.of("rate", 0.2), ones), 1, 0.5);
    assertMoments(inTraining("GaussianDropout", Map.of("rate", 0.2), ones), 1, 0.5);
    assertMoments(inTraining("GaussianNoise", Map.of("stddev", 3), ones), 1, 3);
    assertMoments(inTraining("AlphaDropout", Map.of("rate", 0.3), noise(200, 100)), 0, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "SpatialDropout1D, channels_last, 1",
    "SpatialDropout1D, channels_first, 2",
    "Dropout, , 1"
  })
  void aSharedMaskHoldsAlongItsAxis(String className, String format, int axis) {
    Map<String, ?> options =
        format == null
            ? Map.of("rate", 0.2, "noise_shape", Shape.of(-1, 1, -1))
            : Map.of("rate", 0.2, "data_format", format);
    Tensor y = inTraining(className, options, k.ones(2000, 5, 5));

    assertMoments(y, 1, 0.5);
    assertThat(k.max(k.ptp(y, axis)).toDouble()).isZero();
  }

  @Test
  void aRecurrentLayersDropoutHoldsForAllSteps() {
    Map<String, ?> copying =
        Map.of(
            "units",
            1,
            "activation",
            "linear",
            "kernel_initializer",
            "ones",
            "recurrent_initializer",
            "zeros",
            "dropout",
            0.2,
            "return_sequences",
            true);
    Tensor y = inTraining("SimpleRNN", copying, k.ones(9000, 3, 1));

    assertMoments(y, 1, 0.5);
    assertThat(k.max(k.ptp(y, 1)).toDouble()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"LSTM, true", "GRU, true", "GRU, false"})
  void recurrentDropoutThatDropsNothingChangesNothing(String className, boolean resetAfter) {
    Map<String, Object> options =
        new HashMap<>(
            className.equals("GRU")
                ? Map.of("units", 3, "reset_after", resetAfter)
                : Map.of("units", 3));
    Tensor plain = inTraining(className, options, noise(4, 5, 2));
    options.putAll(Map.of("dropout", 1e-9, "recurrent_dropout", 1e-9));
    Fixtures.assertClose(
        "outputs", List.of(inTraining(className, options, noise(4, 5, 2))), List.of(plain), 1e-5);
    options.putAll(Map.of("dropout", 0, "recurrent_dropout", 0.5));
    assertThat(k.max(k.abs(inTraining(className, options, noise(4, 5, 2)).minus(plain))).toDouble())
        .isGreaterThan(0.01);
  }

  @Test
  void attentionDropsItsWeights() {
    KerasTensor x = input(k, 1, 1);
    Model model =
        Model.of(
            x,
            Layers.multiHeadAttention(1, 1)
                .with("dropout", 0.2)
                .with("kernel_initializer", "ones")
                .apply(x, x));
    assertMoments(
        model.callInTraining(List.of(k.ones(9000, 1, 1)), k.random().key(0)).outputs().get(0),
        1,
        0.5);
  }

  /** Each pixel holds its row and its column, so a result shows where its pixels came from. */
  private Tensor sources(String className, Map<String, ?> options) {
    Tensor grid =
        k.stack(k.meshgrid(List.of(k.arange(-4f, 5f), k.arange(-8f, 9f)), GridOrder.IJ), -1);
    return inTraining(className, options, k.broadcastTo(grid, 4000, 9, 17, 2));
  }

  @Test
  void imagesAreFlippedTurnedZoomedAndMoved() {
    Tensor flipped = sources("RandomFlip", Map.of("mode", "horizontal")).get(":, 5, 9");
    assertMoments(flipped.get(":, 0"), 1, 0);
    assertMoments(flipped.get(":, 1"), 0, 1);
    double uniform = 1 / Math.sqrt(3);
    Tensor turned = sources("RandomRotation", Map.of("factor", List.of(0, 0.2))).get(":, 4, 10");
    assertMoments(
        k.arctan2(turned.get(":, 0"), turned.get(":, 1")), 0.2 * Math.PI, 0.2 * Math.PI * uniform);
    Tensor zoomed =
        sources("RandomZoom", Map.of("height_factor", 0.5, "width_factor", List.of(0, 0.4)))
            .get(":, 5, 9");
    assertMoments(zoomed.get(":, 0"), 1, 0.5 * uniform);
    assertMoments(zoomed.get(":, 1"), 1.2, 0.2 * uniform);
    Tensor moved =
        sources("RandomTranslation", Map.of("height_factor", List.of(0, 0.2), "width_factor", 0.1))
            .get(":, 4, 8");
    assertMoments(moved.get(":, 0"), -0.9, 0.9 * uniform);
    assertMoments(moved.get(":, 1"), 0, 1.7 * uniform);
  }

  @Test
  void otherAugmentationsThrowInTraining() {
    assertThatThrownBy(
            () -> inTraining("RandomContrast", Map.of("factor", 0.2), k.ones(1, 2, 2, 3)))
        .hasMessageContainingAll("RandomContrast", "only in inference");
  }

  @ParameterizedTest
  @CsvSource({
    "glorot_uniform, 0.0577",
    "glorot_normal, 0.0577",
    "he_normal, 0.1",
    "he_uniform, 0.1",
    "lecun_normal, 0.0707",
    "lecun_uniform, 0.0707",
    "uniform, 0.0289",
    "random_normal, 0.05",
    "truncated_normal, 0.044",
    "orthogonal, 0.0707"
  })
  void initializersHaveTheirDeviations(String name, double deviation) {
    assertMoments(
        Initializer.of(name).draw(k, k.random().key(0), Shape.of(2, 2, 50, 100)), 0, deviation);
  }

  @Test
  void recurrentAndAttentionLayersStartAsInKeras() {
    KerasTensor x = input(k, -1, 200);
    Map<String, Tensor> weights =
        Model.of(x, Layers.multiHeadAttention(4, 25).apply(x, x).then(Layers.lstm(2)))
            .initialize(0)
            .getWeights();
    Tensor recurrent = weights.get("lstm/lstm_cell/recurrent_kernel");

    assertMoments(weights.get("multi_head_attention/query/kernel"), 0, Math.sqrt(2.0 / 300));
    assertThat(weights.get("lstm/lstm_cell/bias").toFloatArray())
        .containsExactly(0, 0, 1, 1, 0, 0, 0, 0);
    Fixtures.assertClose(
        "gram", List.of(recurrent.matmul(k.transpose(recurrent))), List.of(k.eye(2)), 1e-6);
  }
}
