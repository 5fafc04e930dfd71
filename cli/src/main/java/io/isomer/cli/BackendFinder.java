package io.isomer.cli;

import io.isomer.Backends;
import io.isomer.conformance.internal.data.Text;
import io.isomer.spi.EngineProvider;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --jar} option, and the backends that can be found with it. */
final class BackendFinder {
  @Option(
      names = "--jar",
      paramLabel = "JAR",
      description =
          "A jar (or class folder) with another backend. Repeat it for the jars that the backend needs.")
  List<Path> jars = new ArrayList<>();

  private @Nullable List<EngineProvider> providers;
  private Set<String> builtIn = Set.of();

  /** Every backend found, best first. */
  List<EngineProvider> providers() throws IOException {
    if (providers == null) {
      ClassLoader own = BackendFinder.class.getClassLoader();
      providers = Backends.providers(own);
      builtIn =
          providers.stream()
              .map(provider -> provider.getClass().getName())
              .collect(Collectors.toSet());
      if (!jars.isEmpty()) {
        // The loader stays open: classes load from it for as long as the command runs.
        providers = Backends.providers(new URLClassLoader(urls(), own));
        requireNewNames(providers);
      }
    }
    return providers;
  }

  EngineProvider named(String name) throws IOException {
    List<EngineProvider> found = providers();
    for (EngineProvider provider : found) {
      if (provider.name().equalsIgnoreCase(name)) {
        return provider;
      }
    }
    throw new IllegalArgumentException(
        Text.unknown("backend", name, found.stream().map(EngineProvider::name).toList())
            + " isomer backends lists them, and --jar adds one");
  }

  boolean isFromJar(EngineProvider provider) {
    return !builtIn.contains(provider.getClass().getName());
  }

  private URL[] urls() throws IOException {
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      Path jar = jars.get(i);
      if (!Files.exists(jar)) {
        throw new IllegalArgumentException(jar + ": no such file or folder");
      }
      urls[i] = jar.toUri().toURL();
    }
    return urls;
  }

  private void requireNewNames(List<EngineProvider> found) {
    if (found.stream().noneMatch(this::isFromJar)) {
      throw new IllegalArgumentException(
          jars.get(0)
              + ": no backend is declared; a jar must name its provider in META-INF/services/"
              + EngineProvider.class.getName());
    }
    Set<String> taken =
        found.stream()
            .filter(provider -> !isFromJar(provider))
            .map(EngineProvider::name)
            .collect(Collectors.toSet());
    for (EngineProvider provider : found) {
      if (isFromJar(provider) && taken.contains(provider.name())) {
        throw new IllegalArgumentException(
            provider.getClass().getName()
                + ": the name "
                + provider.name()
                + " belongs to a built-in backend; choose another");
      }
    }
  }
}
