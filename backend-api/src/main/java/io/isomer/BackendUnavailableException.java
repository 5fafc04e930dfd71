package io.isomer;

import org.jspecify.annotations.Nullable;

/** A backend is installed but cannot start. The message says what to add or change. */
public final class BackendUnavailableException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Says why, with the underlying failure if there is one. */
  public BackendUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
