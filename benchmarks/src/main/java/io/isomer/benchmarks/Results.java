package io.isomer.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The figures of one run, by column and row. A column is a library, perhaps with a suffix. */
final class Results {
  static final List<String> PEERS = List.of("tf-java", "djl", "nd4j");
  static final String HUGE_PAGES = "+huge";
  static final String MEMORY = "+memory";

  private final Map<String, List<Double>> samples = new HashMap<>();

  void add(String column, Row row, double figure) {
    samples.computeIfAbsent(column + row.key(), key -> new ArrayList<>()).add(figure);
  }

  /** The median, or NaN if it was not measured. */
  double get(String column, Row row) {
    double[] sorted =
        samples.getOrDefault(column + row.key(), List.of()).stream()
            .mapToDouble(Double::doubleValue)
            .sorted()
            .toArray();
    return sorted.length == 0
        ? Double.NaN
        : (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  double bestPeer(Row row, String suffix) {
    return PEERS.stream()
        .mapToDouble(peer -> get(peer + suffix, row))
        .filter(Double::isFinite)
        .min()
        .orElse(Double.NaN);
  }
}
