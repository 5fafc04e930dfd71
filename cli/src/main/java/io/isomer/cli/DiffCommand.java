package io.isomer.cli;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.files.TensorFile;
import io.isomer.files.TensorFormat;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Compares two tensor files, tensor by tensor.",
    footer =
        """

      With no tolerance the bits must be equal, but any NaN matches any NaN.
      With one, an element matches where abs(a - b) <= atol + rtol * abs(b).
      Names, dtypes and shapes must always match.

      Examples:
        isomer diff java.safetensors python.safetensors
        isomer diff gpu.npz cpu.npz --rtol 1e-5 --atol 1e-8 --html diff.html""")
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
final class DiffCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "A",
      description = "A .npy, .npz or .safetensors file, or an index of shards.")
  Path pathA;

  @Parameters(index = "1", paramLabel = "B", description = "The file with the expected values.")
  Path pathB;

  @Option(
      names = "--rtol",
      paramLabel = "R",
      description = "The error allowed, relative to B's value.")
  @Nullable Double rtol;

  @Option(names = "--atol", paramLabel = "A", description = "The absolute error allowed.")
  @Nullable Double atol;

  @Mixin final ReportOptions reports = new ReportOptions();

  @Override
  int run(Terminal terminal) throws IOException {
    ErrorStatistics.Tolerance tolerance =
        rtol == null && atol == null
            ? null
            : new ErrorStatistics.Tolerance(bound("--rtol", rtol), bound("--atol", atol));
    List<Finding> outcomes;
    try (TensorFile a = TensorFile.open(pathA);
        TensorFile b = TensorFile.open(pathB)) {
      reports.prepare(Stream.concat(a.paths().stream(), b.paths().stream()).toList());
      outcomes = compareFiles(a, b, tolerance, terminal);
      if (a.format() == b.format() && !a.metadata().equals(b.metadata())) {
        terminal.note("the metadata differs, which does not count; isomer show prints it");
      }
    }
    for (Finding outcome : outcomes) {
      terminal
          .out()
          .println(
              Text.printable(outcome.id())
                  + ": "
                  + Terminal.printableLines(outcome.message()).replace("\n", "\n  "));
    }
    Counts counts = Counts.of(outcomes);
    terminal.out().println(Terminal.count(counts.total(), "tensor") + ": " + counts.describe());
    String rule =
        tolerance == null
            ? "the same bits, any NaN matching any NaN"
            : "rtol " + tolerance.rtol() + ", atol " + tolerance.atol();
    return reports.finish(
        new Report(
            "diff",
            pathA + " against " + pathB,
            List.of(new Report.Section("diff", rule, Report.State.RAN, outcomes))),
        terminal);
  }

  static double bound(String option, @Nullable Double value) {
    if (value != null && !(value >= 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(option + " must be finite and at least 0, not " + value);
    }
    return value == null ? 0 : value;
  }

  private List<Finding> compareFiles(
      TensorFile a, TensorFile b, ErrorStatistics.@Nullable Tolerance tolerance, Terminal terminal)
      throws IOException {
    Map<String, String> unreadable = new LinkedHashMap<>();
    Map<String, FileTensor> left = FileTensor.allOf(a, unreadable);
    Map<String, FileTensor> right = FileTensor.allOf(b, unreadable);
    left.keySet().removeAll(unreadable.keySet());
    right.keySet().removeAll(unreadable.keySet());
    if (a.names().isEmpty() && b.names().isEmpty()) {
      throw new IllegalArgumentException(
          pathA + " and " + pathB + " hold no tensors, so nothing was compared");
    }
    // A .npy file keeps no name, so it pairs with any lone tensor.
    if (unreadable.isEmpty()
        && left.size() == 1
        && right.size() == 1
        && (a.format() == TensorFormat.NPY || b.format() == TensorFormat.NPY)) {
      right = Map.of(a.names().get(0), right.values().iterator().next());
    }
    List<Finding> outcomes = new ArrayList<>();
    try (Progress progress = Progress.start(terminal, "diff", FileTensor.elements(left.values()))) {
      for (FileTensor tensor : left.values()) {
        FileTensor other = right.get(tensor.name());
        long start = System.nanoTime();
        outcomes.add(
            other == null
                ? missing(tensor, pathB)
                : compare(tensor, other, tolerance, progress).took(System.nanoTime() - start));
      }
    }
    right.forEach(
        (name, tensor) -> {
          if (!left.containsKey(name)) {
            outcomes.add(missing(tensor, pathA));
          }
        });
    unreadable.forEach(
        (name, why) ->
            outcomes.add(
                new Finding(
                    name,
                    name,
                    "-",
                    Finding.Status.UNSUPPORTED,
                    "not compared: " + why,
                    Map.of())));
    return outcomes;
  }

  private static Finding missing(FileTensor tensor, Path file) {
    return outcome(
        tensor,
        false,
        tensor.type() + ", missing from " + file,
        Map.of("missing_from", file.toString()));
  }

  private static Finding compare(
      FileTensor a, FileTensor b, ErrorStatistics.@Nullable Tolerance tolerance, Progress progress)
      throws IOException {
    TensorType type = a.type();
    if (!type.hasShapeOf(b.type())
        || (type.dtype() == DType.STRING) != (b.type().dtype() == DType.STRING)) {
      progress.advance(type.size());
      return outcome(
          a,
          false,
          (type.hasShapeOf(b.type()) ? "dtypes" : "shapes")
              + " differ, "
              + type
              + " vs "
              + b.type(),
          Map.of());
    }
    ErrorStatistics difference = new ErrorStatistics(type.dims(), tolerance);
    try (FileTensor.Chunks left = a.chunks();
        FileTensor.Chunks right = b.chunks()) {
      while (left.hasNext()) {
        HostTensor chunk = left.next();
        difference.add(chunk, right.next());
        progress.advance(chunk.size());
      }
    }
    boolean sameType = type.equals(b.type());
    List<String> lines = new ArrayList<>();
    lines.add(
        (sameType ? type : "dtypes differ, " + type + " vs " + b.type())
            + String.format(
                Locale.ROOT, ", %,d of %,d differ", difference.differing(), type.size()));
    lines.addAll(difference.lines());
    return outcome(
        a, sameType && difference.differing() == 0, String.join("\n", lines), difference.facts());
  }

  private static Finding outcome(
      FileTensor tensor, boolean passed, String message, Map<String, Object> facts) {
    return new Finding(
        tensor.name(),
        tensor.name(),
        tensor.type().dtype().toString(),
        passed ? Finding.Status.PASSED : Finding.Status.FAILED,
        message,
        facts);
  }
}
