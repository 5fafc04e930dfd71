package io.isomer.examples;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Runs an example's command line, gives it {@code --help}, and reports a failure in one line. */
public final class Commands {
  private Commands() {}

  /** Gives the exit status. */
  public static int run(Object command, String... args) {
    CommandLine line = new CommandLine(command);
    return run(command, line.getOut(), line.getErr(), args);
  }

  static int run(Object command, PrintWriter out, PrintWriter err, String... args) {
    CommandLine line = new CommandLine(command).setOut(out).setErr(err);
    line.getCommandSpec()
        .addOption(
            OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Prints this text.")
                .build());
    return line.setParameterExceptionHandler((e, arguments) -> fail(line, e))
        .setExecutionExceptionHandler((e, failed, parsed) -> fail(line, e))
        .execute(args);
  }

  private static int fail(CommandLine line, Exception e) {
    String name = line.getCommandName().replace("examples/", "");
    line.getErr().println(name + ": " + String.valueOf(e.getMessage()).replaceAll("\\p{Cc}", "?"));
    return 2;
  }
}
