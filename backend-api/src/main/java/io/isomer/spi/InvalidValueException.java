package io.isomer.spi;

/**
 * Thrown by an engine that meets an index out of range, or an integer to a negative power. Isomer
 * finds the invalid value and writes the error message, so that it is the same on every backend.
 */
public final class InvalidValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Reports that some value of the operation's second input is invalid. */
  public InvalidValueException() {
    super("the engine reported an invalid value");
  }
}
