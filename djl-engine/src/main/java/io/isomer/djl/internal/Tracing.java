package io.isomer.djl.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The arrays from outside that a compiled block has taken as constants, and as they were then. */
final class Tracing {
  private final Map<Store, Long> versions = new ConcurrentHashMap<>();

  void noteRead(Store store) {
    if (store.origin != this) {
      versions.putIfAbsent(store, store.version());
    }
  }

  boolean isStale() {
    return versions.entrySet().stream()
        .anyMatch(read -> read.getKey().version() != read.getValue());
  }
}
