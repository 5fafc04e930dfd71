package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.internal.Json;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A model as functions of its weights, which go by the paths of {@link Model#getWeights}. It is
 * serializable, and runs on any backend. Layers of your own must be registered where it runs.
 */
public final class StatelessModel implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String json;
  private transient @Nullable Model built;

  StatelessModel(String json) {
    this.json = json;
  }

  private synchronized Model on(Backend k) {
    if (built == null || built.backend != k) {
      built = ModelReader.withoutWeights(k, Json.parse(json));
    }
    return built;
  }

  private static Function<Weight, Tensor> lookup(Model model, Map<String, Tensor> values) {
    WeightFiles.requireFit(model, values);
    Map<Weight, Tensor> byWeight = new HashMap<>();
    model.weightsByPath().forEach((path, weight) -> byWeight.put(weight, values.get(path)));
    return weight -> {
      Tensor value = byWeight.get(weight);
      if (value == null) {
        throw new IllegalArgumentException("it is stateful, so its rows depend on earlier batches");
      }
      return weight.trainable() ? value : model.backend.stopGradient(value);
    };
  }

  /** The outputs, in inference. */
  public List<Tensor> call(Backend k, Map<String, Tensor> weights, List<Tensor> inputs) {
    Model model = on(k);
    return model.run(new Pass(k, null, lookup(model, weights)), inputs);
  }

  /**
   * The loss of each row by itself, in training. Their mean is the batch's loss. Dropout draws from
   * the key and the row's values, so it does not depend on which rows are together.
   *
   * @param columns the inputs, the targets, and any sample weights
   * @throws IllegalArgumentException if a layer takes batch statistics, or the loss is no mean over
   *     rows
   */
  public Tensor losses(Backend k, Map<String, Tensor> weights, List<Tensor> columns, Tensor key) {
    Model model = on(k);
    Objective objective = model.trainer().objective;
    int inputs = Math.min(columns.size(), model.inputs().size());
    int targets = Math.min(columns.size(), inputs + model.outputs().size());
    Function<Weight, Tensor> values = lookup(model, weights);
    UnaryOperator<List<Tensor>> ofRow =
        row -> {
          List<Tensor> one = row.stream().map(x -> k.expandDims(x, 0)).toList();
          Batch batch =
              new Batch(
                  one.subList(0, inputs),
                  one.subList(inputs, targets),
                  one.subList(targets, one.size()));
          Pass pass =
              new Pass(
                  k,
                  row.stream().reduce(key, (own, x) -> k.random().foldIn(own, hash(k, x))),
                  values);
          return List.of(
              objective.total(
                  pass,
                  model.run(pass, batch.inputs()),
                  objective.flatten(batch),
                  model.trainableWeights(),
                  true));
        };
    return k.vectorizedMap(ofRow, columns).get(0);
  }

  /** Integer sums are exact in any order. The odd factors tell positions apart. */
  private static Tensor hash(Backend k, Tensor x) {
    Tensor bits = k.view(k.stopGradient(x).cast(DType.FLOAT32).reshape(-1), DType.UINT32);
    Tensor mixed = k.bitwiseXor(bits, k.rightShift(bits, 16));
    return k.sum(
            mixed.times(
                k.bitwiseOr(k.random().bits(k.random().key(0), bits.shape(), DType.UINT32), 1)))
        .cast(DType.UINT32);
  }

  /**
   * Takes a step of its optimizer, as {@link Optimizer#update} does, for the trainable weights, and
   * applies their constraints.
   */
  public void update(
      Backend k,
      Map<String, Tensor> weights,
      Map<String, Tensor> gradients,
      Map<String, Tensor> state) {
    Model model = on(k);
    Map<String, Weight> trainable = model.weightsByPath();
    trainable.values().retainAll(Set.copyOf(model.trainableWeights()));
    Map<String, Tensor> own = new LinkedHashMap<>(gradients);
    own.keySet().retainAll(trainable.keySet());
    Config config = model.optimizer().config();
    // These gradients are of the plain loss.
    Config inner = config.get("inner_optimizer") instanceof Config wrapped ? wrapped : config;
    new Optimizer(inner.without("loss_scale_factor")).update(k, weights, own, state);
    trainable.forEach(
        (path, weight) ->
            weights.computeIfPresent(path, (same, value) -> weight.constrained(value)));
  }
}
