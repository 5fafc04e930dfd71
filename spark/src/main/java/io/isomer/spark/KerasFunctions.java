package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.Model;
import io.isomer.keras.StatelessModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.tensorflow.ndarray.Shape;

/** A Keras model as the functions that jobs run. */
final class KerasFunctions {
  /**
   * The weight that counts the steps, so that dropout differs between them. It is no float, and so
   * gets no gradient.
   */
  private static final String STEP = "isomer.step";

  private KerasFunctions() {}

  static RowFunction output(Model model, String name) {
    int index = model.outputNames().indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException(
          "the model has no output \"" + name + "\", only " + model.outputNames());
    }
    StatelessModel stateless = model.stateless();
    return (k, weights, columns) -> stateless.call(k, weights, columns).get(index);
  }

  /** Throws now for what would fail on the executors. */
  static RowFunction loss(Model model, List<TensorColumn> columns) {
    StatelessModel stateless = model.stateless();
    RowFunction loss =
        (k, weights, rows) -> {
          Map<String, Tensor> own = new HashMap<>(weights);
          Tensor step = own.remove(STEP);
          if (step == null) {
            throw new IllegalArgumentException(
                "a trainer of a Keras model needs the fit that takes the model");
          }
          return stateless.losses(k, own, rows, k.random().foldIn(k.random().key(0), step));
        };
    Backend k = model.backend();
    Scope scope = k.scope();
    try (scope) {
      List<Tensor> examples =
          columns.stream()
              .map(column -> k.zeros(Shape.of(column.dimsOf(2)), column.dtype()))
              .toList();
      k.evalShape(() -> List.of(loss.apply(k, weights(model), examples)));
      // The loss takes each row by itself, which would hide that the model mixes them.
      model.compiled().requireIndependentRows(examples.subList(0, model.inputs().size()));
    }
    return loss;
  }

  static Optimizer optimizer(Model model) {
    StatelessModel stateless = model.stateless();
    return (k, step, weights, gradients, state) -> {
      stateless.update(k, weights, gradients, state);
      // A run that resumes takes the rate that it is given then.
      state.remove("learning_rate");
      weights.put(STEP, k.array(step, DType.INT32));
    };
  }

  private static Map<String, Tensor> weights(Model model) {
    Map<String, Tensor> weights = model.getWeights();
    weights.put(STEP, model.backend().array(0));
    return weights;
  }

  static HostTensors download(Model model, boolean toTrain) {
    Scope scope = model.backend().scope();
    try (scope) {
      return HostTensors.of(toTrain ? weights(model) : model.getWeights());
    }
  }

  static void upload(HostTensors trained, Model model) {
    Scope scope = model.backend().scope();
    try (scope) {
      Map<String, Tensor> weights = trained.toTensors(model.backend());
      weights.remove(STEP);
      model.setWeights(weights);
    }
  }
}
