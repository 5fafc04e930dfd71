package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Literals;
import io.isomer.keras.internal.Table;
import java.util.List;
import org.tensorflow.ndarray.Shape;

/** The classes of {@code keras.losses}, each as the function that gives the loss of each row. */
public final class Losses {
  /** Of the targets y and the predictions p. */
  public interface Rule {
    Tensor of(Backend k, Config c, Tensor y, Tensor p);
  }

  private static final String ENTROPY = "from_logits=false label_smoothing=0 axis=-1";
  private static final String FOCAL = ENTROPY + " alpha=0.25 gamma=2";

  public static final Table<Rule> TABLE =
      new Table<>("loss", "keras.losses", "name=null dtype=null reduction=sum_over_batch_size");

  /** What {@link Metrics} has too. */
  record Shared(String names, String options, Rule rule) {}

  static final List<Shared> SHARED =
      List.of(
          new Shared("MeanSquaredError mse", "", (k, c, y, p) -> k.mean(k.square(y.minus(p)), -1)),
          new Shared("MeanAbsoluteError mae", "", (k, c, y, p) -> k.mean(k.abs(y.minus(p)), -1)),
          new Shared(
              "MeanAbsolutePercentageError mape",
              "",
              (k, c, y, p) ->
                  k.mean(k.abs(y.minus(p).div(k.maximum(k.abs(y), Dims.EPSILON))), -1).times(100)),
          new Shared(
              "MeanSquaredLogarithmicError msle",
              "",
              (k, c, y, p) ->
                  k.mean(
                      k.square(
                          k.log1p(k.maximum(p, Dims.EPSILON))
                              .minus(k.log1p(k.maximum(y, Dims.EPSILON)))),
                      -1)),
          new Shared("Hinge", "", (k, c, y, p) -> k.mean(hinge(k, y, p), -1)),
          new Shared("SquaredHinge", "", (k, c, y, p) -> k.mean(k.square(hinge(k, y, p)), -1)),
          new Shared(
              "CategoricalHinge",
              "",
              (k, c, y, p) ->
                  k.maximum(
                      k.max(Dims.complement(y).times(p), -1).minus(k.sum(y.times(p), -1)).plus(1),
                      0)),
          new Shared("KLDivergence kld kullback_leibler_divergence", "", Losses::divergence),
          new Shared(
              "Poisson",
              "",
              (k, c, y, p) -> k.mean(p.minus(y.times(k.log(p.plus(Dims.EPSILON)))), -1)),
          new Shared(
              "BinaryCrossentropy bce",
              ENTROPY,
              (k, c, y, p) ->
                  k.mean(
                      k.binaryCrossentropy(smoothed(c, y, 2), p, c.flag("from_logits")),
                      c.integer("axis"))),
          new Shared(
              "CategoricalCrossentropy",
              ENTROPY,
              (k, c, y, p) ->
                  k.categoricalCrossentropy(
                      smoothed(c, y, Dims.dim(y, -1)),
                      p,
                      c.flag("from_logits"),
                      c.integer("axis"))),
          new Shared(
              "SparseCategoricalCrossentropy",
              "from_logits=false ignore_class=null axis=-1",
              Losses::sparse));

  static {
    SHARED.forEach(loss -> TABLE.add(loss.names, loss.options, loss.rule));
    TABLE.add("CosineSimilarity", "axis=-1", (k, c, y, p) -> cosine(k, c, y, p).unaryMinus());
    TABLE.add("Huber huber_loss", "delta=1", Losses::huber);
    TABLE.add("LogCosh", "", Losses::logCosh);
    TABLE.add(
        "BinaryFocalCrossentropy", FOCAL + " apply_class_balancing=false", Losses::binaryFocal);
    TABLE.add("CategoricalFocalCrossentropy", FOCAL, Losses::categoricalFocal);
    TABLE.add("CategoricalGeneralizedCrossEntropy", "q=0.5", Losses::generalized);
    TABLE.add("Dice", "axis=null", (k, c, y, p) -> overlap(k, c, y, p, 0.5, 0.5, Dims.EPSILON / 2));
    TABLE.add(
        "Tversky",
        "alpha=0.5 beta=0.5 axis=null",
        (k, c, y, p) -> overlap(k, c, y, p, c.number("alpha"), c.number("beta"), Dims.EPSILON));
    TABLE.add("CTC", "", Losses::ctc);
  }

  private Losses() {}

  /** Keras's rule for two ranks that differ by a last axis of length 1. */
  public static List<Tensor> aligned(Tensor a, Tensor b) {
    if (b.rank() == a.rank() + 1) {
      List<Tensor> swapped = aligned(b, a);
      return List.of(swapped.get(1), swapped.get(0));
    } else if (a.rank() != b.rank() + 1 || Dims.dim(a, -1) != 1) {
      return List.of(a, b);
    }
    return b.rank() == 1
        ? List.of(a, Dims.extended(b, 2))
        : List.of(a.reshape(Dims.between(a, 0, -1)), b);
  }

  /** A rule's values, in float32 or wider. */
  public static Tensor values(Rule rule, Config c, Tensor y, Tensor p) {
    Tensor wide = Dims.wide(p);
    List<Tensor> both = aligned(y.cast(wide.dtype()), wide);
    return rule.of(p.backend(), c, both.get(0), both.get(1));
  }

  /** What a name such as "accuracy" stands for, by the shapes. */
  public static String variety(Tensor y, Tensor p) {
    if (p.rank() < 2 || Dims.dim(p, -1) == 1) {
      return "binary_";
    }
    return y.rank() < p.rank() || Dims.dim(y, -1) == 1 ? "sparse_categorical_" : "categorical_";
  }

  private static Tensor smoothed(Config c, Tensor y, long classes) {
    double share = c.number("label_smoothing");
    return share == 0 ? y : y.times(1 - share).plus(share / classes);
  }

  /** Labels that are all 0 or 1 stand for -1 and 1. */
  private static Tensor hinge(Backend k, Tensor y, Tensor p) {
    Tensor signs =
        k.where(k.all(k.logicalOr(k.equal(y, 0), k.equal(y, 1))), y.times(2).minus(1), y);
    return k.maximum(Dims.complement(signs.times(p)), 0);
  }

  private static Tensor divergence(Backend k, Config c, Tensor y, Tensor p) {
    Tensor target = k.clip(y, Dims.EPSILON, 1);
    return k.sum(target.times(k.log(target.div(k.clip(p, Dims.EPSILON, 1)))), -1);
  }

  private static Tensor sparse(Backend k, Config c, Tensor y, Tensor p) {
    int axis = c.integer("axis");
    Tensor labels = y.rank() == p.rank() && Dims.dim(y, axis) == 1 ? k.squeeze(y, axis) : y;
    // A negative label costs nothing.
    Tensor kept =
        c.has("ignore_class")
            ? k.where(k.equal(labels, c.integer("ignore_class")), -1, labels)
            : labels;
    return k.sparseCategoricalCrossentropy(kept, p, c.flag("from_logits"), axis);
  }

  static Tensor cosine(Backend k, Config c, Tensor y, Tensor p) {
    int[] axes = c.integers("axis");
    return k.sum(k.normalize(y, axes).times(k.normalize(p, axes)), axes);
  }

  private static Tensor huber(Backend k, Config c, Tensor y, Tensor p) {
    double delta = c.number("delta");
    Tensor error = k.abs(p.minus(y));
    return k.mean(
        k.where(
            k.lessEqual(error, delta),
            k.square(error).times(0.5),
            error.minus(delta / 2).times(delta)),
        -1);
  }

  static Tensor logCosh(Backend k, Config c, Tensor y, Tensor p) {
    Tensor error = p.minus(y);
    return k.mean(error.plus(k.softplus(error.times(-2))).minus(Math.log(2)), -1);
  }

  private static Tensor binaryFocal(Backend k, Config c, Tensor labels, Tensor given) {
    Tensor y = smoothed(c, labels, 2);
    Tensor p = c.flag("from_logits") ? k.sigmoid(given) : given;
    Tensor missed = y.times(Dims.complement(p)).plus(Dims.complement(y).times(p));
    Tensor losses = k.power(missed, c.number("gamma")).times(k.binaryCrossentropy(y, p));
    double alpha = c.number("alpha");
    return k.mean(
        c.flag("apply_class_balancing")
            ? losses.times(y.times(2 * alpha - 1).plus(1 - alpha))
            : losses,
        c.integer("axis"));
  }

  private static Tensor categoricalFocal(Backend k, Config c, Tensor y, Tensor given) {
    int axis = c.integer("axis");
    Tensor p =
        k.clip(
            c.flag("from_logits") ? k.softmax(given, axis) : given.div(k.sum(given, axis, true)),
            Dims.EPSILON,
            1 - Dims.EPSILON);
    Tensor weights =
        k.power(Dims.complement(p), c.number("gamma"))
            .times(Literals.tensor(k, c.get("alpha"), p.dtype()));
    return k.sum(weights.times(smoothed(c, y, Dims.dim(y, -1))).times(k.log(p)), axis).unaryMinus();
  }

  private static Tensor generalized(Backend k, Config c, Tensor y, Tensor p) {
    Tensor right = k.takeAlongAxis(p, Dims.extended(y.cast(DType.INT32), p.rank()), -1);
    return Dims.complement(k.power(k.squeeze(right, -1), c.number("q"))).div(c.number("q"));
  }

  private static Tensor overlap(
      Backend k, Config c, Tensor y, Tensor p, double alpha, double beta, double epsilon) {
    int[] axes = c.has("axis") ? c.integers("axis") : null;
    Tensor both = k.sum(y.times(p), axes);
    Tensor errors =
        k.sum(
            y.times(Dims.complement(p)).times(alpha).plus(p.times(Dims.complement(y)).times(beta)),
            axes);
    return Dims.complement(both.div(both.plus(errors).plus(epsilon)));
  }

  private static Tensor ctc(Backend k, Config c, Tensor y, Tensor p) {
    Tensor labels = y.cast(DType.INT32);
    return k.ctcLoss(
        labels,
        p,
        k.sum(k.notEqual(labels, 0), -1),
        k.full(Shape.of(Dims.dim(p, 0)), Dims.dim(p, 1), DType.INT32));
  }
}
