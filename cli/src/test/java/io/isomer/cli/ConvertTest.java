package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.DType;
import io.isomer.conformance.internal.data.Glob;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFileWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertTest extends CommandTestBase {
  @Test
  void castsTheChosenTensorsInPlaceAndKeepsTheRest() throws IOException {
    Path path = folder.resolve("m.safetensors");
    try (TensorFileWriter writer = TensorFileWriter.create(path)) {
      // A tie that goes down, one that goes up, and a subnormal.
      writer.write(
          "fc.weight",
          k.view(k.array(new int[] {0x3f808000, 0x3f818000, 0x00010000}), DType.FLOAT32));
      writer.write("fc.bias", k.array(0.1f));
      writer.putMetadata("format", "pt");
      writer.commit();
    }
    Run run = isomer("convert", path, path, "--cast", "BFloat16", "--only", "*.weight").exits(0);
    assertThat(run.out() + run.err()).isEmpty();
    try (TensorFile file = TensorFile.open(path)) {
      assertThat(file.dtype("fc.weight")).isEqualTo(DType.BFLOAT16);
      assertThat(k.view(file.read(k, "fc.weight"), DType.UINT16).toIntArray())
          .containsExactly(0x3f80, 0x3f82, 0x0001);
      assertThat(file.read(k, "fc.bias").toFloatArray()).containsExactly(0.1f);
      assertThat(file.metadata()).isEqualTo(Map.of("format", "pt"));
    }
  }

  @Test
  void aFormatWithoutTiesGetsACopyOfATiedWeight() throws IOException {
    Path in = folder.resolve("m.safetensors");
    try (TensorFileWriter writer = TensorFileWriter.create(in)) {
      writer.write("embed.weight", k.array(3f));
      writer.putMetadata("head.weight", "embed.weight");
      writer.commit();
    }
    isomer("convert", in, folder.resolve("m.npz")).exits(0);
    assertThat(TensorFile.loadAll(k, folder.resolve("m.npz")).get("head.weight").toFloat())
        .isEqualTo(3);
    isomer("convert", in, folder.resolve("head.npy"), "--only", "head.*").exits(0);
  }

  @Test
  void stepsApplyInTheOrderGiven() throws IOException {
    Path in =
        tensors(
            "in.npz", Map.of("bits", k.array(new short[] {0x3f80, 0x4000}), "other", k.array(1)));
    Path out = folder.resolve("out.npy");
    isomer(
            "convert",
            in,
            out,
            "--only",
            "bits",
            "--view",
            "bfloat16",
            "--cast",
            "float32",
            "--reshape",
            "-1,1")
        .exits(0);
    assertThat(TensorFile.load(k, out).toArray(float[][].class))
        .isEqualTo(new float[][] {{1}, {2}});
    isomer(
            "convert",
            in,
            out,
            "--only",
            "bits",
            "--cast",
            "float32",
            "--view",
            "int32",
            "--reshape",
            "(2,)",
            "--backend",
            "tensorflow")
        .exits(0);
    assertThat(TensorFile.load(k, out).toIntArray())
        .containsExactly(Float.floatToIntBits(0x3f80), Float.floatToIntBits(0x4000));
  }

  @Test
  void aRefusalLeavesTheFileAsItWas() throws IOException {
    Path path = tensors("m.npz", Map.of("a", k.array(new int[4]), "b", k.array(new int[3])));
    byte[] before = Files.readAllBytes(path);
    isomer("convert", path, path, "--reshape", "2x2").isRefused("m.npz", "\"b\"", "reshape");
    isomer("convert", path, path, "--cast", "bfloat16")
        .isRefused("cannot hold bfloat16", ".safetensors");
    isomer("convert", path, path, "--cast", "flaot32").isRefused("did you mean \"float32\"");
    isomer("convert", path, path, "--only", "c*").isRefused("matches no tensor");
    isomer("convert", path, path, "--reshape", "two").isRefused("--reshape");
    isomer("convert", path, path, "--backend", "none").isRefused("unknown backend");
    isomer("convert", path, folder.resolve("m.npy")).isRefused("holds one tensor");
    isomer("convert", path, folder.resolve("m.txt")).isRefused("must end in");
    assertThat(path).hasBinaryContent(before);
    assertThat(folder.toFile().list()).containsExactly("m.npz");
  }

  @ParameterizedTest
  @CsvSource({
    "*.weight, a.b/c.weight, true",
    "*.weight, aweight, false",
    "*.weight, a.weights, false",
    "fc?.*, fc1.bias, true",
    "h[0-2], h2, true",
    "h[!0-2], h2, false",
    "h[0], h[0], true",
    "a+(, a+(, true"
  })
  void globs(String glob, String name, boolean matches) {
    assertThat(Glob.withSets(glob).test(name)).isEqualTo(matches);
  }

  @Test
  void showSummarisesEachTensor() throws IOException {
    Path path =
        tensors(
            "s.npz",
            Map.of(
                "floats",
                k.array(new float[] {1, Float.NaN, -2, 7, Float.POSITIVE_INFINITY}),
                "longs",
                k.array(new long[] {Long.MAX_VALUE - 1, Long.MAX_VALUE, Long.MAX_VALUE - 2}),
                "empty",
                k.array(new int[0]),
                "text\u001b",
                k.array("a\n")));
    assertThat(isomer("show", path).exits(0).out().replaceAll(" {2,}", "|"))
        .contains(
            "floats|float32|[5]|-2.0|7.0|2.00000|1 NaN, 1 inf|1.0, NaN, -2.0, 7.0, ...",
            "longs|int64|[3]|9223372036854775805|9223372036854775807|",
            "empty|int32|[0]|-|-|-|-",
            "text\\u001b|string|[]",
            "4 tensors, 9 elements");
  }
}
