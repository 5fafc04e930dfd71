package io.isomer.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command that benchmarks/run starts. */
@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    subcommands = {
      ModelComparison.class,
      DjlComparison.class,
      KerasComparison.class,
      OnnxComparison.class,
      Comparison.class,
      GradientCost.class,
      KernelCost.class,
      Soak.class
    })
final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Main()).execute(arguments));
  }
}
