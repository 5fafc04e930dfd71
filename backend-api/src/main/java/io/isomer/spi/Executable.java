package io.isomer.spi;

import java.util.List;

/**
 * A {@link Program} that an {@link Engine} has compiled. Many threads may run it at once. It may
 * change how it runs by the number of its runs, but never by the clock.
 *
 * @param <S> the engine's own handle on a tensor's elements
 */
public interface Executable<S> extends AutoCloseable {
  /**
   * Runs it, and leaves the arguments unchanged. Each result is new storage, which Isomer releases,
   * or else the very object of an argument, a constant or an earlier result.
   *
   * @param arguments those that are not constants
   * @throws InvalidValueException if any step met an index out of range or a negative integer power
   * @throws io.isomer.MemoryLimitException if memory runs out
   */
  List<S> run(List<S> arguments);

  /**
   * Does now whatever optimizing it would put off until it has run often, so that all runs round
   * alike. Isomer calls it at most once, before the first run.
   */
  default void skipWarmUp() {}

  /**
   * Frees it. This happens once, on any thread, when no run is left and before its constants are
   * released.
   */
  @Override
  default void close() {}
}
