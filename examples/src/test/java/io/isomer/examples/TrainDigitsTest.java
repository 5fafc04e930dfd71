package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainDigitsTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"tensorflow,reference", "reference,tensorflow"})
  @Tag("long")
  void savesWeightsThatTheOtherBackendClassifiesWith(String trains, String classifies) {
    String file = folder.resolve("mine.safetensors").toString();
    assertThat(run(trains, "--out", file)).isZero();
    assertThat(out.toString()).contains("epoch 1/20: loss ", "epoch 20/20: loss ", "saved " + file);

    ByteArrayOutputStream report = new ByteArrayOutputStream();
    assertThat(Digits.run(List.of(classifies, file), new PrintStream(report), System.err)).isZero();
    int right = Integer.parseInt(report.toString().split("accuracy: | of ")[1]);
    assertThat(right / 360.0).isGreaterThanOrEqualTo(0.96);
  }

  @Test
  void theFirstLossesAgreeBetweenBackends() {
    assertThat(firstLosses("tensorflow")).containsExactly(firstLosses("reference"), within(1e-4));
  }

  private static double[] firstLosses(String backend) {
    try (Backend k = Backends.load(backend)) {
      return Arrays.copyOf(new DigitsTrainer(k, 0).epoch(0, 1e-2), 20);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--epochs=0", "--seed=soon", "referense", "--out=weights.txt"})
  void namesABadArgumentInOneLine(String argument) {
    assertThat(run(argument)).isEqualTo(2);
    assertThat(err.toString()).hasLineCount(1).contains(argument.replaceAll(".*=", ""));
  }

  private int run(String... args) {
    return TrainDigits.run(new PrintWriter(out), new PrintWriter(err), args);
  }
}
