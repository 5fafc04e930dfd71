package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Files in version 1 of each format still open whole. Never write these fixtures anew. */
class StoredFilesTest extends CommandTestBase {
  private static final Path STORED = Path.of("src/test/resources/version-1");
  private static final Path FROM_PYTHON = Path.of("../tensor-files/src/test/resources/fixtures");

  @Test
  void recordingsPassOnBothBackends() throws IOException {
    Path recordings = STORED.resolve("recordings");
    int cases = 2 * Files.readAllLines(recordings.resolve("on-reference.jsonl")).size();
    assertThat(isomer("check", recordings).exits(0).out())
        .contains(
            "reference: " + cases + " passed, 0 failed",
            "tensorflow: " + cases + " passed, 0 failed");
  }

  @Test
  void aCaseFileIsRecordedWhole() throws IOException {
    Path calls = STORED.resolve("calls.jsonl");
    String recording = isomer("record", calls, "--backend", "reference").exits(0).out();
    assertThat(isomer("check", text("new.jsonl", recording)).exits(0).out())
        .contains("tensorflow: " + Files.readAllLines(calls).size() + " passed, 0 failed");
  }

  @Test
  void aKnownFailureListExcusesAnEngineWithoutStrings() throws IOException {
    Path jar = jar(TestBackends.Faulty.class);
    Path known = STORED.resolve("known-failures.txt");
    isomer("check", "--jar", jar, "--backend", "faulty", "--op", "reshape").exits(1);
    Run excused =
        isomer(
            "check",
            "--jar",
            jar,
            "--backend",
            "faulty",
            "--op",
            "reshape",
            "--known-failures",
            known);
    assertThat(excused.exits(0).out()).containsPattern("0 failed, \\d+ known failure");
  }

  @Test
  void tensorFilesHoldWhatPythonsDo() {
    isomer("diff", STORED.resolve("all.safetensors"), FROM_PYTHON.resolve("all.safetensors"))
        .exits(0);
    isomer("diff", STORED.resolve("all.npz"), FROM_PYTHON.resolve("stored.npz")).exits(0);
  }
}
