package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * An optimizer's step, as a function of its state. Around its rule it does what all have in common:
 * loss scaling, accumulation, clipping, weight decay and moving averages.
 */
public final class Updates {
  public static final String ITERATION = "iteration";
  public static final String RATE = "learning_rate";
  public static final String LOSS_SCALE = "LossScaleOptimizer";

  /** Nadam's one slot for all weights. */
  public static final String PRODUCT = "u_product";

  /** The start of the keys that loss scaling adds. */
  public static final String SCALING = "scaling:";

  private static final String SCALE = SCALING + "scale";
  private static final String STREAK = SCALING + "finite_steps";
  private static final String ACCUMULATION = "gradient_accumulation_steps";

  private static final Table<Boolean> WRAPPERS =
      new Table<>("optimizer", "keras.optimizers", "name=null");

  static {
    WRAPPERS.add(
        LOSS_SCALE, "inner_optimizer initial_scale=32768 dynamic_growth_steps=2000 *", true);
  }

  private final Table.Bound<UpdateRules.Rule> rule;
  private final Config c;
  private final Table.@Nullable Bound<Boolean> scaling;
  private final Table.@Nullable Bound<Schedules.Rule> schedule;

  /** One tensor of the state. That of a weight has the key slot/name. */
  public record Slot(String key, TensorType type, Supplier<Tensor> initial) {}

  public Updates(Config config) {
    scaling = config.className().equals(LOSS_SCALE) ? WRAPPERS.get(config) : null;
    rule = UpdateRules.TABLE.get(scaling == null ? config : config.get("inner_optimizer"));
    c = rule.config();
    schedule = c.get(RATE) instanceof Number ? null : Schedules.TABLE.get(c.get(RATE));
    if (Stream.of("clipnorm", "clipvalue", "global_clipnorm").filter(c::has).count() > 1) {
      throw new IllegalArgumentException(
          "only one of clipnorm, clipvalue and global_clipnorm can be set");
    }
  }

  /** The options to save. */
  public Config given() {
    Config inner =
        schedule == null
            ? rule.given().with(RATE, c.number(RATE))
            : rule.given().with(RATE, schedule.given());
    return scaling == null ? inner : scaling.given().with("inner_optimizer", inner);
  }

  /** The state for some weights, in the order in which Keras saves it. */
  public List<Slot> slots(Backend k, Map<String, Tensor> weights) {
    List<Slot> slots = new ArrayList<>();
    if (scaling != null) {
      slots.add(filled(k, SCALING + ITERATION, 0, DType.INT32));
      slots.add(filled(k, SCALING + RATE, 0, DType.FLOAT32));
      slots.add(filled(k, STREAK, 0, DType.INT32));
      slots.add(filled(k, SCALE, scaling.config().number("initial_scale"), DType.FLOAT32));
    }
    slots.add(filled(k, ITERATION, 0, DType.INT32));
    if (schedule == null) {
      boolean doubles = weights.values().stream().anyMatch(w -> w.dtype() == DType.FLOAT64);
      slots.add(filled(k, RATE, c.number(RATE), doubles ? DType.FLOAT64 : DType.FLOAT32));
    }
    String groups =
        (c.flag("use_ema") ? "average " : "")
            + (c.has(ACCUMULATION) ? "gradient_sum " : "")
            + rule.value().slots().apply(c);
    for (String group : groups.split(" ", -1)) {
      if (group.equals(PRODUCT)) {
        slots.add(filled(k, group, 1, DType.FLOAT32));
      } else if (!group.isEmpty()) {
        weights.forEach(
            (name, w) ->
                Arrays.stream(group.split(",", -1))
                    .filter(
                        slot ->
                            !slot.equals("velocity")
                                || !UpdateRules.isOrthogonalized(c, name, w.rank()))
                    .forEach(slot -> slots.add(slot(k, slot, name, w))));
      }
    }
    return slots;
  }

  private Slot slot(Backend k, String slot, String name, Tensor w) {
    String key = slot + "/" + name;
    DType dtype = w.dtype() == DType.FLOAT64 ? DType.FLOAT64 : DType.FLOAT32;
    return switch (slot) {
      case "iterate" -> new Slot(key, TensorType.of(dtype, Dims.of(w)), () -> w.cast(dtype));
      case "accumulator" ->
          filled(k, key, c.number("initial_accumulator_value"), dtype, Dims.of(w));
      case "rows", "columns" ->
          filled(
              k,
              key,
              0,
              dtype,
              w.rank() < 2
                  ? new long[0]
                  : Dims.join(Dims.between(w, 0, -2), Dims.dim(w, slot.equals("rows") ? -2 : -1)));
      default -> filled(k, key, 0, dtype, Dims.of(w));
    };
  }

  private static Slot filled(Backend k, String key, Number value, DType dtype, long... dims) {
    return new Slot(key, TensorType.of(dtype, dims), () -> k.full(Shape.of(dims), value, dtype));
  }

  private static Tensor at(Map<String, Tensor> tensors, String key) {
    Tensor tensor = tensors.get(key);
    if (tensor == null) {
      throw new IllegalArgumentException("the optimizer was given nothing for " + key);
    }
    return tensor;
  }

  public Tensor rate(Backend k, Map<String, Tensor> state) {
    return schedule == null
        ? at(state, RATE)
        : schedule.value().at(k, schedule.config(), at(state, ITERATION).cast(DType.FLOAT32));
  }

  /** The loss to differentiate. Scaled up, its gradients do not vanish in float16. */
  public Tensor scaled(Tensor loss, Function<String, Tensor> state) {
    return scaling != null
        ? loss.times(state.apply(SCALE))
        : c.has("loss_scale_factor") ? loss.times(c.number("loss_scale_factor")) : loss;
  }

  /** Replaces entries of the weights and of the state, which must have every slot. */
  public void update(
      Backend k,
      Map<String, Tensor> weights,
      Map<String, Tensor> scaled,
      Map<String, Tensor> state) {
    Map<String, Tensor> gradients = new LinkedHashMap<>(scaled);
    gradients.replaceAll((name, g) -> Dims.wide(g));
    if (scaling == null) {
      gradients.replaceAll(
          (name, g) -> c.has("loss_scale_factor") ? g.div(c.number("loss_scale_factor")) : g);
      step(k, weights, gradients, state);
      return;
    }
    Tensor scale = at(state, SCALE);
    Tensor finite =
        k.all(k.stack(gradients.values().stream().map(g -> k.all(k.isfinite(g))).toList()));
    gradients.replaceAll((name, g) -> g.div(scale));
    onlyIf(finite, weights, state, () -> step(k, weights, gradients, state));
    Tensor streak = k.where(finite, at(state, STREAK).plus(1), 0);
    Tensor grows = k.equal(streak, scaling.config().positive("dynamic_growth_steps"));
    state.put(STREAK, k.where(grows, 0, streak));
    state.put(SCALE, scale.times(k.where(finite, k.where(grows, 2f, 1f), 0.5f)));
  }

  /** Takes back what a change does, unless a condition holds. */
  private static void onlyIf(
      Tensor condition, Map<String, Tensor> weights, Map<String, Tensor> state, Runnable change) {
    List<Map<String, Tensor>> before = List.of(Map.copyOf(weights), Map.copyOf(state));
    change.run();
    for (int i = 0; i < 2; i++) {
      Map<String, Tensor> old = before.get(i);
      (i == 0 ? weights : state)
          .replaceAll(
              (key, x) -> x == at(old, key) ? x : x.backend().where(condition, x, at(old, key)));
    }
  }

  private void step(
      Backend k,
      Map<String, Tensor> weights,
      Map<String, Tensor> gradients,
      Map<String, Tensor> state) {
    Tensor iteration = at(state, ITERATION);
    int steps = c.has(ACCUMULATION) ? c.positive(ACCUMULATION) : 1;
    Tensor done = steps == 1 ? iteration : k.floorDivide(iteration, steps);
    if (c.has(ACCUMULATION)) {
      Tensor due = k.equal(k.mod(iteration.plus(1), steps), 0);
      gradients.replaceAll(
          (name, g) -> {
            Tensor sum = g.plus(at(state, "gradient_sum/" + name));
            state.put("gradient_sum/" + name, k.where(due, 0, sum));
            return sum.div(steps);
          });
      onlyIf(due, weights, state, () -> move(k, weights, gradients, state, done.plus(1)));
    } else {
      move(k, weights, gradients, state, done.plus(1));
    }
    for (String name : c.flag("use_ema") ? gradients.keySet() : Set.<String>of()) {
      Tensor w = at(weights, name);
      double momentum = c.number("ema_momentum");
      Tensor mixed =
          at(state, "average/" + name).times(momentum).plus(Dims.wide(w).times(1 - momentum));
      Tensor average = k.where(k.equal(done, 0), Dims.wide(w), mixed);
      state.put("average/" + name, average);
      if (c.has("ema_overwrite_frequency")) {
        weights.put(
            name,
            k.where(
                k.equal(k.mod(done.plus(1), c.positive("ema_overwrite_frequency")), 0),
                average.cast(w.dtype()),
                w));
      }
    }
    state.put(ITERATION, iteration.plus(1));
  }

  private void move(
      Backend k,
      Map<String, Tensor> weights,
      Map<String, Tensor> gradients,
      Map<String, Tensor> state,
      Tensor count) {
    Tensor rate = rate(k, state);
    state.computeIfPresent(
        PRODUCT,
        (key, product) -> product.times(UpdateRules.warmingMomentum(c, count.cast(DType.FLOAT32))));
    UnaryOperator<Tensor> clip = clipping(k, gradients.values());
    gradients.forEach(
        (name, g) -> {
          Tensor stored = at(weights, name);
          Tensor w = Dims.wide(stored);
          Tensor own = rate.cast(w.dtype());
          String decay =
              c.has("muon_a") && !UpdateRules.isOrthogonalized(c, name, w.rank())
                  ? "adam_weight_decay"
                  : "weight_decay";
          Tensor decayed = c.has(decay) ? w.minus(w.times(c.number(decay)).times(own)) : w;
          UpdateRules.Step step =
              new UpdateRules.Step(
                  k, c, name, decayed, clip.apply(g), own, count.cast(w.dtype()), state);
          weights.put(name, rule.value().update().apply(step).cast(stored.dtype()));
        });
  }

  private UnaryOperator<Tensor> clipping(Backend k, Collection<Tensor> gradients) {
    Predicate<String> set = option -> c.has(option) && c.number(option) > 0;
    if (set.test("clipvalue")) {
      return g -> k.clip(g, -c.number("clipvalue"), c.number("clipvalue"));
    } else if (set.test("clipnorm")) {
      return g -> g.times(k.minimum(k.divide(c.number("clipnorm"), UpdateRules.norm(g)), 1));
    } else if (set.test("global_clipnorm")) {
      Tensor norm = UpdateRules.norm(k.stack(gradients.stream().map(UpdateRules::norm).toList()));
      Tensor scale = k.minimum(k.divide(c.number("global_clipnorm"), norm), 1);
      return g -> g.times(scale.cast(g.dtype()));
    }
    return g -> g;
  }
}
