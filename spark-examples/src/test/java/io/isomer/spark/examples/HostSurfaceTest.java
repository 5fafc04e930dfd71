package io.isomer.spark.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Keeps released/surface-hosts.txt equal to all that callers can name in the modules for DJL and
 * Spark.
 */
class HostSurfaceTest {
  private static final Path LISTING = Path.of("../released/surface-hosts.txt");

  @Test
  void theListingIsCurrent() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String folder :
        List.of(
            "djl-engine/target/classes/io/isomer/djl", "spark/target/classes/io/isomer/spark")) {
      try (Stream<Path> files = Files.list(Path.of("..", folder))) {
        files
            .map(Path::toString)
            .filter(file -> file.endsWith(".class"))
            .sorted()
            .map(HostSurfaceTest::describe)
            .filter(type -> type.get(0).startsWith("public "))
            .forEach(lines::addAll);
      }
    }
    if (System.getProperty("isomer.updateDocs") != null) {
      Files.write(LISTING, lines);
    }
    assertThat(lines)
        .as("run with -Disomer.updateDocs, and read the diff")
        .containsExactlyElementsOf(Files.readAllLines(LISTING));
  }

  private static List<String> describe(String classFile) {
    StringWriter text = new StringWriter();
    // Given no class path, javap opens each of Spark's jars at every call.
    ToolProvider.findFirst("javap")
        .orElseThrow()
        .run(
            new PrintWriter(text),
            new PrintWriter(text),
            "-cp",
            "target/classes",
            "-protected",
            classFile);
    return text.toString().lines().filter(line -> !line.startsWith("Compiled from")).toList();
  }
}
