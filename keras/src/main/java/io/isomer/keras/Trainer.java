package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A model's compiled steps of training and evaluation. */
final class Trainer {
  final Optimizer optimizer;
  final Objective objective;
  private final Model model;
  private final Backend k;
  private final List<Layer> layers;
  private final Map<Task, Compiled> steps = new EnumMap<>(Task.class);

  /** Which layers were trainable when the steps were traced. */
  private List<Boolean> thawed = List.of();

  enum Task {
    TRAIN,
    TRAIN_WITH_METRICS,
    EVALUATE
  }

  Trainer(Model model, Optimizer optimizer, Objective objective) {
    this.model = model;
    this.k = model.backend;
    this.optimizer = optimizer;
    this.objective = objective;
    optimizer.use(k);
    this.layers = List.copyOf(model.paths().keySet());
  }

  /** What a file's optimizer, loss or metrics lack shows here, and not when it is loaded. */
  <T> T explained(Supplier<T> action) {
    try {
      return action.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalStateException(
          model + ": " + e.getMessage() + ". Call compile to train it in another way", e);
    }
  }

  double trainOnBatch(Batch batch) {
    Scope scope = k.scope();
    try (scope) {
      return run(Task.TRAIN, batch, k.random().key(0)).get(0).toDouble();
    }
  }

  Map<String, Double> evaluate(Iterable<Batch> batches) {
    Totals totals = new Totals(explained(objective::logs));
    Scope scope = k.scope();
    try (scope) {
      Tensor seed = k.random().key(0);
      Batch.forEach(
          k,
          batches,
          () -> false,
          (batch, own) -> totals.add(run(Task.EVALUATE, batch, seed), batch.rows()));
    }
    return totals.results();
  }

  /** Gives the loss, and then the sums of the other logs. */
  List<Tensor> run(Task task, Batch batch, Tensor seed) {
    if (batch.inputs().size() != model.inputs().size()) {
      throw new IllegalArgumentException(
          model
              + " has the inputs "
              + model.inputNames()
              + ", but the batch has "
              + batch.inputs().size());
    } else if (batch.rows() == 0) {
      throw new IllegalArgumentException("the batch has no rows");
    }
    List<Tensor> arguments = new ArrayList<>(List.of(seed));
    arguments.addAll(batch.inputs());
    arguments.addAll(objective.flatten(batch));
    return compiled(task).apply(arguments);
  }

  private Compiled compiled(Task task) {
    List<Boolean> now = layers.stream().map(Layer::trainable).toList();
    if (!now.equals(thawed) || (task != Task.EVALUATE && optimizer.saved() != null)) {
      close(false);
      thawed = now;
    }
    return steps.computeIfAbsent(
        task,
        unused -> {
          List<Weight> weights = model.trainableWeights();
          if (task == Task.EVALUATE) {
            return k.compile(arguments -> step(task, weights, arguments));
          }
          build();
          // One path from the first step, so that a resumed run rounds as an unbroken one does.
          return k.compile(
              arguments -> step(task, weights, arguments),
              CompileOptions.defaults().withoutWarmUp());
        });
  }

  Map<String, Variable> build() {
    if (model.trainableWeights().isEmpty()) {
      throw new IllegalStateException(model + " has no trainable weights");
    }
    return explained(() -> optimizer.variables(k, model.trainableWeights()));
  }

  private List<Tensor> step(Task task, List<Weight> weights, List<Tensor> arguments) {
    int end = 1 + model.inputs().size();
    List<Tensor> targets = arguments.subList(end, arguments.size());
    boolean trains = task != Task.EVALUATE;
    Pass pass = new Pass(k, trains ? optimizer.key(k, arguments.get(0)) : null, null);
    List<Variable> variables = weights.stream().map(Weight::variable).toList();
    List<Tensor> results = new ArrayList<>();
    List<Tensor> outputs;
    List<Tensor> gradients;
    try (Tape tape = k.tape()) {
      tape.watch(trains ? variables : List.of());
      outputs = model.run(pass, arguments.subList(1, end));
      results.add(objective.total(pass, outputs, targets, weights, false));
      gradients =
          trains ? tape.gradients(optimizer.scaleLoss(results.get(0)), variables) : List.of();
    }
    if (trains) {
      optimizer.apply(gradients, weights);
    }
    if (task != Task.TRAIN) {
      results.addAll(objective.sums(pass, outputs, targets));
    }
    return results;
  }

  void close(boolean withOptimizer) {
    steps.values().forEach(Compiled::close);
    steps.clear();
    if (withOptimizer) {
      optimizer.close();
    }
  }
}
