package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CommandTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"check", "record", "backends", "fuzz", "diff", "convert", "show"})
  void everyCommandHasHelpWithExamples(String command) {
    assertThat(isomer("--help").exits(0).out()).contains("  " + command + " ");
    assertThat(isomer(command, "--help").exits(0).out())
        .contains("Usage: isomer " + command, "Example", "\n  isomer " + command);
  }

  @Test
  void aMistakeIsOneLine() {
    isomer("chekc").isRefused("did you mean \"check\"");
    isomer("check", "--bakend", "x").isRefused("did you mean \"--backend\"");
    isomer("diff", "a").isRefused("Missing", "B");
    isomer("fuzz", "--seed", "x").isRefused("--seed");
    assertThat(isomer().exits(2).err()).contains("Usage: isomer");
  }

  @Test
  void outputThatCannotBeWrittenIsNoSuccess() {
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    assertThat(
            IsomerCommand.run(
                new Terminal(closed, new PrintWriter(new StringWriter()), false), "--version"))
        .isEqualTo(2);
  }

  @Test
  void theProgressBarErasesItself() {
    StringWriter err = new StringWriter();
    try (Progress progress =
        Progress.start(
            new Terminal(new PrintWriter(new StringWriter()), new PrintWriter(err), false),
            "work",
            4)) {
      progress.advance(2);
      progress.draw();
    }
    assertThat(err.toString())
        .startsWith("\rwork [" + "#".repeat(15) + "-".repeat(15) + "]  50%")
        .endsWith("\r\u001b[K");
  }

  @Test
  void mainWritesUtf8InAnyLocaleAndExitsWithTheStatus() throws Exception {
    Path a = tensors("a.npz", Map.of("日本", k.array(1)));
    Path b = tensors("b.npz", Map.of("日本", k.array(2)));
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "diff",
            a.toString(),
            b.toString());
    java.environment().put("LC_ALL", "C");
    Process process = java.start();
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .startsWith("日本: int32[], 1 of 1 differ");
    assertThat(process.waitFor()).isEqualTo(1);
  }
}
