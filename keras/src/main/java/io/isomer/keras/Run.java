package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.keras.internal.Dims;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** A call of {@link Model#fit} as it goes, which its callbacks see. */
public final class Run {
  final List<Map<String, Double>> epochs = new ArrayList<>();
  final Totals totals;

  /** The weights that early stopping may go back to. */
  final List<Variable> kept = new ArrayList<>();

  final FitOptions options;

  /** What tells its data from other data. */
  final String data;

  /** The batches of this epoch that it has trained on. */
  int step;

  private final Model model;
  private final Backend k;
  private final Trainer trainer;
  private final List<Objective.Log> logs;
  private final IntFunction<Iterable<Batch>> batches;
  private boolean stopped;

  Run(Model model, IntFunction<Iterable<Batch>> batches, FitOptions options, String data) {
    if (options.validationSplit > 0 && options.validation == null) {
      throw new IllegalArgumentException(
          "a validation split needs the rows as tensors; use withValidation");
    }
    this.model = model;
    this.k = model.backend;
    this.trainer = model.trainer();
    this.logs = trainer.explained(trainer.objective::logs);
    this.totals = new Totals(logs);
    this.batches = batches;
    this.options = options;
    this.data = data;
  }

  static Run ofRows(Model model, Batch all, FitOptions given) {
    Backend k = model.backend;
    FitOptions options = given;
    int rows = Math.toIntExact(all.rows());
    if (given.validationSplit > 0 && given.validation == null) {
      int first = (int) (rows * (1 - given.validationSplit));
      if (first == 0 || first == rows) {
        throw new IllegalArgumentException(
            rows + " rows are too few for a validation split of " + given.validationSplit);
      }
      options =
          given.withValidation(() -> all.get(Span.from(first)).split(given.batchSize).iterator());
      rows = first;
    }
    int count = rows;
    IntFunction<Iterable<Batch>> batches =
        epoch -> {
          Batch training = all.get(Span.to(count));
          if (!given.shuffles) {
            return training.split(given.batchSize);
          }
          Tensor order =
              k.random().permutation(k.random().foldIn(k.random().key(~given.seed), epoch), count);
          return training.parts(
              given.batchSize, (start, stop) -> training.get(order.get(Span.of(start, stop))));
        };
    String data =
        given.backup == null
            ? ""
            : count
                + " rows "
                + Backup.digest(all)
                + " in batches of "
                + given.batchSize
                + (given.shuffles ? ", shuffled" : "");
    return new Run(model, batches, options, data);
  }

  /** The model that trains. */
  public Model model() {
    return model;
  }

  /** The epochs that have ended. */
  public History history() {
    return new History(epochs);
  }

  /** The batches of this epoch so far. */
  public int step() {
    return step;
  }

  /** The loss and the metrics over those batches. */
  public Map<String, Double> logs() {
    return totals.results();
  }

  /** Makes this epoch the last, and ends it now. */
  public void stop() {
    stopped = true;
  }

  /** How many epochs have ended since a log was at its best. NaN is never the best. */
  public int epochsSinceBest(String log) {
    boolean higher =
        logs.stream()
            .anyMatch(
                each ->
                    each.higherIsBetter()
                        && (log.equals(each.name()) || log.equals("val_" + each.name())));
    double[] values = history().get(log);
    int best = -1;
    for (int i = 0; i < values.length; i++) {
      if (best < 0
          ? !Double.isNaN(values[i])
          : higher ? values[i] > values[best] : values[i] < values[best]) {
        best = i;
      }
    }
    return values.length - 1 - best;
  }

  void keepWeights() {
    kept.forEach(Variable::close);
    kept.clear();
    model.weights().forEach(weight -> kept.add(k.variable(weight.value())));
  }

  void restoreKeptWeights() {
    List<Weight> weights = model.weights();
    for (int i = 0; i < kept.size(); i++) {
      weights.get(i).set(kept.get(i).value());
    }
  }

  History fit() {
    Scope scope = k.scope();
    try (scope) {
      trainer.build();
      Backup backup = new Backup(this);
      io(backup::restore);
      while (epochs.size() < options.epochs && !stopped) {
        epoch(backup);
      }
      if (!epochs.isEmpty()) {
        trainer.optimizer.finalizeWeights(model.trainableWeights());
      }
      options.callbacks.forEach(callback -> io(() -> callback.onTrainEnd(this)));
      io(backup::delete);
      return history();
    } finally {
      kept.forEach(Variable::close);
    }
  }

  private void epoch(Backup backup) {
    Scope scope = k.scope();
    try (scope) {
      Iterable<Batch> all = batches.apply(epochs.size());
      ProgressBar bar =
          new ProgressBar(
              options.progress,
              "Epoch " + (epochs.size() + 1) + "/" + options.epochs,
              all instanceof Collection<?> known ? known.size() : 0);
      Tensor seed = k.random().key(options.seed);
      AtomicInteger taken = new AtomicInteger();
      Batch.forEach(
          k,
          all,
          () -> stopped,
          (batch, own) -> {
            // A run that is resumed has trained on the first ones.
            if (taken.incrementAndGet() > step) {
              totals.add(
                  trainer.run(Trainer.Task.TRAIN_WITH_METRICS, withClassWeights(batch), seed),
                  batch.rows());
              step++;
              options.callbacks.forEach(callback -> io(() -> callback.onBatchEnd(this)));
              if (!stopped && options.backupSteps > 0 && step % options.backupSteps == 0) {
                io(backup::save);
              }
              bar.update(step, totals::results);
            }
          });
      Map<String, Double> results = totals.results();
      if (options.validation != null) {
        trainer
            .evaluate(options.validation.apply(options.batchSize))
            .forEach((name, value) -> results.put("val_" + name, value));
      }
      bar.finish(step, results);
      epochs.add(Collections.unmodifiableMap(results));
      options.callbacks.forEach(callback -> io(() -> callback.onEpochEnd(this)));
      totals.sums.clear();
      step = 0;
      if (!stopped) {
        io(backup::save);
      }
    }
  }

  private Batch withClassWeights(Batch batch) {
    double[] weights = options.classWeights;
    if (weights == null) {
      return batch;
    } else if (batch.targets().size() != 1 || !batch.sampleWeights().isEmpty()) {
      throw new IllegalArgumentException("class weights need one target, and no sample weights");
    }
    Tensor y = batch.targets().get(0);
    long[] output = model.outputs().get(0).shape().asArray();
    boolean oneHot = y.rank() > 1 && y.rank() == output.length && Dims.dim(y, -1) > 1;
    Tensor classes = oneHot ? k.argmax(y, -1) : k.round(y).cast(DType.INT32);
    if (k.max(classes).toLong() >= weights.length) {
      throw new IllegalArgumentException(
          "there are "
              + weights.length
              + " class weights, but a row has the class "
              + k.max(classes).toLong());
    }
    return batch.withSampleWeights(k.take(k.array(weights, DType.FLOAT32), classes, 0));
  }

  private interface Action {
    void run() throws IOException;
  }

  private static void io(Action action) {
    try {
      action.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
