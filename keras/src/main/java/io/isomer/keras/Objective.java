package io.isomer.keras;

import io.isomer.Tensor;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Metrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The losses and the metrics of a model's outputs. */
final class Objective {
  final List<String> names;
  final List<@Nullable Loss> losses;
  final List<List<Metric>> metrics;

  /** The outputs that need a target. */
  private final int[] scored;

  /** A number in the logs, from sums that each batch adds to. */
  record Log(String name, ToDoubleFunction<double[]> result, boolean higherIsBetter) {}

  Objective(List<String> names, List<? extends @Nullable Loss> losses, List<List<Metric>> metrics) {
    this.names = names;
    this.losses = new ArrayList<>(losses);
    this.metrics =
        metrics.isEmpty() ? Collections.nCopies(names.size(), List.of()) : List.copyOf(metrics);
    if (losses.size() != names.size() || this.metrics.size() != names.size()) {
      throw new IllegalArgumentException(
          "the outputs "
              + names
              + " need a loss and a list of metrics each, but there are "
              + losses.size()
              + " and "
              + metrics.size());
    }
    this.scored =
        IntStream.range(0, names.size())
            .filter(i -> losses.get(i) != null || !this.metrics.get(i).isEmpty())
            .toArray();
  }

  /**
   * A batch's targets, and then any sample weights, with one of each for each output that is
   * scored.
   */
  List<Tensor> flatten(Batch batch) {
    List<Tensor> flat = new ArrayList<>(forScored(batch.targets(), "targets"));
    List<Tensor> weights = batch.sampleWeights();
    if (!weights.isEmpty()) {
      flat.addAll(
          weights.size() == 1
              ? Collections.nCopies(scored.length, weights.get(0))
              : forScored(weights, "sample weights"));
    }
    return flat;
  }

  private List<Tensor> forScored(List<Tensor> given, String what) {
    if (given.size() != names.size() && given.size() != scored.length) {
      throw new IllegalArgumentException(
          "the model has the outputs "
              + names
              + ", but the batch has "
              + given.size()
              + " "
              + what);
    }
    return given.size() == scored.length
        ? given
        : Arrays.stream(scored).mapToObj(given::get).toList();
  }

  private boolean hasSeveralLosses() {
    return losses.stream().filter(Objects::nonNull).count() > 1;
  }

  /** The loss of each output that has one, before it is weighted. */
  private List<Tensor> each(Pass pass, List<Tensor> outputs, List<Tensor> flat, boolean byRows) {
    List<Tensor> values = new ArrayList<>();
    for (int i = 0; i < scored.length; i++) {
      Loss loss = losses.get(scored[i]);
      Tensor p = outputs.get(scored[i]);
      try {
        if (loss != null) {
          values.add(loss.apply(flat.get(i), p, weights(flat, i), pass.masks.get(p), byRows));
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "the loss of " + names.get(scored[i]) + ": " + e.getMessage(), e);
      }
    }
    return values;
  }

  private @Nullable Tensor weights(List<Tensor> flat, int i) {
    return flat.size() > scored.length ? flat.get(scored.length + i) : null;
  }

  Tensor total(
      Pass pass, List<Tensor> outputs, List<Tensor> flat, List<Weight> trainable, boolean byRows) {
    Iterator<Tensor> each = each(pass, outputs, flat, byRows).iterator();
    return losses.stream()
        .filter(Objects::nonNull)
        .map(loss -> each.next().times(loss.weight))
        .reduce(pass.penalties(trainable), Tensor::plus);
  }

  /** What a batch adds to each of the {@link #logs} after the total loss. */
  List<Tensor> sums(Pass pass, List<Tensor> outputs, List<Tensor> flat) {
    List<Tensor> sums =
        new ArrayList<>(hasSeveralLosses() ? each(pass, outputs, flat, false) : List.of());
    for (int i = 0; i < scored.length; i++) {
      Tensor p = outputs.get(scored[i]);
      for (Metric metric : metrics.get(scored[i])) {
        sums.add(metric.sums(flat.get(i), p, weights(flat, i), pass.masks.get(p)));
      }
    }
    return sums;
  }

  /** The losses come first. Their sums are the loss times the rows, and the rows. */
  List<Log> logs() {
    List<Log> logs = new ArrayList<>();
    ToDoubleFunction<double[]> mean = sums -> sums[0] / sums[1];
    logs.add(new Log("loss", mean, false));
    IntStream.range(0, names.size())
        .filter(i -> hasSeveralLosses() && losses.get(i) != null)
        .forEach(i -> logs.add(new Log(names.get(i) + "_loss", mean, false)));
    Names unique = new Names();
    for (int i : scored) {
      Set<String> plain =
          metrics.get(i).stream()
              .filter(metric -> !metric.isWeighted)
              .map(Metric::name)
              .collect(Collectors.toSet());
      for (Metric metric : metrics.get(i)) {
        Table.Bound<Metrics.Rule> bound = metric.bound("binary_");
        String name =
            (names.size() > 1 ? names.get(i) + "_" : "")
                + (metric.isWeighted && plain.contains(metric.name()) ? "weighted_" : "")
                + metric.name();
        logs.add(
            new Log(
                unique.next(name),
                sums -> bound.value().result().applyAsDouble(bound.config(), sums),
                bound.value().higherIsBetter()));
      }
    }
    return logs;
  }
}
