package io.isomer.tensorflow.internal.capi;

/** An error status from TensorFlow. */
public final class KernelException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  private final boolean invalidArgument;

  KernelException(String message, boolean invalidArgument) {
    super(message);
    this.invalidArgument = invalidArgument;
  }

  /** Whether the kernel rejected its inputs, as it does for a zero divisor or a bad index. */
  public boolean isInvalidArgument() {
    return invalidArgument;
  }
}
