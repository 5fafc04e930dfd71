package io.isomer.onnx.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.examples.Commands;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class RankTest {
  private static List<String> rank(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThat(
            Commands.run(new Rank(new PrintStream(out, true, StandardCharsets.UTF_8)), arguments))
        .isZero();
    return out.toString(StandardCharsets.UTF_8).lines().toList();
  }

  @Test
  void ranksByMeaningAndNotByWords() {
    for (List<String> lines : List.of(rank(), rank("--int8"))) {
      assertThat(lines.stream().skip(1).map(line -> line.substring(8, 15)))
          .containsExactly("Profile", "Caching", "She ran", "The sou");
    }
  }

  /** The numbers are ONNX Runtime's, for the tokens 101, 7592, 1010, 2088, 999 and 102. */
  @Test
  void embedsAsOnnxRuntimeDoes() throws IOException {
    try (Backend k = Backends.load("reference");
        Embedder embedder = new Embedder(k, false)) {
      assertThat(embedder.embed("Hello, World!").get(":4").toFloatArray())
          .containsExactly(
              new float[] {-0.0381771f, 0.0329111f, -0.0054594f, 0.0143699f}, within(2e-6f));
    }
  }

  @Test
  void hasNoNativeBackend() {
    assertThat(System.getProperty("java.class.path"))
        .doesNotContain("tensorflow-core", "onnxruntime");
  }
}
