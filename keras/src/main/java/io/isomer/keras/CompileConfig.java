package io.isomer.keras;

import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.rules.Losses;
import io.isomer.keras.internal.rules.Metrics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A model's optimizer, losses and metrics, to and from a file's JSON. */
final class CompileConfig {
  private CompileConfig() {}

  static void read(Model model, @Nullable Object json, boolean keras2) {
    Map<String, @Nullable Object> stored = Trees.object(Serialized.value(json));
    Object optimizer =
        stored.getOrDefault(
            "optimizer_config",
            stored.getOrDefault("optimizer", stored.get("loss") == null ? null : "rmsprop"));
    if (optimizer == null) {
      return;
    }
    List<String> names = model.outputNames();
    List<@Nullable Object> given = perOutput(stored.get("loss"), names, false);
    List<@Nullable Object> weights = perOutput(stored.get("loss_weights"), names, false);
    List<@Nullable Loss> losses = new ArrayList<>();
    List<List<Metric>> metrics = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      Object loss = given.get(i);
      losses.add(
          loss == null
              ? null
              : new Loss(
                  identifier(loss, Losses.TABLE),
                  weights.get(i) instanceof Number weight ? weight.doubleValue() : 1));
      metrics.add(new ArrayList<>());
      for (String key : List.of("metrics", "weighted_metrics")) {
        for (Object metric :
            Trees.leaves(perOutput(stored.get(key), names, keras2).get(i), Object.class)) {
          Object own = keras2 && names.size() > 1 ? withoutPrefix(metric, names.get(i)) : metric;
          metrics
              .get(i)
              .add(new Metric(identifier(own, Metrics.TABLE), key.startsWith("weighted")));
        }
      }
    }
    Config config = optimizer instanceof Config own ? own : Config.of(optimizer.toString());
    model.setTrainer(
        new Optimizer(keras2 ? Keras2.optimizer(config) : config),
        new Objective(names, losses, metrics));
  }

  /** Keras 2 saves a metric's name with its output's in front, which logs would add again. */
  private static Object withoutPrefix(Object metric, String output) {
    return metric instanceof Config config
            && config.get("name") instanceof String name
            && name.startsWith(output + "_")
        ? config.with("name", name.substring(output.length() + 1))
        : metric;
  }

  /**
   * From a dictionary by name, a list in order, or one value for all.
   *
   * @param listIsForAll whether a list of single things holds for each output, as Keras 2's metrics
   *     do
   */
  private static List<@Nullable Object> perOutput(
      @Nullable Object value, List<String> names, boolean listIsForAll) {
    if (value instanceof Map<?, ?> byName && names.containsAll(byName.keySet())) {
      return names.stream().<@Nullable Object>map(byName::get).toList();
    } else if (value instanceof List<?> list
        && list.size() == names.size()
        && (!listIsForAll || list.stream().anyMatch(List.class::isInstance))) {
      return Trees.array(list);
    }
    return Collections.nCopies(names.size(), value);
  }

  /**
   * Unwraps a function, and gives a class of Keras 2 its module. What is unknown stays as it is.
   */
  private static Object identifier(Object stored, Table<?> table) {
    if (!(stored instanceof Config config)) {
      return stored;
    }
    Config unwrapped =
        config.get("fn") instanceof String function
            ? Config.of(function).with(config.without("fn").options())
            : config;
    try {
      return table
          .get("auto".equals(config.get("reduction")) ? unwrapped.without("reduction") : unwrapped)
          .given();
    } catch (IllegalArgumentException unknown) {
      return config;
    }
  }

  static Map<String, @Nullable Object> write(Trainer trainer) {
    Objective objective = trainer.objective;
    List<@Nullable Object> losses = new ArrayList<>();
    List<Double> weights = new ArrayList<>();
    for (Loss loss : objective.losses) {
      losses.add(loss == null ? null : saved(loss.identifier, Losses.TABLE));
      weights.add(loss == null ? 1 : loss.weight);
    }
    return Trees.of(
        "optimizer", trainer.optimizer.config(),
        "loss", losses.size() == 1 ? losses.get(0) : losses,
        "loss_weights",
            weights.stream().allMatch(weight -> weight == 1) ? null : Trees.single(weights),
        "metrics", metrics(objective, false),
        "weighted_metrics", metrics(objective, true));
  }

  private static @Nullable Object metrics(Objective objective, boolean weighted) {
    List<List<Object>> all =
        objective.metrics.stream()
            .map(
                own ->
                    own.stream()
                        .filter(metric -> metric.isWeighted == weighted)
                        .map(metric -> saved(metric.identifier, Metrics.TABLE))
                        .toList())
            .toList();
    return all.stream().allMatch(List::isEmpty) ? null : Trees.single(all);
  }

  /** A function of the user's is saved by name. */
  private static Object saved(Object identifier, Table<?> table) {
    return identifier instanceof Config config
            && config.module().equals(Table.USERS)
            && table.isRegistered(config.className())
        ? config.className()
        : identifier;
  }
}
