package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.run.KnownFailures;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Result;
import io.isomer.conformance.internal.run.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fuzz",
    description =
        "Runs random programs on every backend, and prints each disagreement, shrunk, as a case.",
    footer =
        """

      Standard output holds the cases alone, so that check can replay them. With --compile,
      every backend compiles, the reference too, and is compared with eager code.

      Examples:
        isomer fuzz --seed 7 --cases 100000 > finds.jsonl
        isomer fuzz --backend tensorflow@cpu:0 --backend tensorflow@gpu:0
        isomer fuzz --jar mine.jar --backend mine --html fuzz.html""")
final class FuzzCommand extends Subcommand {
  private static final String REFERENCE = "reference";

  /** These must support every op, while another backend may be unfinished. */
  private static final Set<String> BUILT_IN = Set.of(REFERENCE, "tensorflow");

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The same seed gives the same programs. Default: ${DEFAULT-VALUE}.")
  long seed;

  @Option(
      names = "--cases",
      paramLabel = "N",
      description = "The number of programs. Default: ${DEFAULT-VALUE}.")
  long programs = 2000;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description =
          "A backend, as NAME or NAME@DEVICE; repeatable. One alone is compared with the reference. Default: all found.")
  List<String> backends = new ArrayList<>();

  @Mixin final CompileModes modes = new CompileModes();
  @Mixin final Selection selection = new Selection();
  @Mixin final BackendFinder finder = new BackendFinder();
  @Mixin final ReportOptions reports = new ReportOptions();

  @Override
  int run(Terminal terminal) throws IOException {
    if (programs < 1) {
      throw new IllegalArgumentException("--cases must be at least 1, not " + programs);
    }

    List<Target> targets = targets();
    KnownFailures known = selection.known();
    reports.prepare(selection.inputs(finder));
    Map<Target, Target.Started> running = new LinkedHashMap<>();
    List<Report.Section> sections = new ArrayList<>();
    try {
      for (Target target : targets) {
        try {
          running.put(target, target.start());
        } catch (BackendUnavailableException e) {
          terminal.note(target.label() + " was not run: " + e.getMessage());
          sections.add(Report.Section.notRun(target, e));
        }
      }
      String subject = "nothing was compared: fuzzing needs two backends, or two devices";
      if (running.size() > (modes.compiles() ? 0 : 1)) {
        subject = fuzz(terminal, running, known, sections);
      }
      terminal.note(subject);
      return reports.finish(new Report("fuzz", subject, sections), terminal);
    } finally {
      running.values().forEach(Target.Started::close);
    }
  }

  /** The first gives the expected values: the reference, if it is among them. */
  private List<Target> targets() throws IOException {
    Set<Target> targets = new LinkedHashSet<>(Target.select(finder, backends, null));
    if (targets.size() == 1) {
      targets.add(Target.named(finder, REFERENCE, null));
    }
    if (targets.size() == 1 && !modes.compiles()) {
      throw new IllegalArgumentException(
          "fuzzing needs two backends, or two devices; name another with --backend");
    }
    return targets.stream()
        .sorted(Comparator.comparing(target -> !target.provider().name().equals(REFERENCE)))
        .toList();
  }

  /** Far apart, so that a run with the next seed shares no batch with this one. */
  static long seedOf(long seed, long batch) {
    return seed + (batch << Integer.SIZE);
  }

  /** Each batch after the first has a seed of its own, and backends that are started anew. */
  private Fuzzer.Report fuzzInBatches(Map<Target, Target.Started> running, Progress progress) {
    Mode mode = modes.mode();
    Fuzzer.Report all = new Fuzzer.Report(0, 0, List.of(), List.of());
    for (long batch = 0; all.programs() < programs; batch++) {
      long done = all.programs();
      if (done > 0) {
        running.replaceAll(
            (target, used) -> {
              used.close();
              return target.start();
            });
      }
      List<Backend> started = running.values().stream().map(Target.Started::backend).toList();
      all =
          all.plus(
              new Fuzzer(started, selection.operations(), mode)
                  .run(
                      seedOf(seed, batch),
                      Math.min(programs - done, mode.programsPerBackend()),
                      more -> progress.advanceTo(done + more)));
    }
    return all;
  }

  /** Adds a section for each backend but the first, and returns a summary. */
  private String fuzz(
      Terminal terminal,
      Map<Target, Target.Started> running,
      KnownFailures known,
      List<Report.Section> sections) {
    long start = System.nanoTime();
    Fuzzer.Report found;
    try (Progress progress = Progress.start(terminal, "fuzz", programs)) {
      found = fuzzInBatches(running, progress);
    }
    double secondsEach =
        (double) (System.nanoTime() - start) / 1e9 / (running.size() - (modes.compiles() ? 0 : 1));
    List<Target> targets = List.copyOf(running.keySet());
    List<Finding> all = new ArrayList<>();
    running.forEach(
        (target, started) -> {
          List<Finding> outcomes =
              new ArrayList<>(
                  outcomes(
                      found,
                      started.backend(),
                      targets.indexOf(target) + (modes.compiles() ? 1 : 0),
                      known));
          if (modes.compiles() && target.equals(targets.get(0))) {
            outcomes.addAll(outcomes(found, started.backend(), 0, known));
          }
          all.addAll(outcomes);
          for (Finding outcome : outcomes) {
            if (outcome.status().failsRun()) {
              terminal.out().println(outcome.facts().get("case"));
              terminal.err().println(outcome.describe(target.label()));
            }
          }
          if (!outcomes.isEmpty()) {
            sections.add(
                new Report.Section(
                    target.label(),
                    started.description() + ", against " + targets.get(0).label(),
                    Report.State.RAN,
                    outcomes,
                    secondsEach));
          }
        });
    Counts counts = Counts.of(all);
    if (counts.notCompared() > 0) {
      terminal.note(
          "unsupported, and so not compared: "
              + all.stream()
                  .filter(outcome -> outcome.status() == Finding.Status.NOT_COMPARED)
                  .map(Finding::row)
                  .distinct()
                  .collect(Collectors.joining(", ")));
    }
    return Terminal.count(found.programs(), "program")
        + " ("
        + Terminal.count(found.steps(), "call")
        + ") from seed "
        + seed
        + " on "
        + targets.stream().map(Target::label).collect(Collectors.joining(" and "))
        + modes.suffix()
        + ": "
        + Terminal.count(counts.failed(), "disagreement")
        + counts.caveats();
  }

  /**
   * A backend's disagreements, the calls of each operation and dtype that has none, and those that
   * it declined.
   */
  private static List<Finding> outcomes(
      Fuzzer.Report found, Backend backend, int position, KnownFailures known) {
    KnownFailures.Ledger ledger = known.forBackend(backend.name());
    List<Finding> outcomes = new ArrayList<>();
    Set<String> failing = new HashSet<>();
    boolean mayDecline = !BUILT_IN.contains(backend.name());
    for (Fuzzer.Find find : found.finds()) {
      Result result = find.result();
      if (find.position() == position && !(mayDecline && result.status() == Status.UNSUPPORTED)) {
        String cell = result.testCase().op() + "/" + result.testCase().dtype();
        failing.add(cell);
        boolean listed =
            Stream.of(cell, result.testCase().id())
                .anyMatch(id -> !ledger.judge(id, result.status(), "").failsRun());
        outcomes.add(
            Finding.of(
                result,
                listed ? Finding.Status.KNOWN_FAILURE : Finding.statusOf(result),
                result.message() + "\n" + find.line(),
                Map.of("case", find.line())));
      }
    }
    for (Fuzzer.Tally tally : found.tallies()) {
      String id = tally.op() + "/" + tally.dtype();
      if (tally.backend() == position && tally.steps() > 0 && !failing.contains(id)) {
        outcomes.add(
            new Finding(
                id,
                tally.op(),
                tally.dtype(),
                "",
                Finding.Status.PASSED,
                "",
                tally.steps(),
                tally.unchecked(),
                0,
                Map.of()));
      }
      if (tally.backend() == position && tally.unsupported() > 0) {
        outcomes.add(
            new Finding(
                id + "/unsupported",
                tally.op(),
                tally.dtype(),
                "",
                Finding.Status.NOT_COMPARED,
                "unsupported",
                tally.unsupported(),
                0,
                0,
                Map.of()));
      }
    }
    return outcomes;
  }
}
