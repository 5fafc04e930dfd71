package io.isomer;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The memory use of a backend, across all its devices. Do not implement this interface, since later
 * versions may add methods.
 */
public interface Memory {
  /** Returns the number of open tensors. */
  long liveTensors();

  /** Returns the bytes of live storage. Shared storage counts once, and strings are estimated. */
  long liveBytes();

  /** Returns the limit on {@link #liveBytes()}. */
  long limit();

  /**
   * Sets the limit on {@link #liveBytes()}. A call that would exceed it throws {@link
   * MemoryLimitException}.
   *
   * @param bytes the new limit
   * @throws IllegalArgumentException if it is negative
   */
  void setLimit(long bytes);

  /**
   * Starts or stops recording where each new tensor is created and closed, which costs a stack
   * trace for each call. A use after close then reports both locations.
   *
   * @param enabled false by default, unless the system property {@code isomer.trackOrigins} is true
   */
  void trackOrigins(boolean enabled);

  /**
   * Lists the tensors that were created under {@link #trackOrigins} and never closed.
   *
   * @return those still open, followed by the latest 1,000 that were garbage-collected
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
          .map(frame -> "\n\tat " + frame)
          .collect(
              Collectors.joining("", tensor + (collected ? " was never closed" : " is open"), ""));
    }
  }
}
