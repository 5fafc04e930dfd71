package io.isomer;

/** A call needed more memory than the limit or the device allows. The backend stays usable. */
public final class MemoryLimitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Says what was needed. An engine throws this when an allocation fails. */
  public MemoryLimitException(String message) {
    super(message);
  }
}
