package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.List;

/** The Adam optimiser, as Keras has it. Its variables live until the backend is closed. */
final class Adam {
  private static final double MEAN_DECAY = 0.9;
  private static final double SQUARE_DECAY = 0.999;
  private static final double EPSILON = 1e-7;

  private final Backend k;
  private final List<Slot> slots;

  /** A variable, and not a field, so that a compiled training step counts too. */
  private final Variable steps;

  private record Slot(Variable weight, Variable mean, Variable square) {}

  Adam(Backend k, List<Variable> weights) {
    this.k = k;
    this.steps = k.variable(k.array(0.0));
    this.slots =
        weights.stream()
            .map(weight -> new Slot(weight, zerosLike(weight), zerosLike(weight)))
            .toList();
  }

  private Variable zerosLike(Variable weight) {
    return k.variable(k.zeros(weight.shape(), weight.dtype()));
  }

  /** Moves each weight against its gradient. */
  void apply(List<Tensor> gradients, double learningRate) {
    steps.assignAdd(k.array(1.0));
    Tensor rate =
        k.sqrt(k.subtract(1, k.power(SQUARE_DECAY, steps.value())))
            .div(k.subtract(1, k.power(MEAN_DECAY, steps.value())))
            .times(learningRate);
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      Tensor gradient = gradients.get(i);
      slot.mean.assignAdd(gradient.minus(slot.mean.value()).times(1 - MEAN_DECAY));
      slot.square.assignAdd(k.square(gradient).minus(slot.square.value()).times(1 - SQUARE_DECAY));
      slot.weight.assignSub(
          slot.mean
              .value()
              .times(rate.cast(gradient.dtype()))
              .div(k.sqrt(slot.square.value()).plus(EPSILON)));
    }
  }
}
