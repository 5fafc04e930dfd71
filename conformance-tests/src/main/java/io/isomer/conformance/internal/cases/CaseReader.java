package io.isomer.conformance.internal.cases;

import io.isomer.conformance.internal.data.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads case files. Every fault in one is a {@link CaseFileException}. */
public final class CaseReader {
  private static final String RESOURCES = "/io/isomer/conformance/cases/";
  private static final List<String> BUILT_IN =
      List.of(
          "core.jsonl.gz",
          "compute.jsonl.gz",
          "training.jsonl.gz",
          "breadth.jsonl.gz",
          "numerics.jsonl.gz",
          "regressions.jsonl");
  private static final Pattern CASE_FILE = Pattern.compile("(?i)[^.].*\\.(jsonl|ndjson)(\\.gz)?");

  private CaseReader() {}

  /** The cases of a file, or of every case file in and below a folder. Each must have an expect. */
  public static List<Case> read(Path path) {
    return read(path, true);
  }

  /** As {@link #read(Path)}, for cases that are yet to get their expect. */
  public static List<Case> readForRecording(Path path) {
    return read(path, false);
  }

  /** The project's own suite. */
  public static List<Case> builtIn() {
    List<Case> cases = new ArrayList<>();
    BiConsumer<String, String> collector = collector(cases, Path.of(""), true);
    for (String name : BUILT_IN) {
      try (InputStream bytes = CaseReader.class.getResourceAsStream(RESOURCES + name)) {
        if (bytes == null) {
          throw new CaseFileException(name, "missing from the built-in suite");
        }
        TextLines.read(name, bytes, collector);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return cases;
  }

  private static List<Case> read(Path path, boolean needsExpect) {
    List<Case> cases = new ArrayList<>();
    for (Path file : filesAt(path)) {
      TextLines.read(file, collector(cases, file.toAbsolutePath().resolveSibling(""), needsExpect));
    }
    if (cases.isEmpty()) {
      throw new CaseFileException(
          path.toString(),
          Files.isDirectory(path)
              ? "holds no .jsonl or .jsonl.gz file with a case"
              : "holds no case");
    }
    return cases;
  }

  /** The case files that a path stands for: itself, or those in and below it. */
  public static List<Path> filesAt(Path path) {
    return Files.isDirectory(path) ? filesIn(path) : List.of(path);
  }

  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(
              file ->
                  !Files.isDirectory(file)
                      && CASE_FILE.matcher(String.valueOf(file.getFileName())).matches())
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new CaseFileException(folder.toString(), "cannot be listed: " + e.getMessage());
    }
  }

  private static BiConsumer<String, String> collector(
      List<Case> cases, Path folder, boolean needsExpect) {
    Map<String, String> origins = new HashMap<>();
    return (origin, line) -> {
      if (line.startsWith("[")) {
        throw new IllegalArgumentException(
            "this is a JSON list; write one case a line, with no brackets round them");
      }
      Case next = CaseParser.parse(CaseJson.read(line), origin, folder, needsExpect);
      String earlier = origins.putIfAbsent(next.id(), origin);
      if (earlier != null) {
        throw new IllegalArgumentException(
            "id " + Text.quoted(next.id()) + " is already used at " + earlier);
      }
      cases.add(next);
    };
  }
}
