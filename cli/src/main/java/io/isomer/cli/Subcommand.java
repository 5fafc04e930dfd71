package io.isomer.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/**
 * A command under {@code isomer}. A faulty call is an {@link IllegalArgumentException} with a
 * message of one line.
 */
abstract class Subcommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @ParentCommand
  IsomerCommand parent;

  /** Returns the exit status. */
  abstract int run(Terminal terminal) throws IOException;

  @Override
  public final Integer call() throws IOException {
    return run(parent.terminal());
  }
}
