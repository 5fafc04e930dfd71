package io.isomer.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.isomer.conformance.internal.run.KnownFailures;
import io.isomer.conformance.internal.run.Status;
import io.isomer.spi.Engine;
import io.isomer.spi.OpCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.TestAbortedException;

class KnownFailuresTest {
  @TempDir Path folder;

  private Path file(String... lines) throws IOException {
    return Files.write(folder.resolve("known.txt"), List.of(lines));
  }

  @ParameterizedTest
  @CsvSource({
    "cast/*, FAILED, KNOWN_FAILURE, 0",
    "c?st/*8, CRASHED, KNOWN_FAILURE, 0",
    "cast/*, PASSED, UNEXPECTED_PASS, 0",
    "cast, FAILED, FAILED, 1",
    "add/*, UNSUPPORTED, FAILED, 1",
    "unsupported: *, UNSUPPORTED, KNOWN_FAILURE, 0",
    "unsupported: *, FAILED, FAILED, 1",
    "unsupported: *, PASSED, PASSED, 1",
    "kit/threads/*, PASSED, PASSED, 0"
  })
  void anEntryExcusesOnlyWhatItSays(
      String pattern, Status status, KnownFailures.Verdict.Kind kind, int stale)
      throws IOException {
    KnownFailures.Ledger ledger =
        KnownFailures.read(file("# a note", pattern + "  # why", "[other]", "* # all of it"))
            .forBackend("mine");

    assertThat(ledger.judge("cast/int8", status, "").kind()).isEqualTo(kind);
    assertThat(ledger.staleEntries()).hasSize(stale);
  }

  @Test
  void anEntryNeedsAReason() {
    assertThatThrownBy(() -> KnownFailures.read(file("", "cast/*")))
        .hasMessageContaining("known.txt:2: ")
        .hasMessageContaining("reason");
  }

  @Test
  void theKitSkipsWhatIsKnownAndFailsWhatIsNotOrIsStale() throws IOException {
    Path known =
        file("unsupported: erf/* # not written", "abs/* # mended since", "nothing/* # renamed");
    BackendConformance kit =
        new BackendConformance() {
          @Override
          protected Engine<?> createEngine() {
            return Engines.only(
                operation ->
                    Set.of(OpCode.ABS, OpCode.RESHAPE, OpCode.FILL).contains(operation.code()),
                Engines.reference());
          }

          @Override
          protected Path knownFailures() {
            return known;
          }
        };
    Map<String, List<Throwable>> thrown = new HashMap<>();
    try (Stream<DynamicNode> nodes = kit.conformance()) {
      nodes.forEach(
          node -> {
            Stream<? extends DynamicNode> tests =
                node instanceof DynamicContainer group ? group.getChildren() : Stream.of(node);
            thrown.put(
                node.getDisplayName(),
                tests
                    .map(test -> catchThrowable(((DynamicTest) test).getExecutable()::execute))
                    .filter(Objects::nonNull)
                    .toList());
          });
    }

    assertThat(thrown.get("reshape")).isEmpty();
    assertThat(thrown.get("erf")).isNotEmpty().hasOnlyElementsOfType(TestAbortedException.class);
    assertThat(thrown.get("sin").get(0))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("unsupported");
    assertThat(thrown.get("abs"))
        .anySatisfy(
            failure ->
                assertThat(failure)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("known.txt:2"));
    assertThat(thrown.get("every known failure matches a test").get(0))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("known.txt:3");
  }
}
