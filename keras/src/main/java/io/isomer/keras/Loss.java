package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.rules.Losses;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of Keras's losses, such as {@code Loss.of("BinaryCrossentropy").with("from_logits", true)}.
 */
public final class Loss {
  /** A name or a config. A file's may be unknown, and then throws when it is used. */
  final Object identifier;

  final double weight;

  /** A loss or a metric of your own. */
  @FunctionalInterface
  public interface Function {
    /** Gives a number for each row, or for each step of each. */
    Tensor apply(Backend k, Tensor targets, Tensor predictions);
  }

  Loss(Object identifier, double weight) {
    this.identifier = identifier;
    this.weight = weight;
  }

  /**
   * By the name of its class or function in Keras, such as "mse", or the one that you registered.
   */
  public static Loss of(String name) {
    Losses.TABLE.get(name);
    return new Loss(name, 1);
  }

  /** Adds a loss of your own, for {@link #of} and for files that name it. */
  public static Loss register(String name, Function function) {
    Losses.TABLE.register(name, Map.of(), (k, c, y, p) -> function.apply(k, y, p));
    return of(name);
  }

  /** With an argument of its class in Keras changed. */
  public Loss with(String option, @Nullable Object value) {
    return new Loss(
        Losses.TABLE.get(Losses.TABLE.get(identifier).given().with(option, value)).given(), weight);
  }

  /** With its share in the total of a model that has several outputs. */
  public Loss weighted(double share) {
    return new Loss(identifier, share);
  }

  /** The loss of a batch. */
  public Tensor apply(Tensor targets, Tensor predictions) {
    return apply(targets, predictions, null, null, false);
  }

  /** If it is by rows, it throws unless the loss of a batch is the mean of its rows'. */
  Tensor apply(
      Tensor y, Tensor p, @Nullable Tensor sampleWeights, @Nullable Tensor given, boolean byRows) {
    Backend k = p.backend();
    boolean byShape = identifier.equals("crossentropy") || identifier.equals("ce");
    Table.Bound<Losses.Rule> bound =
        Losses.TABLE.get(byShape ? Losses.variety(y, p) + "crossentropy" : identifier);
    Config c = bound.config();
    String reduction =
        c.has("reduction")
            ? c.choice(
                "reduction",
                "sum_over_batch_size",
                "mean",
                "auto",
                "mean_with_sample_weight",
                "sum",
                "none")
            : "none";
    boolean sums = reduction.equals("sum") || reduction.equals("none");
    Tensor values = Losses.values(bound.value(), c, y, p);
    Tensor mask = given;
    if (c.has("ignore_class")) {
      Tensor kept = k.notEqual(y, c.integer("ignore_class")).reshape(Dims.of(values));
      mask = mask == null ? kept : k.logicalAnd(mask, kept);
    }
    if (byRows && (sums || mask != null || values.rank() == 0)) {
      throw new IllegalArgumentException(
          c.className()
              + " is not a mean over the rows here: it is a sum, has a mask, or is of the whole batch");
    }
    Tensor weights = sampleWeights == null ? null : sampleWeights.cast(values.dtype());
    if (mask != null) {
      Tensor seen = mask.cast(values.dtype());
      // The mean is over the steps that are not masked.
      seen = sums || reduction.endsWith("weight") ? seen : k.divideNoNan(seen, k.mean(seen));
      weights = weights == null ? seen : times(seen, weights);
    }
    if (weights != null) {
      values = times(values, weights);
    }
    if (weights != null && reduction.endsWith("weight")) {
      return k.divideNoNan(k.sum(values), k.sum(weights));
    }
    return sums ? k.sum(values) : k.mean(values);
  }

  /** Weights go with the first axes: a row's holds for all its steps. */
  private static Tensor times(Tensor values, Tensor weights) {
    int rank = Math.max(values.rank(), weights.rank());
    return Dims.extended(values, rank).times(Dims.extended(weights, rank));
  }
}
