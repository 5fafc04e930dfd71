package io.isomer.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.keras.Batch;
import io.isomer.keras.Model;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.DoubleStream;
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
      DigitsData.Training data = DigitsData.training(k);
      Model model = TrainDigits.compiled(k, 0, 20);
      Iterator<Batch> batches = Batch.of(data.images(), data.labels()).split(32).iterator();
      return DoubleStream.generate(() -> model.trainOnBatch(batches.next())).limit(20).toArray();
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
