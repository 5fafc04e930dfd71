package io.isomer.internal.runtime;

import io.isomer.MemoryLimitException;
import java.util.function.Supplier;

/** Prefixes error messages with the name of the public call. */
public final class ErrorMessages {
  private ErrorMessages() {}

  /** For the parts of a call that are Isomer's own, where the rest is a user's function. */
  public static <T> T as(String call, Supplier<T> part) {
    try {
      return part.get();
    } catch (IllegalArgumentException | MemoryLimitException | OutOfMemoryError e) {
      throw named(call, e);
    }
  }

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
