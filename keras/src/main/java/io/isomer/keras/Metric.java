package io.isomer.keras;

import io.isomer.Tensor;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Losses;
import io.isomer.keras.internal.rules.Metrics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of Keras's metrics, such as {@code Metric.of("AUC").with("curve", "PR")}. */
public final class Metric {
  /** A name or a config. A file's may be unknown, and then throws when it is used. */
  final Object identifier;

  final boolean isWeighted;

  Metric(Object identifier, boolean isWeighted) {
    this.identifier = identifier;
    this.isWeighted = isWeighted;
  }

  /** By its name in Keras, or the one that you registered. "accuracy" goes by the shapes. */
  public static Metric of(String name) {
    Metric metric = new Metric(name, false);
    metric.bound("binary_");
    return metric;
  }

  /** By its class in Keras, with the options that it needs, as MeanIoU does num_classes. */
  public static Metric of(String className, Map<String, ?> options) {
    return new Metric(Metrics.TABLE.get(Config.of(className).with(options)).given(), false);
  }

  /** Adds the mean of a function of your own, for {@link #of} and for files that name it. */
  public static Metric register(String name, boolean higherIsBetter, Loss.Function function) {
    Metrics.TABLE.register(
        name, Map.of(), Metrics.mean((k, c, y, p) -> function.apply(k, y, p), higherIsBetter));
    return of(name);
  }

  /** With an argument of its class in Keras changed, such as "name". */
  public Metric with(String option, @Nullable Object value) {
    if (goesByShape()) {
      throw new IllegalArgumentException(
          identifier + " takes no options; name its class, such as BinaryAccuracy");
    }
    return new Metric(
        Metrics.TABLE.get(Metrics.TABLE.get(identifier).given().with(option, value)).given(),
        isWeighted);
  }

  /** The same, but it takes the sample weights into account, as Keras's weighted_metrics do. */
  public Metric weighted() {
    return new Metric(identifier, true);
  }

  /** Its name in logs. */
  public String name() {
    if (identifier instanceof Config config) {
      return config.has("name") ? config.text("name") : Names.snakeCase(config.className());
    }
    return identifier.toString();
  }

  private boolean goesByShape() {
    return identifier instanceof String name && name.matches("(?i)acc(uracy)?|ce|crossentropy");
  }

  /** The varieties of accuracy differ only in their sums. */
  Table.Bound<Metrics.Rule> bound(String variety) {
    return Metrics.TABLE.get(
        goesByShape()
            ? variety + (name().matches("(?i)a.*") ? "accuracy" : "crossentropy")
            : identifier);
  }

  Tensor sums(Tensor y, Tensor p, @Nullable Tensor sampleWeights, @Nullable Tensor mask) {
    Table.Bound<Metrics.Rule> bound = bound(Losses.variety(y, p));
    return bound
        .value()
        .sums()
        .apply(new Metrics.Seen(bound.config(), y, p, isWeighted ? sampleWeights : null, mask));
  }
}
