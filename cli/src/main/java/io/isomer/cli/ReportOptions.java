package io.isomer.cli;

import io.isomer.files.internal.PendingFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --junit}, {@code --json} and {@code --html} options. */
final class ReportOptions {
  @Option(names = "--junit", paramLabel = "FILE", description = "Write a JUnit XML report.")
  @Nullable Path junit;

  @Option(names = "--json", paramLabel = "FILE", description = "Write a JSON report.")
  @Nullable Path json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Write a report as one self-contained page.")
  @Nullable Path html;

  boolean any() {
    return junit != null || json != null || html != null;
  }

  /**
   * Makes the reports' folders, so that a bad path fails before the work and never costs an input.
   */
  void prepare(Collection<Path> inputs) throws IOException {
    List<Path> taken = new ArrayList<>(inputs);
    for (Path file : Stream.of(junit, json, html).filter(Objects::nonNull).toList()) {
      for (Path other : taken) {
        if (isSameFile(file, other)) {
          throw new IllegalArgumentException(
              file + ": a report cannot overwrite an input or another report");
        }
      }
      taken.add(file);
      Path folder = file.toAbsolutePath().getParent();
      if (folder == null || Files.isDirectory(file)) {
        throw new IllegalArgumentException(file + ": it is a folder; a report needs a file's name");
      }
      if (!(Files.isDirectory(folder) || folder.toFile().mkdirs())
          || !Files.isWritable(Files.exists(file) ? file : folder)) {
        throw new IllegalArgumentException(file + ": cannot write a report there");
      }
    }
  }

  /** Writes the reports that were asked for, and returns the exit status. */
  int finish(Report report, Terminal terminal) throws IOException {
    if (report.outcomes().findAny().isPresent()
        && Counts.of(report.outcomes().toList()).checkedNothing()) {
      terminal.note("nothing was checked");
    }
    write(junit, JunitReport::render, report);
    write(json, JsonReport::render, report);
    write(html, HtmlReport::render, report);
    return report.exitStatus();
  }

  static boolean isSameFile(Path a, Path b) throws IOException {
    if (Files.exists(a) && Files.exists(b)) {
      return Files.isSameFile(a, b);
    }
    return resolved(a).equals(resolved(b));
  }

  private static void write(@Nullable Path file, Function<Report, String> format, Report report)
      throws IOException {
    if (file != null) {
      try {
        replace(file, format.apply(report).getBytes(StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new IOException(file + ": cannot write the report: " + e.getMessage(), e);
      }
    }
  }

  /** Writes beside the file and then renames, so that a failure leaves the old report whole. */
  private static void replace(Path file, byte[] bytes) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      Files.write(file, bytes); // A device or a pipe.
      return;
    }
    try (PendingFile pending = PendingFile.create(file)) {
      try (OutputStream out = PendingFile.streamTo(pending.channel())) {
        out.write(bytes);
      }
      pending.commit();
    }
  }

  /** The path with the links followed in as much of it as exists. */
  private static Path resolved(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    return Files.exists(absolute) || parent == null
        ? absolute.toRealPath()
        : resolved(parent).resolve(absolute.getFileName()).normalize();
  }
}
