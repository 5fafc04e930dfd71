package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.spi.EngineProvider;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A backend to run on, perhaps on a named device.
 *
 * @param label its name in tables and reports
 * @param required whether it was asked for, so that the run cannot pass without it
 */
record Target(String label, EngineProvider provider, @Nullable String device, boolean required) {
  /** From {@code NAME} or {@code NAME@DEVICE}. */
  static Target named(BackendFinder finder, String spec, @Nullable String defaultDevice)
      throws IOException {
    int at = spec.indexOf('@');
    return of(
        finder.named(at < 0 ? spec : spec.substring(0, at)),
        at < 0 ? defaultDevice : spec.substring(at + 1),
        true);
  }

  /** The named backends or, if there are none, all that are found. */
  static List<Target> select(BackendFinder finder, List<String> specs, @Nullable String device)
      throws IOException {
    Set<Target> targets = new LinkedHashSet<>();
    for (String spec : specs) {
      targets.add(named(finder, spec, device));
    }
    if (specs.isEmpty()) {
      for (EngineProvider provider : finder.providers()) {
        targets.add(of(provider, device, finder.isFromJar(provider)));
      }
    }
    return List.copyOf(targets);
  }

  private static Target of(EngineProvider provider, @Nullable String device, boolean required) {
    return new Target(
        device == null ? provider.name() : provider.name() + "@" + device,
        provider,
        device,
        required);
  }

  /**
   * @throws BackendUnavailableException if it cannot start, or lacks the device
   */
  Started start() {
    Backend owner = Backends.load(provider);
    try {
      return new Started(owner, device == null ? owner : owner.on(device));
    } catch (IllegalArgumentException e) {
      owner.close();
      throw new BackendUnavailableException(String.valueOf(e.getMessage()), e);
    }
  }

  /** A running backend, bound to the target's device. */
  record Started(Backend owner, Backend backend) implements AutoCloseable {
    String description() {
      return backend.name() + " " + backend.info().version() + " on " + backend.device();
    }

    @Override
    public void close() {
      owner.close();
    }
  }
}
