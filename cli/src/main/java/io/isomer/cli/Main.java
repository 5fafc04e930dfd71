package io.isomer.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** Starts the {@code isomer} command. */
public final class Main {
  private Main() {}

  /**
   * Runs one command and exits: 0 if all agree, 1 if something differs, 2 if the call or an input
   * is at fault.
   */
  public static void main(String[] args) {
    // A library that prints must not get into the results.
    System.setOut(System.err);
    Terminal terminal =
        new Terminal(
            utf8(FileDescriptor.out),
            utf8(FileDescriptor.err),
            Boolean.getBoolean("isomer.terminal"));
    System.exit(IsomerCommand.run(terminal, args));
  }

  private static PrintWriter utf8(FileDescriptor stream) {
    return new PrintWriter(
        new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8), true);
  }
}
