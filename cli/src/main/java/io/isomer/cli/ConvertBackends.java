package io.isomer.cli;

import io.isomer.Backend;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The backends of a conversion, each started when first needed: the one asked for or else the
 * reference, which starts at once and keeps subnormals, with TensorFlow for tensors that are too
 * large for it.
 */
final class ConvertBackends implements AutoCloseable {
  private final BackendFinder finder;
  private final @Nullable String wanted;
  private final Map<String, Target.Started> running = new HashMap<>();

  ConvertBackends(BackendFinder finder, @Nullable String wanted) {
    this.finder = finder;
    this.wanted = wanted;
  }

  /** The backend for a tensor that will take up to this many bytes. */
  Backend forSize(double bytes) throws IOException {
    Backend first = start(Objects.requireNonNullElse(wanted, "reference"));
    // A step holds its input and its result at once, and the collector needs room.
    long fits = Math.min(first.info().maxTensorBytes(), Runtime.getRuntime().maxMemory() / 3);
    return wanted != null || bytes <= (double) fits ? first : start("tensorflow");
  }

  private Backend start(String name) throws IOException {
    Target.Started started = running.get(name);
    if (started == null) {
      started = Target.named(finder, name, null).start();
      running.put(name, started);
    }
    return started.backend();
  }

  @Override
  public void close() {
    running.values().forEach(Target.Started::close);
  }
}
