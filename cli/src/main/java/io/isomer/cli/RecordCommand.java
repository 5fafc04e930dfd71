package io.isomer.cli;

import io.isomer.conformance.internal.cases.Case;
import io.isomer.conformance.internal.cases.CaseReader;
import io.isomer.conformance.internal.run.Mode;
import io.isomer.conformance.internal.run.Recorder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "record",
    description = "Prints each case again, with expect set to what a backend returned.",
    footer =
        """

      Exits with 1 if a case was recorded as unsupported or crashed.

      Examples:
        isomer record calls.jsonl --backend reference > cases.jsonl
        isomer record calls.jsonl --backend tensorflow --device gpu:0 > gpu.jsonl""")
@SuppressWarnings("NullAway.Init") // Picocli sets the required arguments.
final class RecordCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE",
      description = "A case file, or a folder of them. It needs no expect.")
  Path file;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      required = true,
      description = "The backend that gives the answers.")
  String backend;

  @Option(
      names = "--device",
      paramLabel = "D",
      description = "A device, such as gpu:0. Default: the backend's own.")
  @Nullable String device;

  @Option(names = "--compile", description = "Runs each case as one compiled function.")
  boolean compile;

  @Mixin final BackendFinder finder = new BackendFinder();

  @Override
  int run(Terminal terminal) throws IOException {
    Target target = Target.named(finder, backend, device);
    List<Case> cases = CaseReader.readForRecording(file);
    int notRun = 0;
    try (Target.Started started = target.start();
        Progress progress = Progress.start(terminal, target.label(), cases.size())) {
      Recorder recorder = new Recorder(started.backend(), compile ? Mode.COMPILED : Mode.EAGER);
      for (Case testCase : cases) {
        Recorder.Recording recording = recorder.record(testCase);
        progress.print(() -> terminal.out().println(recording.line()));
        progress.advance(1);
        notRun += recording.ran() ? 0 : 1;
      }
    }
    if (notRun > 0) {
      terminal.note(
          notRun
              + " of "
              + Terminal.count(cases.size(), "case")
              + " recorded as unsupported or crashed");
    }
    return notRun == 0 ? Exit.AGREE : Exit.DIFFER;
  }
}
