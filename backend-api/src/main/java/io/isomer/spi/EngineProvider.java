package io.isomer.spi;

import io.isomer.BackendInfo;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import java.util.ServiceLoader;

/**
 * Makes an {@link Engine} known to {@link Backends}, through {@link ServiceLoader}. Keep its
 * constructor trivial, and load native code in {@link #open()}.
 */
public interface EngineProvider {
  /** The name that users load it by; the same as in its {@link BackendInfo}. */
  String name();

  /** With no name given, the highest that starts is chosen: tensorflow is 100, reference 10. */
  default int priority() {
    return 0;
  }

  /**
   * Starts a new engine.
   *
   * @throws BackendUnavailableException if it cannot start, saying what to add
   */
  Engine<?> open();
}
