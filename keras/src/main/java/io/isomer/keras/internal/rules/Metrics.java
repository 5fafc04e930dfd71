package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * The classes of {@code keras.metrics}. Each is sums that a batch adds to, and a result of those.
 */
public final class Metrics {
  /** The targets y and predictions p of a batch, with its sample weights and its mask. */
  public record Seen(
      Config c, Tensor y, Tensor p, @Nullable Tensor weights, @Nullable Tensor mask) {
    Backend k() {
      return p.backend();
    }

    /** The targets, predictions and weights, in float32 and with the same shape. */
    List<Tensor> elements(Tensor predictions) {
      List<Tensor> both = Losses.aligned(y.cast(DType.FLOAT32), predictions.cast(DType.FLOAT32));
      Shape shape = both.get(1).shape();
      Tensor each =
          weights == null
              ? k().ones(Shape.scalar())
              : Dims.extended(weights.cast(DType.FLOAT32), shape.numDimensions());
      return List.of(
          k().broadcastTo(both.get(0), shape), both.get(1), k().broadcastTo(each, shape));
    }
  }

  public record Rule(
      Function<Seen, Tensor> sums,
      ToDoubleBiFunction<Config, double[]> result,
      boolean higherIsBetter) {}

  public static final Table<Rule> TABLE =
      new Table<>("metric", "keras.metrics", "name=null dtype=null ~reduction");

  static {
    Losses.SHARED.forEach(
        loss -> TABLE.add(loss.names(), loss.options(), mean(loss.rule(), false)));
    TABLE.add("LogCoshError log_cosh", "", mean(Losses::logCosh, false));
    TABLE.add("CosineSimilarity", "axis=-1", mean(Losses::cosine, true));
    TABLE.add("Accuracy", "", mean((k, c, y, p) -> k.equal(y, p), true));
    TABLE.add(
        "BinaryAccuracy",
        "threshold=0.5",
        mean((k, c, y, p) -> k.equal(y, k.greater(p, c.number("threshold"))), true));
    TABLE.add(
        "CategoricalAccuracy",
        "",
        mean((k, c, y, p) -> k.equal(k.argmax(y, -1), k.argmax(p, -1)), true));
    TABLE.add(
        "SparseCategoricalAccuracy",
        "",
        mean((k, c, y, p) -> k.equal(labels(y, p), k.argmax(p, -1)), true));
    TABLE.add(
        "TopKCategoricalAccuracy",
        "k=5",
        mean((k, c, y, p) -> inTop(k, c, k.argmax(y, -1), p), true));
    TABLE.add(
        "SparseTopKCategoricalAccuracy",
        "k=5 !from_sorted_ids=false",
        mean((k, c, y, p) -> inTop(k, c, labels(y, p), p), true));
    Rule squares = mean((k, c, y, p) -> k.square(y.minus(p)), false);
    TABLE.add(
        "RootMeanSquaredError",
        "",
        new Rule(
            seen -> squares.sums.apply(new Seen(seen.c, seen.y, seen.p, seen.weights, null)),
            (c, sums) -> Math.sqrt(ratio(sums[0], sums[1])),
            false));
    TABLE.add(
        "R2Score",
        "class_aggregation=uniform_average !num_regressors=0",
        new Rule(Metrics::regression, Metrics::r2, true));
    Confusions.addTo(TABLE);
  }

  private Metrics() {}

  /** The weighted mean of a function's values. */
  public static Rule mean(Losses.Rule function, boolean higherIsBetter) {
    return new Rule(
        seen -> weightedSums(seen, Dims.wide(Losses.values(function, seen.c, seen.y, seen.p))),
        (c, sums) -> ratio(sums[0], sums[1]),
        higherIsBetter);
  }

  /** Each row counts once, whatever its size, times the mean of its weights. */
  private static Tensor weightedSums(Seen seen, Tensor given) {
    Backend k = seen.k();
    Tensor values = Dims.extended(given, 1);
    Tensor weights = k.ones(Shape.of(Dims.dim(values, 0)), values.dtype());
    for (Tensor factor : Stream.of(seen.weights, seen.mask).filter(Objects::nonNull).toList()) {
      int rank = Math.max(values.rank(), factor.rank());
      values = Dims.extended(values, rank);
      weights =
          Dims.extended(weights, rank).times(Dims.extended(factor.cast(values.dtype()), rank));
    }
    Tensor weighted = values.times(Dims.extended(weights, values.rank()));
    return k.stack(List.of(k.mean(weighted), k.mean(weights))).times(Dims.dim(values, 0));
  }

  static double ratio(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
  }

  private static Tensor labels(Tensor y, Tensor p) {
    return y.cast(DType.INT32).reshape(Dims.between(p, 0, -1));
  }

  private static Tensor inTop(Backend k, Config c, Tensor labels, Tensor p) {
    return k.inTopK(labels.reshape(-1), p.reshape(-1, Dims.dim(p, -1)), c.positive("k"))
        .reshape(Dims.of(labels));
  }

  /**
   * For each column: the weights, and the weighted targets, their squares and the squared errors.
   */
  private static Tensor regression(Seen seen) {
    Backend k = seen.k();
    List<Tensor> all = seen.elements(seen.p).stream().map(x -> x.cast(DType.FLOAT64)).toList();
    Tensor y = all.get(0);
    Tensor terms =
        k.stack(List.of(k.onesLike(y), y, k.square(y), k.square(y.minus(all.get(1)))), -1);
    return k.sum(terms.times(k.expandDims(all.get(2), -1)), 0);
  }

  private static double r2(Config c, double[] sums) {
    boolean byVariance =
        c.has("class_aggregation")
            && c.choice("class_aggregation", "uniform_average", "variance_weighted_average")
                .startsWith("variance");
    double scores = 0;
    double weights = 0;
    for (int i = 0; i < sums.length; i += 4) {
      double variation = sums[i + 2] - sums[i + 1] * sums[i + 1] / sums[i];
      double weight = byVariance ? variation : 1;
      scores += variation == 0 ? 0 : weight * (1 - sums[i + 3] / variation);
      weights += weight;
    }
    return ratio(scores, weights);
  }
}
