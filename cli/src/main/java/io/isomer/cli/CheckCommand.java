package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.run.CaseRunner;
import io.isomer.conformance.internal.run.KnownFailures;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Result;
import io.isomer.files.TensorFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Runs cases on each backend, and prints the first failures and a summary.",
    footer =
        """

      Examples:
        isomer check
        isomer check cases.jsonl --backend tensorflow --device gpu:0
        isomer check --op sum --op mean --verbose
        isomer check cases/ --junit report.xml --html report.html
        isomer check --jar mine.jar --backend mine --known-failures known.txt""")
final class CheckCommand extends Subcommand {
  private static final String LEDGER_ROW = "(known failures)";

  @Parameters(
      paramLabel = "FILE",
      description = "Case files, or folders of them. Default: the built-in suite.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "A backend, as NAME or NAME@DEVICE; repeatable. Default: all found.")
  List<String> backends = new ArrayList<>();

  @Option(
      names = "--device",
      paramLabel = "D",
      description = "A device, such as gpu:0. Default: each backend's own.")
  @Nullable String device;

  @Mixin final CompileModes modes = new CompileModes();

  @Option(
      names = {"-v", "--verbose"},
      description = "Prints a table of operations by backend, and every failure in full.")
  boolean verbose;

  @Mixin final Selection selection = new Selection();
  @Mixin final BackendFinder finder = new BackendFinder();
  @Mixin final ReportOptions reports = new ReportOptions();

  @Override
  int run(Terminal terminal) throws IOException {
    List<Target> targets = Target.select(finder, backends, device);
    KnownFailures known = selection.known();
    Set<String> operations = selection.operationNames();
    List<Case> all =
        files.isEmpty()
            ? CaseReader.builtIn()
            : files.stream().distinct().flatMap(file -> CaseReader.read(file).stream()).toList();
    List<Case> cases = all.stream().filter(each -> operations.contains(each.op())).toList();
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("no case calls " + String.join(" or ", selection.names));
    }
    if (reports.any()) {
      reports.prepare(inputs(all));
    }

    List<Report.Section> sections = new ArrayList<>();
    for (Target target : targets) {
      try (Target.Started started = target.start();
          Progress progress = Progress.start(terminal, target.label(), cases.size())) {
        List<Finding> outcomes = check(target, started.backend(), cases, known, progress);
        sections.add(
            new Report.Section(target.label(), started.description(), Report.State.RAN, outcomes));
      } catch (BackendUnavailableException e) {
        terminal.note(target.label() + " was not run: " + e.getMessage());
        sections.add(Report.Section.notRun(target, e));
      }
    }
    String source =
        files.isEmpty()
            ? "the built-in suite"
            : files.stream().map(Path::toString).collect(Collectors.joining(", "));
    Report report =
        new Report(
            "check",
            Terminal.count(cases.size(), "case") + " from " + source + modes.suffix(),
            sections);
    if (report.outcomes().findAny().isPresent()) {
      TextReport.print(report, verbose, terminal.out());
    }
    return reports.finish(report, terminal);
  }

  /** Every file that the run reads. */
  private Set<Path> inputs(List<Case> cases) throws IOException {
    Set<Path> inputs = selection.inputs(finder);
    files.forEach(path -> inputs.addAll(CaseReader.filesAt(path)));
    for (Path path :
        cases.stream().flatMap(each -> each.program().files().stream()).distinct().toList()) {
      try (TensorFile file = TensorFile.open(path)) {
        inputs.addAll(file.paths());
      }
    }
    return inputs;
  }

  private static Finding check(CaseRunner runner, Case testCase, KnownFailures.Ledger ledger) {
    long start = System.nanoTime();
    Result result = runner.check(testCase);
    KnownFailures.Verdict verdict = ledger.judge(result);
    Finding.Status status =
        switch (verdict.kind()) {
          case PASSED, FAILED -> Finding.statusOf(result);
          case KNOWN_FAILURE -> Finding.Status.KNOWN_FAILURE;
          case UNEXPECTED_PASS -> Finding.Status.UNEXPECTED_PASS;
        };
    return Finding.of(result, status, verdict.message(), Map.of()).took(System.nanoTime() - start);
  }

  private List<Finding> check(
      Target target, Backend backend, List<Case> cases, KnownFailures known, Progress progress) {
    Mode mode = modes.mode();
    KnownFailures.Ledger ledger = known.forBackend(backend.name());
    List<Finding> outcomes = new ArrayList<>();
    int batch = Math.min(cases.size(), mode.casesPerBackend());
    for (int from = 0; from < cases.size(); from += batch) {
      try (Target.Started fresh = from == 0 ? null : target.start()) {
        CaseRunner runner = new CaseRunner(fresh == null ? backend : fresh.backend(), mode);
        for (Case testCase : cases.subList(from, Math.min(cases.size(), from + batch))) {
          outcomes.add(check(runner, testCase, ledger));
          progress.advance(1);
        }
      }
    }
    int number = 0;
    for (String stale : selection.isPartial() ? List.<String>of() : ledger.staleEntries()) {
      outcomes.add(
          new Finding(
              "known-failures/" + ++number,
              LEDGER_ROW,
              "-",
              Finding.Status.STALE_ENTRY,
              stale,
              Map.of()));
    }
    return outcomes;
  }
}
