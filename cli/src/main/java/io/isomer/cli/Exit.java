package io.isomer.cli;

/** The exit statuses. */
final class Exit {
  static final int AGREE = 0;
  static final int DIFFER = 1;

  /** The call or an input file is at fault, or what was asked for could not run. */
  static final int FAULT = 2;

  private Exit() {}
}
