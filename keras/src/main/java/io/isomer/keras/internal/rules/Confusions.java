package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The metrics that count right and wrong predictions. Like Keras's, they take no mask. */
final class Confusions {
  /** The weights of the predictions above a threshold and not, by whether they are right. */
  private record Counts(double tp, double fp, double tn, double fn) {
    double precision() {
      return Metrics.ratio(tp, tp + fp);
    }

    double recall() {
      return Metrics.ratio(tp, tp + fn);
    }

    double specificity() {
      return Metrics.ratio(tn, tn + fp);
    }
  }

  private Confusions() {}

  static void addTo(Table<Metrics.Rule> table) {
    String one = "thresholds=null !top_k=null class_id=null";
    table.add("Precision", one, atThresholds(Counts::precision, true));
    table.add("Recall", one, atThresholds(Counts::recall, true));
    table.add("TruePositives", "thresholds=null", atThresholds(Counts::tp, true));
    table.add("TrueNegatives", "thresholds=null", atThresholds(Counts::tn, true));
    table.add("FalsePositives", "thresholds=null", atThresholds(Counts::fp, false));
    table.add("FalseNegatives", "thresholds=null", atThresholds(Counts::fn, false));
    table.add(
        "AUC",
        "num_thresholds=200 thresholds=null curve=ROC from_logits=false !summation_method=interpolation"
            + " multi_label=false num_labels=null !label_weights=null",
        new Metrics.Rule(Confusions::histogram, Confusions::meanArea, true));
    addBest(table, "PrecisionAtRecall", Counts::precision, "recall", Counts::recall);
    addBest(table, "RecallAtPrecision", Counts::recall, "precision", Counts::precision);
    addBest(table, "SensitivityAtSpecificity", Counts::recall, "specificity", Counts::specificity);
    addBest(table, "SpecificityAtSensitivity", Counts::specificity, "sensitivity", Counts::recall);
    table.add(
        "F1Score",
        "average=null threshold=null",
        new Metrics.Rule(Confusions::byClass, Confusions::fScore, true));
    table.add(
        "FBetaScore",
        "average=null threshold=null beta=1.0",
        new Metrics.Rule(Confusions::byClass, Confusions::fScore, true));
    Metrics.Rule overlap =
        new Metrics.Rule(Confusions::matrix, Confusions::intersectionOverUnion, true);
    String classes = "num_classes ignore_class=null axis=-1 ";
    String sparse = classes + "sparse_y_true=true sparse_y_pred=true";
    table.add("MeanIoU", sparse, overlap);
    table.add("IoU", sparse + " target_class_ids", overlap);
    table.add("OneHotMeanIoU", classes + "sparse_y_pred=false", overlap);
    table.add("OneHotIoU", classes + "sparse_y_pred=false target_class_ids", overlap);
    table.add("BinaryIoU", "target_class_ids=[0,1] threshold=0.5", overlap);
  }

  /** The best of one rate, over the thresholds at which another is high enough. */
  private static void addBest(
      Table<Metrics.Rule> table,
      String name,
      ToDoubleFunction<Counts> wanted,
      String least,
      ToDoubleFunction<Counts> bounded) {
    table.add(
        name,
        least + " num_thresholds=200 class_id=null",
        new Metrics.Rule(
            Confusions::histogram,
            (c, sums) ->
                counts(sums).stream()
                    .filter(at -> (float) bounded.applyAsDouble(at) >= (float) c.number(least))
                    .mapToDouble(wanted)
                    .max()
                    .orElse(0),
            true));
  }

  private static Metrics.Rule atThresholds(
      ToDoubleFunction<Counts> result, boolean higherIsBetter) {
    return new Metrics.Rule(
        Confusions::histogram,
        (c, sums) -> counts(sums).stream().mapToDouble(result).average().orElseThrow(),
        higherIsBetter);
  }

  private static double[] thresholds(Config c) {
    if (!c.has("num_thresholds") || c.positive("num_thresholds") == 1) {
      return c.has("thresholds")
          ? Arrays.stream(c.numbers("thresholds")).sorted().toArray()
          : new double[] {0.5};
    }
    int count = c.positive("num_thresholds");
    DoubleStream inner =
        c.has("thresholds")
            ? Arrays.stream(c.numbers("thresholds"))
            : IntStream.range(1, count - 1).mapToDouble(i -> i / (count - 1.0));
    double margin = c.has("curve") ? Dims.EPSILON : 0;
    return DoubleStream.concat(inner, DoubleStream.of(-margin, 1 + margin)).sorted().toArray();
  }

  /**
   * For each number of thresholds that a prediction passes, the weights of the false and the true
   * labels. With multi_label, each column has its own.
   */
  private static Tensor histogram(Metrics.Seen seen) {
    Backend k = seen.k();
    Config c = seen.c();
    double[] thresholds = thresholds(c);
    List<Tensor> all =
        seen.elements(c.flag("from_logits") ? k.sigmoid(seen.p()) : seen.p()).stream()
            .map(x -> (c.has("class_id") ? x.get("...", c.integer("class_id")) : x).reshape(-1))
            .toList();
    Tensor passed = k.searchsorted(k.array(thresholds, DType.FLOAT32), all.get(1));
    Tensor bins = passed.times(2).plus(k.notEqual(all.get(0), 0));
    long each = 2L * thresholds.length + 2;
    long columns = c.flag("multi_label") ? Dims.dim(seen.p(), -1) : 1;
    return k.segmentSum(
        all.get(2),
        columns == 1
            ? bins
            : bins.reshape(-1, columns).plus(k.arange(columns).times(each)).reshape(-1),
        columns * each);
  }

  private static List<Counts> counts(double[] histogram) {
    double[] sums = histogram.clone();
    for (int i = 2; i < sums.length; i++) {
      sums[i] += sums[i - 2];
    }
    int last = sums.length - 2;
    return IntStream.range(0, last / 2)
        .mapToObj(
            i ->
                new Counts(
                    sums[last + 1] - sums[2 * i + 1],
                    sums[last] - sums[2 * i],
                    sums[2 * i],
                    sums[2 * i + 1]))
        .toList();
  }

  private static double meanArea(Config c, double[] histograms) {
    int each = 2 * thresholds(c).length + 2;
    return IntStream.range(0, histograms.length / each)
        .mapToDouble(i -> area(c, Arrays.copyOfRange(histograms, i * each, (i + 1) * each)))
        .average()
        .orElseThrow();
  }

  private static double area(Config c, double[] histogram) {
    boolean roc = c.choice("curve", "ROC", "PR").equals("ROC");
    List<Counts> counts = counts(histogram);
    double area = 0;
    for (int i = 1; i < counts.size(); i++) {
      Counts a = counts.get(i - 1);
      Counts b = counts.get(i);
      if (roc) {
        area += Metrics.ratio(a.fp - b.fp, a.fp + a.tn) * (a.recall() + b.recall()) / 2;
      } else {
        // Between two thresholds, true positives grow in step with all positives.
        double positives = b.tp + b.fp;
        double slope = Metrics.ratio(a.tp - b.tp, a.tp + a.fp - positives);
        double growth = positives > 0 ? Math.log((a.tp + a.fp) / positives) : 0;
        area +=
            Metrics.ratio(slope * (a.tp - b.tp + (b.tp - slope * positives) * growth), b.tp + b.fn);
      }
    }
    return area;
  }

  /** For each class: the true positives, all that were predicted, and all that are true. */
  private static Tensor byClass(Metrics.Seen seen) {
    Backend k = seen.k();
    List<Tensor> all = seen.elements(seen.p());
    Tensor p = all.get(1);
    Tensor chosen =
        seen.c().has("threshold")
            ? k.greater(p, seen.c().number("threshold"))
            : k.logicalAnd(k.greaterEqual(p, k.max(p, -1, true)), k.greater(k.abs(p), 1e-9));
    Tensor predicted = all.get(2).times(chosen);
    Tensor terms =
        k.stack(List.of(predicted.times(all.get(0)), predicted, all.get(2).times(all.get(0))), -1);
    return k.sum(terms.reshape(-1, Dims.dim(p, -1), 3), 0);
  }

  private static double fScore(Config c, double[] given) {
    String average = c.has("average") ? c.choice("average", "micro", "macro", "weighted") : "macro";
    double[] sums = average.equals("micro") ? new double[3] : given;
    for (int i = 0; average.equals("micro") && i < given.length; i++) {
      sums[i % 3] += given[i];
    }
    double beta2 = c.has("beta") ? c.number("beta") * c.number("beta") : 1;
    double scores = 0;
    double weights = 0;
    for (int i = 0; i < sums.length; i += 3) {
      double weight = average.equals("weighted") ? sums[i + 2] : 1;
      scores += weight * Metrics.ratio((1 + beta2) * sums[i], sums[i + 1] + beta2 * sums[i + 2]);
      weights += weight;
    }
    return Metrics.ratio(scores, weights);
  }

  /** For each class: the intersection, all that were predicted, and all that are true. */
  private static Tensor matrix(Metrics.Seen seen) {
    Backend k = seen.k();
    Config c = seen.c();
    boolean binary = c.has("threshold");
    Tensor labels =
        binary || c.flag("sparse_y_true") ? seen.y() : k.argmax(seen.y(), c.integer("axis"));
    Tensor guesses =
        binary
            ? k.greaterEqual(seen.p().cast(DType.FLOAT32), c.number("threshold"))
            : c.flag("sparse_y_pred") ? seen.p() : k.argmax(seen.p(), c.integer("axis"));
    List<Tensor> all = new Metrics.Seen(c, labels, guesses, seen.weights(), null).elements(guesses);
    Tensor y = all.get(0).cast(DType.INT32).reshape(-1);
    Tensor p = all.get(1).cast(DType.INT32).reshape(-1);
    Tensor weights = all.get(2).reshape(-1);
    if (c.has("ignore_class")) {
      Tensor counts = k.notEqual(y, c.integer("ignore_class"));
      weights = weights.times(counts);
      y = k.where(counts, y, 0);
    }
    long classes = binary ? 2 : c.positive("num_classes");
    return k.stack(
        List.of(
            k.segmentSum(weights.times(k.equal(y, p)), y, classes),
            k.segmentSum(weights, p, classes),
            k.segmentSum(weights, y, classes)),
        -1);
  }

  private static double intersectionOverUnion(Config c, double[] sums) {
    IntStream classes =
        c.has("target_class_ids")
            ? Arrays.stream(c.integers("target_class_ids"))
            : IntStream.range(0, sums.length / 3);
    return classes
        .mapToDouble(i -> sums[3 * i] / (sums[3 * i + 1] + sums[3 * i + 2] - sums[3 * i]))
        .filter(score -> !Double.isNaN(score))
        .average()
        .orElse(0);
  }
}
