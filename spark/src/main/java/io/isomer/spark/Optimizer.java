package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.Map;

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

  /** Adam, with Keras's defaults: decays of 0.9 and 0.999, and an epsilon of 1e-7. */
  static Optimizer adam(double learningRate) {
    return (k, step, weights, gradients, state) -> {
      double rate =
          learningRate
              * Math.sqrt(1 - Math.pow(0.999, (double) step))
              / (1 - Math.pow(0.9, (double) step));
      gradients.forEach(
          (name, gradient) -> {
            // In a half, the epsilon and most squares would vanish.
            Tensor wide = gradient.dtype().itemSize() < 4 ? gradient.cast(DType.FLOAT32) : gradient;
            Tensor mean =
                state.merge(
                    "mean/" + name, wide.times(0.1), (old, share) -> old.times(0.9).plus(share));
            Tensor power =
                state.merge(
                    "power/" + name,
                    k.square(wide).times(0.001),
                    (old, share) -> old.times(0.999).plus(share));
            weights.merge(
                name,
                mean.times(rate).div(k.sqrt(power).plus(1e-7)).cast(gradient.dtype()),
                Tensor::minus);
          });
    };
  }
}
