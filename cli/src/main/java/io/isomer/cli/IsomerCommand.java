package io.isomer.cli;

import io.isomer.BackendUnavailableException;
import io.isomer.DType;
import io.isomer.MemoryLimitException;
import io.isomer.conformance.internal.cases.CaseFileException;
import io.isomer.conformance.internal.data.DTypeNames;
import io.isomer.conformance.internal.data.Text;
import io.isomer.keras.ModelFileException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The top of the command line: its subcommands, and how a failure is told. */
@Command(
    name = "isomer",
    description =
        "Checks that tensor backends agree, runs Keras models, and works with tensor files.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      CheckCommand.class,
      RecordCommand.class,
      BackendsCommand.class,
      FuzzCommand.class,
      DiffCommand.class,
      ConvertCommand.class,
      ShowCommand.class,
      RunCommand.class,
      ParityCommand.class
    },
    footer =
        """

      Exit status:
        0  all agree
        1  something differs
        2  the call or an input file is at fault

      Examples:
        isomer check
        isomer diff python.npz java.npz --rtol 1e-6
        isomer convert --help""")
final class IsomerCommand {
  private final Terminal terminal;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private IsomerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  Terminal terminal() {
    return terminal;
  }

  static int run(Terminal terminal, String... args) {
    CommandLine line =
        new CommandLine(new IsomerCommand(terminal))
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false)
            .registerConverter(DType.class, IsomerCommand::dtype)
            .setParameterExceptionHandler((failure, unused) -> misuse(terminal, failure))
            .setExecutionExceptionHandler((failure, command, parsed) -> fault(terminal, failure));
    line.getCommandSpec()
        .version(
            "isomer "
                + Objects.requireNonNullElse(
                    Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    if (args.length == 0) {
      line.usage(terminal.err());
      return Exit.FAULT;
    }
    int status;
    try {
      status = line.execute(args);
    } catch (VirtualMachineError | LinkageError | AssertionError failure) {
      // Left alone, these end the JVM with 1, which here means that something differs.
      status = fault(terminal, failure);
    }
    if (terminal.out().checkError()) {
      terminal.note("cannot write to standard output");
      return Exit.FAULT;
    }
    return status;
  }

  private static DType dtype(String name) {
    try {
      return DTypeNames.parse(name);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static int misuse(Terminal terminal, ParameterException failure) {
    CommandSpec command = failure.getCommandLine().getCommandSpec();
    String cause = String.valueOf(failure.getMessage());
    if (failure instanceof CommandLine.UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      if (unmatched.isUnknownOption()) {
        cause = Text.unknown("option", word.replaceFirst("=.*", ""), command.optionsMap().keySet());
      } else if (!command.subcommands().isEmpty()) {
        cause = Text.unknown("command", word, command.subcommands().keySet());
      }
    }
    terminal.note(cause + " (see " + command.qualifiedName() + " --help)");
    return Exit.FAULT;
  }

  private static int fault(Terminal terminal, Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      terminal.note(
          "out of memory (" + failure.getMessage() + "); allow more with JAVA_OPTS=-Xmx...");
    } else if (failure instanceof FileSystemException system && system.getReason() == null) {
      terminal.note(
          system.getMessage()
              + ": "
              + (system instanceof AccessDeniedException
                  ? "permission denied"
                  : "cannot be opened"));
    } else if (failure instanceof ModelFileException) {
      terminal
          .err()
          .println("isomer: " + Terminal.printableLines(String.valueOf(failure.getMessage())));
    } else if (failure instanceof IOException
        || failure instanceof IllegalArgumentException
        || failure instanceof CaseFileException
        || failure instanceof BackendUnavailableException
        || failure instanceof MemoryLimitException) {
      terminal.note(String.valueOf(failure.getMessage()));
    } else {
      terminal.note("internal error; please report it with the trace below");
      failure.printStackTrace(terminal.err());
    }
    return Exit.FAULT;
  }
}
