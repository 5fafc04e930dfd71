package io.isomer.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The figures of one run, by column and row. A column is a library, perhaps with a suffix. */
final class Results {
  static final List<String> PEERS = List.of("tf-java", "djl", "nd4j");
  static final String POOLED = "+pooled";
  static final String UNPOOLED = "+unpooled";
  static final String MEMORY = "+memory";

  private final Map<String, List<Double>> figures = new HashMap<>();

  void add(String column, Row row, double figure) {
    add(column, row.key(), figure);
  }

  void add(String column, String row, double figure) {
    figures.computeIfAbsent(column + row, key -> new ArrayList<>()).add(figure);
  }

  double get(String column, Row row) {
    return get(column, row.key());
  }

  /** The median, or NaN if there is no figure. */
  double get(String column, String row) {
    List<Double> sorted =
        figures.getOrDefault(column + row, List.of(Double.NaN)).stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  double best(List<String> columns, String row) {
    return columns.stream()
        .mapToDouble(column -> get(column, row))
        .filter(Double::isFinite)
        .min()
        .orElse(Double.NaN);
  }
}
