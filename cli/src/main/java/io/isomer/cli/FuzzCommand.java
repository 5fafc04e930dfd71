package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.conformance.internal.fuzz.Fuzzer;
import io.isomer.conformance.internal.run.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fuzz",
    description =
        "Runs random programs on every backend, and prints each disagreement, shrunk, as a case.",
    footer =
        """

      Standard output holds the cases alone, so that check can replay them.

      Examples:
        isomer fuzz --seed 7 --cases 100000 > finds.jsonl
        isomer fuzz --backend tensorflow@cpu:0 --backend tensorflow@gpu:0
        isomer fuzz --jar mine.jar --backend mine --html fuzz.html""")
final class FuzzCommand extends Subcommand {
  private static final String REFERENCE = "reference";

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

  @Mixin final BackendFinder finder = new BackendFinder();
  @Mixin final ReportOptions reports = new ReportOptions();

  @Override
  int run(Terminal terminal) throws IOException {
    if (programs < 1) {
      throw new IllegalArgumentException("--cases must be at least 1, not " + programs);
    }
    List<Target> targets = targets();
    reports.prepare(List.of());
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
      if (running.size() > 1) {
        subject = fuzz(terminal, running, sections);
      }
      terminal.note(subject);
      return reports.finish(new Report("fuzz", subject, sections));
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
    if (targets.size() == 1) {
      throw new IllegalArgumentException(
          "fuzzing needs two backends, or two devices; name another with --backend");
    }
    return targets.stream()
        .sorted(Comparator.comparing(target -> !target.provider().name().equals(REFERENCE)))
        .toList();
  }

  /** Adds a section for each backend but the first, and returns a summary. */
  private String fuzz(
      Terminal terminal, Map<Target, Target.Started> running, List<Report.Section> sections) {
    Fuzzer.Report found;
    try (Progress progress = Progress.start(terminal, "fuzz", programs)) {
      found =
          new Fuzzer(running.values().stream().map(Target.Started::backend).toList())
              .run(seed, programs, progress::advanceTo);
    }
    found.finds().forEach(find -> terminal.out().println(find.line()));
    Target expected = running.keySet().iterator().next();
    running.forEach(
        (target, started) -> {
          List<Outcome> outcomes = outcomes(found, started.backend());
          outcomes.stream()
              .filter(outcome -> outcome.status().failsRun())
              .forEach(outcome -> terminal.err().println(outcome.describe(target.label())));
          if (!target.equals(expected) || Counts.of(outcomes).failed() > 0) {
            sections.add(
                new Report.Section(
                    target.label(),
                    started.description() + ", against " + expected.label(),
                    Report.State.RAN,
                    outcomes));
          }
        });
    return Terminal.count(found.programs(), "program")
        + " ("
        + Terminal.count(found.steps(), "step")
        + ") from seed "
        + seed
        + " on "
        + running.keySet().stream().map(Target::label).collect(Collectors.joining(" and "))
        + ": "
        + Terminal.count(found.finds().size(), "disagreement");
  }

  /** A backend's finds, and the steps of each operation and dtype that has none. */
  private static List<Outcome> outcomes(Fuzzer.Report found, Backend backend) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Fuzzer.Find find : found.finds()) {
      if (find.backend().equals(backend)) {
        Result result = find.result();
        outcomes.add(
            Outcome.of(
                result,
                Outcome.statusOf(result),
                result.message() + "\n" + find.line(),
                Map.of("case", find.line())));
      }
    }
    Set<String> failing =
        outcomes.stream()
            .map(outcome -> outcome.row() + "/" + outcome.dtype())
            .collect(Collectors.toSet());
    for (Fuzzer.Tally tally : found.tallies()) {
      String id = tally.op() + "/" + tally.dtype();
      if (!failing.contains(id)) {
        outcomes.add(
            new Outcome(
                id,
                tally.op(),
                tally.dtype(),
                "",
                Outcome.Status.PASSED,
                "",
                tally.steps(),
                Map.of()));
      }
    }
    return outcomes;
  }
}
