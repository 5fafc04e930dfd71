package io.isomer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What users built and stored with a release, as that release made it, still works. */
class ReleasedFilesTest extends CommandTestBase {
  private static final Path FIXTURES = Path.of("../tensor-files/src/test/resources/fixtures");

  static List<Path> releases() throws IOException {
    try (Stream<Path> all = Files.list(Path.of("../released"))) {
      return all.filter(Files::isDirectory).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsRecordingsPassOnBothBackends(Path release) throws IOException {
    int cases = 2 * Files.readAllLines(release.resolve("recorded-on-reference.jsonl")).size();
    assertThat(
            isomer("check", release, "--backend", "reference", "--backend", "tensorflow")
                .exits(0)
                .out())
        .contains(
            "reference: " + cases + " passed, 0 failed",
            "tensorflow: " + cases + " passed, 0 failed");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsEnginePassesTodaysSuiteWithItsOwnKnownFailures(Path release) {
    Run run =
        isomer(
            "check",
            "--jar",
            release.resolve("plain-engine.jar"),
            "--backend",
            "plain",
            "--known-failures",
            release.resolve("plain-known-failures.txt"));
    assertThat(run.exits(0).out())
        .containsPattern("plain: [\\d,]{5,} passed, 0 failed, \\d+ known failures");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsTensorFilesOpenWhole(Path release) {
    isomer("diff", release.resolve("all.safetensors"), FIXTURES.resolve("all.safetensors"))
        .exits(0);
    isomer("diff", release.resolve("all.npz"), FIXTURES.resolve("stored.npz")).exits(0);
  }
}
