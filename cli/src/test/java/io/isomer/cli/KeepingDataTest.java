package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.isomer.DType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No command costs its user a file. */
class KeepingDataTest extends CommandTestBase {
  private static final String CASE =
      "{\"id\":\"a\",\"op\":\"negative\",\"args\":{\"x\":{\"file\":\"x.index.json\"}},\"expect\":{\"file\":\"y.npy\"}}";

  @BeforeEach
  void writeInputs() throws IOException {
    tensors("shard.safetensors", Map.of("x", k.array(1)));
    text("x.index.json", "{\"weight_map\": {\"x\": \"shard.safetensors\"}}");
    tensors("y.npy", Map.of("y", k.array(-1)));
    text("cases.jsonl", CASE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cases.jsonl", "x.index.json", "shard.safetensors", "y.npy"})
  void aReportNeverReplacesAnInput(String name) throws IOException {
    byte[] before = Files.readAllBytes(folder.resolve(name));
    isomer("check", folder, "--backend", "reference", "--json", folder.resolve(name))
        .isRefused("cannot overwrite an input");
    assertThat(folder.resolve(name)).hasBinaryContent(before);
    isomer("check", folder, "--backend", "reference", "--json", folder.resolve("report.json"))
        .exits(0);
  }

  @Test
  void aShardIsNeitherConvertedOverNorReportedOver() {
    Path index = folder.resolve("x.index.json");
    Path shard = folder.resolve("shard.safetensors");
    isomer("convert", index, shard).isRefused("is a shard of");
    isomer("diff", index, index, "--html", shard).isRefused("cannot overwrite an input");
    isomer("convert", index, folder.resolve("whole.npz")).exits(0);
    isomer("diff", index, folder.resolve("whole.npz")).exits(0);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aReportThatCannotBeWrittenLeavesTheOldOne() throws Exception {
    Path report = text("report.html", "old");
    // The limit on a file's size stands in for a full disk.
    Process process =
        new ProcessBuilder(
                "sh",
                "-c",
                "ulimit -f 1; exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "check",
                folder.toString(),
                "--backend",
                "reference",
                "--html",
                report.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(process.getInputStream())
        .asString(StandardCharsets.UTF_8)
        .contains("cannot write the report");
    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(report).hasContent("old");
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  @Test
  void aRecordingThatCouldNotBeReadIsNotWritten() throws IOException {
    Run run =
        isomer(
            "record",
            text("large.txt", "{\"id\":\"a\",\"op\":\"zeros\",\"args\":{\"shape\":[33554432]}}"),
            "--backend",
            "reference");
    run.isRefused("large.txt:1", "256 MiB");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void anUnknownDtypeHidesNoOtherTensor() throws IOException {
    Path path =
        tensors("odd.safetensors", Map.of("odd", k.array(1, DType.UINT8), "plain", k.array(7)));
    Files.writeString(
        path,
        Files.readString(path, StandardCharsets.ISO_8859_1).replace("U8", "F4"),
        StandardCharsets.ISO_8859_1);
    Run show = isomer("show", path).exits(0);
    assertThat(show.out()).containsPattern("odd +unknown").containsPattern("plain +int32");
    assertThat(show.err()).contains("no dtype for \"F4\"");
    assertThat(isomer("diff", path, path).exits(1).out())
        .contains("plain: int32[], 0 of 1 differ", "odd: not compared");
    isomer("convert", path, path).isRefused("F4");
  }
}
