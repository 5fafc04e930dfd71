package io.isomer.keras;

import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sums behind the losses and metrics of the batches so far. */
final class Totals {
  final List<double[]> sums = new ArrayList<>();
  private final List<Objective.Log> logs;

  Totals(List<Objective.Log> logs) {
    this.logs = logs;
  }

  /** A scalar is a loss, which counts by the rows of its batch. */
  void add(List<Tensor> results, long rows) {
    for (int i = 0; i < results.size(); i++) {
      Tensor result = results.get(i);
      double[] more =
          result.rank() == 0
              ? new double[] {result.toDouble() * rows, (double) rows}
              : result.toDoubleArray();
      if (i == sums.size()) {
        sums.add(new double[more.length]);
      }
      double[] sum = sums.get(i);
      Arrays.setAll(sum, j -> sum[j] + more[j]);
    }
  }

  Map<String, Double> results() {
    Map<String, Double> results = new LinkedHashMap<>();
    for (int i = 0; i < sums.size(); i++) {
      results.put(logs.get(i).name(), logs.get(i).result().applyAsDouble(sums.get(i)));
    }
    return results;
  }
}
