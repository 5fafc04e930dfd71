package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.Model;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DigitsTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void printsTheAccuracyThatKerasHas(String backend) {
    assertThat(run(backend)).isZero();
    List<String> lines = out.toString().lines().toList();
    assertThat(lines).hasSize(3);
    assertThat(lines.get(0)).startsWith("backend: " + backend);
    assertThat(lines.get(1)).isEqualTo("accuracy: 351 of 360 held-out digits (97.5%)");
    assertThat(Double.parseDouble(lines.get(2).replace("largest difference from Keras: ", "")))
        .isLessThan(1e-5);
  }

  @ParameterizedTest
  @CsvSource({
    "reference,0",
    "reference,1",
    "reference,360",
    "tensorflow,0",
    "tensorflow,1",
    "tensorflow,360",
    "plain,8"
  })
  void predictsAsKerasAtAnyBatchSizeAndLeavesOnlyItsResult(String backend, int batch) {
    try (Backend k = Backends.load(backend);
        Scope scope = k.scope()) {
      DigitsData.HeldOut digits = DigitsData.heldOut(k);
      Model model = DigitsData.model(k);
      Tensor images = k.slice(digits.images(), new long[4], new long[] {batch, 8, 8, 1});
      long live = k.memory().liveTensors();

      Tensor outputs = model.predict(List.of(images)).get(0);

      assertThat(k.memory().liveTensors()).isEqualTo(live + 1);
      assertThat(outputs.shape().asArray()).containsExactly(batch, 10);
      assertThat(outputs.toFloatArray())
          .containsExactly(
              Arrays.copyOf(digits.kerasOutputs().toFloatArray(), batch * 10), within(1e-5f));
    }
  }

  @Test
  void namesTheBackendsWhenOneIsMisspelt() {
    assertThat(run("referense\033")).isEqualTo(2);
    assertThat(err.toString()).contains("referense?", "reference", "tensorflow").hasLineCount(1);
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void explainsItsUsage() {
    assertThat(run("--help")).isZero();
    assertThat(run("reference", "weights", "more")).isEqualTo(2);
    assertThat(out.toString()).startsWith("usage:").isEqualTo(err.toString());
  }

  private int run(String... args) {
    return Digits.run(List.of(args), new PrintStream(out), new PrintStream(err));
  }
}
