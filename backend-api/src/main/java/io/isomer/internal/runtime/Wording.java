package io.isomer.internal.runtime;

import io.isomer.MemoryLimitException;

/** Puts the name of a public call on what went wrong inside it. */
final class Wording {
  private Wording() {}

  static RuntimeException named(String call, Throwable failure) {
    String message =
        call
            + ": "
            + (failure instanceof OutOfMemoryError
                ? "the JVM ran out of memory ("
                    + failure.getMessage()
                    + "): move the data in parts, or raise -Xmx"
                : failure.getMessage());
    RuntimeException named =
        failure instanceof IllegalArgumentException
            ? new IllegalArgumentException(message)
            : new MemoryLimitException(message);
    named.setStackTrace(failure.getStackTrace());
    return named;
  }
}
