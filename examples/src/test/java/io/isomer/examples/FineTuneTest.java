package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Tensor;
import io.isomer.keras.Model;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FineTuneTest {
  @Test
  void savesAModelThatReadsInvertedDigits(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("tuned.keras");
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    assertThat(
            Commands.run(new FineTune(new PrintStream(out)), "reference", "--out", file.toString()))
        .isZero();

    assertThat(out.toString())
        .contains("attention (MultiHeadAttention)", "Epoch 10/10", "val_accuracy");
    try (Backend k = Backends.load("reference");
        Model before = DigitsData.model(k);
        Model after = Model.load(k, file)) {
      DigitsData.HeldOut digits = DigitsData.heldOut(k);
      Tensor inverted = k.subtract(1, digits.images());
      assertThat(DigitClassifier.countRight(before, inverted, digits.labels())).isLessThan(180);
      assertThat(DigitClassifier.countRight(after, inverted, digits.labels())).isGreaterThan(324);
    }
  }
}
