package io.isomer.cli;

import io.isomer.conformance.internal.run.Mode;
import picocli.CommandLine.Option;

/** The options that have programs compiled. */
final class CompileModes {
  @Option(
      names = "--compile",
      description = "Runs each case as one compiled function, on the path of a first call.")
  private boolean compile;

  @Option(
      names = "--shapes",
      description =
          "As --compile, on batches of copies in several sizes, each on its fastest path.")
  private boolean shapes;

  @Option(
      names = "--large",
      description =
          "As --shapes, on one batch that is large enough for a compiler such as XLA to fuse.")
  private boolean large;

  Mode mode() {
    return large ? Mode.LARGE : shapes ? Mode.SHAPES : compile ? Mode.COMPILED : Mode.EAGER;
  }

  boolean compiles() {
    return mode() != Mode.EAGER;
  }

  /** For a report's subject. */
  String suffix() {
    return large
        ? ", compiled on large batches"
        : shapes ? ", compiled at several shapes" : compile ? ", compiled" : "";
  }
}
