package io.isomer;

import java.util.List;
import java.util.stream.Collectors;

/** What a backend holds, across all its devices. Do not implement this interface: it grows. */
public interface Memory {
  /** The number of open tensor handles. */
  long liveTensors();

  /** The bytes of live storage. Shared storage counts once; strings are estimated. */
  long liveBytes();

  /** The most that {@link #liveBytes()} may reach. */
  long limit();

  /**
   * Makes any call that would take {@link #liveBytes()} past this throw {@link
   * MemoryLimitException}.
   */
  void setLimit(long bytes);

  /**
   * Starts or stops recording where each new tensor is made and closed, which costs a stack trace a
   * call. A use after close then says where both happened.
   */
  void trackOrigins(boolean enabled);

  /**
   * The tracked tensors that nobody has closed: those still open, then the latest 1,000 that the
   * garbage collector found forgotten.
   */
  List<Leak> leaks();

  /**
   * A tensor that was not closed.
   *
   * @param tensor its dtype and shape, as in {@code float32[2, 3]}
   * @param origin the stack of the call that made it, from the caller's frame on
   * @param collected whether it was unreachable, and has been freed
   */
  record Leak(String tensor, List<StackTraceElement> origin, boolean collected) {
    /** Copies the stack. */
    public Leak {
      origin = List.copyOf(origin);
    }

    @Override
    public String toString() {
      return origin.stream()
          .map(context -> "\n\tat " + context)
          .collect(
              Collectors.joining("", tensor + (collected ? " was never closed" : " is open"), ""));
    }
  }
}
