package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Moves weights against their gradients. It runs on the driver, in a scope of its own for each
 * step.
 */
@FunctionalInterface
public interface Optimizer {
  /**
   * Replaces entries of the weights and of the state. To resume from a checkpoint, it must keep
   * nothing anywhere else.
   *
   * @param step counts from 1
   * @param gradients the mean over the batch's rows, for each weight that is a float
   * @param state empty at the first step
   */
  void update(
      Backend k,
      long step,
      Map<String, Tensor> weights,
      Map<String, Tensor> gradients,
      Map<String, Tensor> state);

  /** Gradient descent, with a momentum from 0, which is none, to 1. */
  static Optimizer sgd(double learningRate, double momentum) {
    return (k, step, weights, gradients, state) ->
        gradients.forEach(
            (name, gradient) -> {
              Tensor velocity =
                  momentum == 0
                      ? gradient
                      : state.merge(
                          "velocity/" + name,
                          gradient,
                          (old, latest) -> old.times(momentum).plus(latest));
              weights.merge(name, velocity.times(learningRate), Tensor::minus);
            });
  }

  /** Keras's Adam, with its defaults: decays of 0.9 and 0.999, and an epsilon of 1e-7. */
  static Optimizer adam(double learningRate) {
    io.isomer.keras.Optimizer adam = io.isomer.keras.Optimizer.adam(learningRate);
    // The names in a checkpoint, and Keras's.
    Map<String, String> slots = Map.of("mean/", "momentum/", "power/", "velocity/");
    return (k, step, weights, gradients, state) -> {
      Map<String, Tensor> own = new HashMap<>(Map.of("iteration", k.array(step - 1, DType.INT32)));
      for (String name : gradients.keySet()) {
        slots.forEach(
            (saved, slot) -> own.compute(slot + name, (key, none) -> state.get(saved + name)));
      }
      adam.update(k, weights, gradients, own);
      for (String name : gradients.keySet()) {
        Stream.of("mean/", "power/")
            .forEach(saved -> state.put(saved + name, Maps.get(own, slots.get(saved) + name)));
      }
    };
  }
}
