package io.isomer.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The figures of one run, by column and row. A column is a library, perhaps with a suffix. */
final class Results {
  static final List<String> PEERS = List.of("tf-java", "djl", "nd4j");
  static final String HUGE_PAGES = "+huge";
  static final String MEMORY = "+memory";

  private final Map<String, Double> least = new HashMap<>();

  void add(String column, Row row, double figure) {
    least.merge(column + row.key(), figure, Math::min);
  }

  /** The least figure, or NaN if there is none. On shared cores, noise only ever adds time. */
  double get(String column, Row row) {
    return least.getOrDefault(column + row.key(), Double.NaN);
  }

  double bestPeer(Row row, String suffix) {
    return PEERS.stream()
        .mapToDouble(peer -> get(peer + suffix, row))
        .filter(Double::isFinite)
        .min()
        .orElse(Double.NaN);
  }
}
