package io.isomer.spi;

/**
 * Thrown by an engine that meets an index out of range, or an integer to a negative power. Isomer
 * finds the value at fault and words the refusal, so that it reads the same on every backend.
 */
public final class InvalidValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Reports that some value of the operation's second input is invalid. */
  public InvalidValueException() {
    super("the engine reported an invalid value");
  }
}
