package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;

/** The classes of {@code keras.optimizers.schedules}. */
public final class Schedules {
  /** Gives the learning rate at a step, which is a float that counts from 0. */
  public interface Rule {
    Tensor at(Backend k, Config c, Tensor step);
  }

  private static final String START = "initial_learning_rate";
  private static final String DECAY = START + " decay_steps decay_rate staircase=false";

  public static final Table<Rule> TABLE =
      new Table<>("schedule", "keras.optimizers.schedules", "name=null");

  static {
    TABLE.add(
        "ExponentialDecay",
        DECAY,
        (k, c, step) ->
            k.power(c.number("decay_rate"), periods(k, c, step)).times(c.number(START)));
    TABLE.add(
        "InverseTimeDecay",
        DECAY,
        (k, c, step) ->
            k.divide(c.number(START), periods(k, c, step).times(c.number("decay_rate")).plus(1)));
    TABLE.add("PiecewiseConstantDecay", "boundaries values", Schedules::piecewise);
    TABLE.add(
        "PolynomialDecay",
        START + " decay_steps end_learning_rate=1e-4 power=1 cycle=false",
        Schedules::polynomial);
    TABLE.add(
        "CosineDecay",
        START + " decay_steps alpha=0 warmup_target=null warmup_steps=0",
        Schedules::cosine);
    TABLE.add(
        "CosineDecayRestarts",
        START + " first_decay_steps t_mul=2 m_mul=1 alpha=0",
        Schedules::restarts);
  }

  private Schedules() {}

  private static Tensor periods(Backend k, Config c, Tensor step) {
    Tensor periods = step.div(c.number("decay_steps"));
    return c.flag("staircase") ? k.floor(periods) : periods;
  }

  private static Tensor piecewise(Backend k, Config c, Tensor step) {
    double[] boundaries = c.numbers("boundaries");
    if (c.numbers("values").length != boundaries.length + 1) {
      throw c.invalid("values", "one more than the boundaries");
    }
    return k.array(c.numbers("values"), step.dtype())
        .get(k.sum(k.greater(step, k.array(boundaries, step.dtype()))));
  }

  private static Tensor polynomial(Backend k, Config c, Tensor step) {
    Tensor periods = periods(k, c, step);
    Tensor done =
        c.flag("cycle") ? periods.div(k.maximum(k.ceil(periods), 1)) : k.minimum(periods, 1);
    double end = c.number("end_learning_rate");
    return k.power(Dims.complement(done), c.number("power")).times(c.number(START) - end).plus(end);
  }

  private static Tensor cosine(Backend k, Config c, Tensor step) {
    double start = c.number(START);
    double peak = c.has("warmup_target") ? c.number("warmup_target") : start;
    double warmUp = c.has("warmup_target") ? c.number("warmup_steps") : 0;
    Tensor decayed =
        floored(c, wave(k, k.minimum(periods(k, c, step.minus(warmUp)), 1))).times(peak);
    return warmUp == 0
        ? decayed
        : k.where(k.less(step, warmUp), step.times((peak - start) / warmUp).plus(start), decayed);
  }

  private static Tensor restarts(Backend k, Config c, Tensor step) {
    double growth = c.number("t_mul");
    Tensor periods = step.div(c.number("first_decay_steps"));
    Tensor restarts = k.floor(periods);
    Tensor done = periods.minus(restarts);
    if (growth != 1) {
      restarts =
          k.floor(k.log(periods.times(growth - 1).plus(1)).div(k.log(k.fullLike(step, growth))));
      Tensor length = k.power(growth, restarts);
      done = periods.minus(length.minus(1).div(growth - 1)).div(length);
    }
    return floored(c, wave(k, done).times(k.power(c.number("m_mul"), restarts)))
        .times(c.number(START));
  }

  private static Tensor wave(Backend k, Tensor done) {
    return k.cos(done.times(Math.PI)).plus(1).times(0.5);
  }

  private static Tensor floored(Config c, Tensor share) {
    return share.times(1 - c.number("alpha")).plus(c.number("alpha"));
  }
}
