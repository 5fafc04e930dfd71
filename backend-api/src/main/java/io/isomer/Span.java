package io.isomer;

import org.jspecify.annotations.Nullable;

/**
 * A slice of one axis for {@link Tensor#get}, as Python's {@code start:stop:step}. Negative ends
 * count from the end, and ends past the axis are clipped.
 *
 * @param start the first place, or null for the end that the step leaves from
 * @param stop the place before which it stops, or null to run to the end
 * @param step the distance between places; not 0
 */
public record Span(@Nullable Long start, @Nullable Long stop, long step) {
  /** The whole axis, {@code :}. */
  public static Span all() {
    return new Span(null, null, 1);
  }

  /** The places {@code start:stop}. */
  public static Span of(long start, long stop) {
    return new Span(start, stop, 1);
  }

  /** The places {@code start:}. */
  public static Span from(long start) {
    return new Span(start, null, 1);
  }

  /** The places {@code :stop}. */
  public static Span to(long stop) {
    return new Span(null, stop, 1);
  }

  /** The same ends with another step. */
  public Span withStep(long step) {
    return new Span(start, stop, step);
  }
}
