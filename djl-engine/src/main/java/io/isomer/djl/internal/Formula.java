package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.List;

/** One step of an optimiser: as DJL's PyTorch engine has it, or else as MXNet defined it. */
enum Formula {
  SGD,
  NESTEROV,
  ADAM,
  ADAGRAD,
  ADADELTA,
  RMSPROP,
  CENTERED_RMSPROP;

  /** The new weight, and then the new state. */
  List<Tensor> step(
      Backend k, Tensor weight, Tensor slope, List<Tensor> state, List<Tensor> settings) {
    return switch (this) {
      case SGD, NESTEROV -> descend(weight, slope.times(settings.get(0)), state, settings.get(1));
      case ADAM -> adam(k, weight, slope, state, settings);
      case ADAGRAD -> adagrad(k, weight, slope, state.get(0), settings.get(0), settings.get(1));
      case ADADELTA -> adadelta(k, weight, slope, state, settings.get(0), settings.get(1));
      case RMSPROP, CENTERED_RMSPROP -> rmsprop(k, weight, slope, state, settings);
    };
  }

  private List<Tensor> descend(Tensor weight, Tensor step, List<Tensor> state, Tensor momentum) {
    if (state.isEmpty()) {
      return List.of(weight.minus(step));
    }
    Tensor velocity = state.get(0).times(momentum).plus(step);
    return List.of(
        weight.minus(this == NESTEROV ? velocity.times(momentum).plus(step) : velocity), velocity);
  }

  private static List<Tensor> adam(
      Backend k, Tensor weight, Tensor slope, List<Tensor> state, List<Tensor> settings) {
    Tensor rate = settings.get(0);
    Tensor mean = average(k, state.get(0), slope, settings.get(1));
    Tensor power = average(k, state.get(1), k.square(slope), settings.get(2));
    Tensor epsilon = settings.get(3);
    Tensor decayed = weight.minus(weight.times(settings.get(4)));
    return List.of(decayed.minus(mean.times(rate).div(k.sqrt(power).plus(epsilon))), mean, power);
  }

  private static List<Tensor> adagrad(
      Backend k, Tensor weight, Tensor slope, Tensor history, Tensor rate, Tensor epsilon) {
    Tensor total = history.plus(k.square(slope));
    return List.of(weight.minus(slope.times(rate).div(k.sqrt(total.plus(epsilon)))), total);
  }

  private static List<Tensor> adadelta(
      Backend k, Tensor weight, Tensor slope, List<Tensor> state, Tensor rho, Tensor epsilon) {
    Tensor power = average(k, state.get(0), k.square(slope), rho);
    Tensor step = slope.times(k.sqrt(state.get(1).plus(epsilon).div(power.plus(epsilon))));
    return List.of(weight.minus(step), power, average(k, state.get(1), k.square(step), rho));
  }

  private List<Tensor> rmsprop(
      Backend k, Tensor weight, Tensor slope, List<Tensor> state, List<Tensor> settings) {
    Tensor step = slope.times(settings.get(0));
    Tensor rho = settings.get(1);
    Tensor epsilon = settings.get(2);
    Tensor power = average(k, state.get(0), k.square(slope), rho);
    if (this == RMSPROP) {
      return List.of(weight.minus(step.div(k.sqrt(power.plus(epsilon)))), power);
    }
    Tensor mean = average(k, state.get(1), slope, rho);
    Tensor variance = k.maximum(power.minus(k.square(mean)), 0);
    Tensor velocity =
        state.get(2).times(settings.get(3)).plus(step.div(k.sqrt(variance.plus(epsilon))));
    return List.of(weight.minus(velocity), power, mean, velocity);
  }

  private static Tensor average(Backend k, Tensor old, Tensor latest, Tensor kept) {
    return old.times(kept).plus(latest.times(k.subtract(1, kept)));
  }
}
