package io.isomer;

import io.isomer.internal.calls.DeviceBinding;
import io.isomer.internal.types.Checks;
import io.isomer.spi.Engine;
import io.isomer.spi.EngineProvider;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds and starts backends. Each call starts a new one, which the caller closes. */
public final class Backends {
  private Backends() {}

  /**
   * Starts the backend that the environment variable {@code ISOMER_BACKEND} names or, without it,
   * the best one that starts. If a better one fails, a warning in the {@link System.Logger} named
   * {@code io.isomer} says why.
   *
   * @throws BackendUnavailableException if none starts
   */
  public static Backend load() {
    String wanted = System.getenv("ISOMER_BACKEND");
    if (wanted != null && !wanted.isBlank()) {
      return load(wanted.strip());
    }
    List<String> failures = new ArrayList<>();
    for (EngineProvider provider : providers()) {
      try {
        Backend backend = load(provider);
        if (!failures.isEmpty()) {
          System.getLogger("io.isomer")
              .log(
                  System.Logger.Level.WARNING,
                  "using the backend "
                      + backend.name()
                      + ", because "
                      + String.join("; ", failures));
        }
        return backend;
      } catch (BackendUnavailableException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
    }
    throw new BackendUnavailableException(
        failures.isEmpty()
            ? "no backend found: add io.isomer:isomer-backend-reference or io.isomer:isomer-backend-tensorflow"
            : String.join("; ", failures),
        null);
  }

  /**
   * Starts the backend of this name, such as {@code reference} or {@code tensorflow}.
   *
   * @throws IllegalArgumentException if no backend has the name
   * @throws BackendUnavailableException if it cannot start
   */
  public static Backend load(String name) {
    List<EngineProvider> found = providers();
    for (EngineProvider provider : found) {
      if (provider.name().equals(name)) {
        return load(provider);
      }
    }
    throw new IllegalArgumentException(
        "load: no backend is named \""
            + name
            + "\"; found "
            + found.stream().map(EngineProvider::name).toList()
            + ". Is its jar on the class path?");
  }

  /**
   * Starts the backend of one of the {@link #providers()}.
   *
   * @throws BackendUnavailableException if it cannot start
   */
  public static Backend load(EngineProvider provider) {
    Checks.required(provider, "load: provider");
    try {
      return of(provider.open());
    } catch (BackendUnavailableException e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw new BackendUnavailableException(
          "backend " + provider.name() + " failed to start: " + e, e);
    }
  }

  /**
   * The backend over an engine of your own, or a wrapper around one. The engine is closed when the
   * backend is closed or garbage-collected.
   */
  public static Backend of(Engine<?> engine) {
    return DeviceBinding.open(engine);
  }

  /**
   * The backends that this thread's context class loader, or else Isomer's own, can see, best
   * first.
   */
  public static List<EngineProvider> providers() {
    List<EngineProvider> found = providers(Thread.currentThread().getContextClassLoader());
    return found.isEmpty() ? providers(Backends.class.getClassLoader()) : found;
  }

  /**
   * The backends that a class loader can see, best first. One whose provider cannot be made is
   * listed under the name {@code unloadable}, and says why when it is loaded.
   */
  public static List<EngineProvider> providers(@Nullable ClassLoader loader) {
    List<EngineProvider> found = new ArrayList<>();
    Set<String> failures = new HashSet<>();
    Iterator<EngineProvider> candidates =
        ServiceLoader.load(EngineProvider.class, loader).iterator();
    while (true) {
      try {
        if (!candidates.hasNext()) {
          break;
        }
        found.add(candidates.next());
      } catch (ServiceConfigurationError | LinkageError e) {
        // ServiceLoader does not promise to move past a failure.
        if (!failures.add(e.toString())) {
          break;
        }
        found.add(new Unloadable(e));
      }
    }
    found.sort(Comparator.comparingInt(EngineProvider::priority).reversed());
    return List.copyOf(found);
  }

  private record Unloadable(Throwable failure) implements EngineProvider {
    @Override
    public String name() {
      return "unloadable";
    }

    @Override
    public int priority() {
      return Integer.MIN_VALUE;
    }

    @Override
    public Engine<?> open() {
      throw new BackendUnavailableException(
          "a backend's provider failed to load: " + failure, failure);
    }
  }
}
