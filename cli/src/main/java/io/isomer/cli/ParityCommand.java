package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Text;
import io.isomer.files.TensorFile;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "parity",
    description = "Compares a model's layers on two backends, or with outputs saved from Python.",
    footer =
        """

      A tensor matches if no element is further from the expected one than
      atol + rtol * the largest expected magnitude in that tensor.
      The expected file has layers' outputs under the layers' names, the model's
      outputs under theirs or as y0, y1 and so on, or just the one output.

      Examples:
        isomer parity model.onnx --backend reference --backend tensorflow@gpu:0
        isomer parity model.keras --input x.npy --expected python.npz --junit parity.xml""")
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
final class ParityCommand extends Subcommand {
  private static final String OUTPUT = "compiled output ";

  @Parameters(
      paramLabel = "MODEL",
      description =
          "An .onnx or .keras file, a model in Keras 2's .h5, or one of ONNX's test folders.")
  Path path;

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description =
          "The inputs, as for run. By default they are random, or those in the expected file.")
  @Nullable Path input;

  @Option(
      names = "--expected",
      paramLabel = "FILE",
      description =
          "Outputs saved from Python. Without it, the first backend gives the expected ones.")
  @Nullable Path expectedPath;

  @Option(
      names = "--backend",
      paramLabel = "NAME[@DEVICE]",
      description = "Repeat it for each. By default the reference and TensorFlow.")
  List<String> backends = new ArrayList<>();

  @Option(
      names = "--rtol",
      paramLabel = "R",
      description = "By default 1e-4, or 3e-2 from the first layer with 16-bit floats on.")
  @Nullable Double rtol;

  @Option(
      names = "--atol",
      paramLabel = "A",
      description = "The absolute error allowed (default: 0).")
  @Nullable Double atol;

  @Mixin final BackendFinder finder = new BackendFinder();
  @Mixin final ReportOptions reports = new ReportOptions();

  /**
   * A model's values, in the order in which they are computed, and the names that a file may have
   * for its inputs.
   */
  private record Values(
      Map<String, HostTensor> tensors,
      List<String> inputs,
      List<String> outputs,
      String description) {}

  @Override
  int run(Terminal terminal) throws IOException {
    DiffCommand.bound("--rtol", rtol);
    DiffCommand.bound("--atol", atol);
    List<Target> targets =
        new ArrayList<>(
            Target.select(
                finder, backends.isEmpty() ? List.of("reference", "tensorflow") : backends, null));
    boolean folder = TestFolder.isOne(path);
    if (folder && (input != null || expectedPath != null)) {
      throw new IllegalArgumentException(
          path + ": a test folder has its own inputs and outputs; name its model.onnx");
    }
    boolean eachOther = !folder && expectedPath == null;
    if (eachOther && targets.size() == 1) {
      targets.add(0, Target.named(finder, "reference", null));
    }
    if (eachOther && targets.get(0).equals(targets.get(1))) {
      throw new IllegalArgumentException("parity needs two backends or devices, or --expected");
    }
    reports.prepare(
        Stream.of(folder ? TestFolder.model(path) : path, input, expectedPath)
            .filter(Objects::nonNull)
            .toList());
    String source =
        eachOther
            ? targets.get(0).label()
            : folder ? "its data sets" : String.valueOf(expectedPath);
    Map<String, HostTensor> expected = eachOther ? values(targets.remove(0)).tensors : null;
    List<Report.Section> sections = new ArrayList<>();
    for (Target target : targets) {
      try {
        sections.add(folder ? ofFolder(target) : section(target, expected));
      } catch (BackendUnavailableException e) {
        sections.add(Report.Section.notRun(target, e));
      }
    }
    for (Report.Section section : sections) {
      section.outcomes().stream()
          .filter(each -> each.status().failsRun())
          .findFirst()
          .ifPresent(
              first ->
                  terminal
                      .out()
                      .println(
                          Text.printable(
                                  "the first layer that differs on "
                                      + section.name()
                                      + " is "
                                      + first.id())
                              + "\n"
                              + Terminal.printableLines(first.message()).indent(2)));
    }
    Report report = new Report("parity", path + " against " + source, sections);
    TextReport.printTotals(report, terminal.out());
    return reports.finish(report, terminal);
  }

  private Report.Section section(Target target, @Nullable Map<String, HostTensor> expected)
      throws IOException {
    Values got = values(target);
    return new Report.Section(
        target.label(),
        got.description,
        Report.State.RAN,
        compare(
            got.tensors,
            expected != null ? expected : saved(Objects.requireNonNull(expectedPath), got)));
  }

  private Report.Section ofFolder(Target target) throws IOException {
    try (Target.Started started = target.start();
        AnyModel model = AnyModel.load(started.backend(), TestFolder.model(path))) {
      Backend k = model.backend();
      List<Finding> findings = new ArrayList<>();
      for (Path set : TestFolder.dataSets(path)) {
        Scope scope = k.scope();
        try (scope) {
          String prefix = set.getFileName() + "/";
          findings.addAll(
              compare(
                  downloaded(
                      prefix, model.predict(TestFolder.read(k, set, "input", model.inputNames()))),
                  downloaded(
                      prefix,
                      AnyModel.named(
                          model.outputNames(),
                          TestFolder.read(k, set, "output", model.outputNames())))));
        }
      }
      return new Report.Section(target.label(), started.description(), Report.State.RAN, findings);
    }
  }

  private static Map<String, HostTensor> downloaded(String prefix, Map<String, Tensor> tensors) {
    Map<String, HostTensor> copies = new LinkedHashMap<>();
    tensors.forEach((name, tensor) -> copies.put(prefix + name, HostTensor.download(tensor)));
    return copies;
  }

  /** The layers run op by op, and then the whole model as predict runs it. */
  private Values values(Target target) throws IOException {
    try (Target.Started started = target.start();
        AnyModel model = AnyModel.load(started.backend(), path)) {
      Path from = input != null ? input : expectedPath;
      List<Tensor> inputs = from == null ? ModelInputs.random(model) : inputs(model, from);
      try {
        Map<String, HostTensor> tensors = downloaded("", model.steps(inputs));
        tensors.putAll(downloaded(OUTPUT, model.predict(inputs)));
        return new Values(tensors, model.inputNames(), model.outputNames(), started.description());
      } catch (IllegalArgumentException e) {
        throw from != null
            ? e
            : new IllegalArgumentException(
                e.getMessage() + ". The inputs were made up; give real ones with --input", e);
      }
    }
  }

  private List<Tensor> inputs(AnyModel model, Path from) throws IOException {
    try (TensorFile file = TensorFile.open(from)) {
      if (input == null && file.names().size() == 1) {
        throw new IllegalArgumentException(
            from + ": it has no inputs beside the output; name them with --input");
      }
    }
    return ModelInputs.read(model, from);
  }

  /** The file's tensors, under the names of the values that they stand for. */
  private static Map<String, HostTensor> saved(Path path, Values got) throws IOException {
    Map<String, HostTensor> expected = new HashMap<>();
    try (Backend k = Backends.load("reference");
        TensorFile file = TensorFile.open(path)) {
      List<String> unused = new ArrayList<>();
      for (String name : file.names()) {
        List<String> keys =
            new ArrayList<>(got.tensors.containsKey(name) ? List.of(name) : List.of());
        int output =
            Math.max(
                got.outputs.indexOf(name),
                ModelInputs.numbered("y", got.outputs.size()).indexOf(name));
        if (output >= 0
            || (keys.isEmpty() && file.names().size() == 1 && got.outputs.size() == 1)) {
          keys.add(OUTPUT + got.outputs.get(Math.max(0, output)));
        } else if (keys.isEmpty() && !got.inputs.contains(name) && !name.matches("x\\d+")) {
          unused.add(name);
        }
        try (Tensor tensor = file.read(k, name)) {
          keys.forEach(key -> expected.put(key, HostTensor.download(tensor)));
        }
      }
      // Each would be a check that silently never ran.
      if (!unused.isEmpty()) {
        throw new IllegalArgumentException(
            path
                + ": the model has no layer or output named "
                + unused
                + "; isomer show lists them");
      }
    }
    return expected;
  }

  private List<Finding> compare(Map<String, HostTensor> got, Map<String, HostTensor> expected) {
    List<Finding> findings = new ArrayList<>();
    boolean halves = false;
    for (Map.Entry<String, HostTensor> layer : got.entrySet()) {
      halves |= layer.getValue().dtype().isHalf();
      HostTensor wanted = expected.get(layer.getKey());
      if (wanted != null) {
        findings.add(
            compare(
                layer.getKey(),
                layer.getValue(),
                wanted,
                rtol != null ? rtol : halves ? 3e-2 : 1e-4));
      }
    }
    expected.keySet().stream()
        .filter(name -> !got.containsKey(name))
        .forEach(
            name ->
                findings.add(
                    new Finding(
                        name,
                        name,
                        "",
                        Finding.Status.FAILED,
                        "the model gave no such tensor",
                        Map.of())));
    return findings;
  }

  private Finding compare(String name, HostTensor got, HostTensor wanted, double share) {
    String dtype = got.dtype().toString();
    if (!got.type().hasShapeOf(wanted.type())) {
      return new Finding(
          name,
          name,
          dtype,
          Finding.Status.FAILED,
          "shapes differ, " + got.type() + " vs " + wanted.type(),
          Map.of());
    }
    double largest =
        !wanted.dtype().isFloat()
            ? 0
            : IntStream.range(0, wanted.size())
                .mapToDouble(i -> Math.abs(wanted.part(i)))
                .filter(Double::isFinite)
                .max()
                .orElse(0);
    double allowed = DiffCommand.bound("--atol", atol) + share * largest;
    ErrorStatistics errors =
        new ErrorStatistics(got.type().dims(), new ErrorStatistics.Tolerance(0, allowed));
    errors.add(got, wanted);
    String first =
        String.format(
            Locale.ROOT,
            "%s, %,d of %,d differ by more than %.3g",
            got.type(),
            errors.differing(),
            got.size(),
            allowed);
    return new Finding(
        name,
        name,
        dtype,
        errors.differing() == 0 ? Finding.Status.PASSED : Finding.Status.FAILED,
        Stream.concat(Stream.of(first), errors.lines().stream()).collect(Collectors.joining("\n")),
        errors.facts());
  }
}
