package io.isomer;

import org.jspecify.annotations.Nullable;

/**
 * A slice of one axis for {@link Tensor#get}, like Python's {@code start:stop:step}. Negative
 * indices count from the end, and indices past the axis are clipped.
 *
 * @param start the first index, or null to start at the first element (the last, for a negative
 *     step)
 * @param stop the end, exclusive, or null to run to the end
 * @param step the distance between indices; not 0
 */
public record Span(@Nullable Long start, @Nullable Long stop, long step) {
  /** Returns the whole axis, {@code :}. */
  public static Span all() {
    return new Span(null, null, 1);
  }

  /** Returns the slice {@code start:stop}. */
  public static Span of(long start, long stop) {
    return new Span(start, stop, 1);
  }

  /** Returns the slice {@code start:}. */
  public static Span from(long start) {
    return new Span(start, null, 1);
  }

  /** Returns the slice {@code :stop}. */
  public static Span to(long stop) {
    return new Span(null, stop, 1);
  }

  /** Returns a copy with another step. */
  public Span withStep(long step) {
    return new Span(start, stop, step);
  }
}
