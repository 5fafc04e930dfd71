package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.Variable;
import io.isomer.keras.internal.rules.Updates;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of Keras's optimizers. Its state is in variables, so {@link #apply} may be compiled.
 *
 * <pre>{@code
 * Optimizer.of("adamw").with("global_clipnorm", 1).with("learning_rate",
 *     Config.of("CosineDecay").with("initial_learning_rate", 1e-3).with("decay_steps", 5000));
 * }</pre>
 */
public final class Optimizer implements AutoCloseable {
  private final Map<Weight, String> names = new HashMap<>();
  private final Map<String, Variable> state = new HashMap<>();
  private Config config;
  private @Nullable Updates updates;
  private @Nullable Backend backend;
  private @Nullable SavedState saved;

  /**
   * It may be unknown, and then throws when it is used: a file must predict whatever trained it.
   */
  Optimizer(Config config) {
    this.config = config;
  }

  /** By its name in Keras, such as "sgd" or "RMSprop", with its defaults. */
  public static Optimizer of(String name) {
    return checked(Config.of(name));
  }

  /** Adam, with decays of 0.9 and 0.999 and an epsilon of 1e-7. */
  public static Optimizer adam(double learningRate) {
    return of("Adam").with(Updates.RATE, learningRate);
  }

  /** Gradient descent, without momentum. */
  public static Optimizer sgd(double learningRate) {
    return of("SGD").with(Updates.RATE, learningRate);
  }

  private static Optimizer checked(Config config) {
    return new Optimizer(new Updates(config).given());
  }

  /** A new optimizer, with an argument of its class in Keras changed, and no state yet. */
  public Optimizer with(String option, @Nullable Object value) {
    return checked(changed(option, value));
  }

  private Config changed(String option, @Nullable Object value) {
    return config.get("inner_optimizer") instanceof Config inner
        ? config.with("inner_optimizer", inner.with(option, value))
        : config.with(option, value);
  }

  /** Its class and the options that were set. */
  public Config config() {
    return config;
  }

  Optimizer withLossScale() {
    if (!config.className().equals(Updates.LOSS_SCALE)) {
      config = Config.of(Updates.LOSS_SCALE).with("inner_optimizer", config);
      updates = null;
    }
    return this;
  }

  private Updates updates() {
    if (updates == null) {
      updates = new Updates(config);
      config = updates.given();
    }
    return updates;
  }

  /** Takes state from a file, which is read when it is first needed. */
  void restoreLater(SavedState from) {
    Optional.ofNullable(saved).ifPresent(SavedState::close);
    saved = from;
  }

  @Nullable SavedState saved() {
    return saved;
  }

  /**
   * Makes the variables for some weights. Call it before you compile a function that has {@link
   * #apply}.
   */
  public void build(List<Weight> weights) {
    if (weights.isEmpty()) {
      throw new IllegalArgumentException("build: there are no weights");
    }
    variables(weights.get(0).backend, weights);
  }

  /** The state for some weights, in Keras's order. */
  Map<String, Variable> variables(Backend k, List<Weight> weights) {
    backend = k;
    restore();
    Map<String, Variable> ordered = new LinkedHashMap<>();
    Scope scope = k.scope();
    try (scope) {
      for (Updates.Slot slot : updates().slots(k, values(weights))) {
        ordered.put(
            slot.key(), state.computeIfAbsent(slot.key(), key -> k.variable(slot.initial().get())));
      }
    }
    return ordered;
  }

  private void restore() {
    SavedState from = saved;
    Backend k = backend;
    if (from == null || k == null) {
      return;
    }
    Scope scope = k.scope();
    try (scope) {
      from.read(
          k,
          updates().slots(k, values(from.weights())),
          (key, value) -> state.computeIfAbsent(key, same -> k.variable(value)).assign(value));
    }
    from.close();
    saved = null;
  }

  /** Tells it where its variables will be. */
  void use(Backend k) {
    backend = k;
  }

  private Map<String, Tensor> values(List<Weight> weights) {
    Map<String, Tensor> values = new LinkedHashMap<>();
    weights.forEach(weight -> values.put(name(weight), weight.value()));
    return values;
  }

  private String name(Weight weight) {
    return names.computeIfAbsent(weight, unused -> names.size() + ":" + weight);
  }

  private Tensor read(String key) {
    restore();
    Variable variable = state.get(key);
    if (variable == null) {
      throw new IllegalStateException("the optimizer has no state yet: train first, or call build");
    }
    return variable.value();
  }

  /** The loss to differentiate, which under loss scaling is a multiple of the real one. */
  public Tensor scaleLoss(Tensor loss) {
    return updates().scaled(loss, this::read);
  }

  /**
   * Takes one step, with a gradient of {@link #scaleLoss} for each weight, and applies the weights'
   * constraints.
   */
  public void apply(List<Tensor> gradients, List<Weight> weights) {
    if (weights.isEmpty() || gradients.size() != weights.size()) {
      throw new IllegalArgumentException(
          "apply: there are " + gradients.size() + " gradients for " + weights.size() + " weights");
    }
    Backend k = weights.get(0).backend;
    Map<String, Variable> variables = variables(k, weights);
    Scope scope = k.scope();
    try (scope) {
      Map<String, Tensor> before = new HashMap<>();
      variables.forEach((key, variable) -> before.put(key, variable.value()));
      Map<String, Tensor> after = new HashMap<>(before);
      Map<String, Tensor> values = values(weights);
      Map<String, Tensor> named = new LinkedHashMap<>();
      weights.forEach(weight -> named.put(name(weight), gradients.get(named.size())));
      updates().update(k, values, named, after);
      weights.forEach(
          weight ->
              weight
                  .variable()
                  .assign(weight.constrained(Objects.requireNonNull(values.get(name(weight))))));
      variables.forEach(
          (key, variable) -> {
            if (after.get(key) != before.get(key)) {
              variable.assign(Objects.requireNonNull(after.get(key)));
            }
          });
    }
  }

  /**
   * Takes one step on tensors that you keep, and leaves its own variables alone. It replaces
   * entries of the weights and of the state, which starts empty. The state's keys are "iteration",
   * "learning_rate", and such as "momentum/NAME" and "velocity/NAME".
   */
  public void update(
      Backend k,
      Map<String, Tensor> weights,
      Map<String, Tensor> gradients,
      Map<String, Tensor> ownState) {
    Map<String, Tensor> moved = new LinkedHashMap<>(weights);
    moved.keySet().retainAll(gradients.keySet());
    updates()
        .slots(k, moved)
        .forEach(slot -> ownState.computeIfAbsent(slot.key(), key -> slot.initial().get()));
    updates().update(k, weights, gradients, ownState);
  }

  /** The steps that it has taken. */
  public long iterations() {
    restore();
    if (!state.containsKey(Updates.ITERATION)) {
      return 0;
    }
    try (Tensor count = read(Updates.ITERATION)) {
      return count.toLong();
    }
  }

  /** A step's random key, which so needs no state of its own. */
  Tensor key(Backend k, Tensor seed) {
    return k.random().foldIn(seed, read(Updates.ITERATION));
  }

  /** The learning rate of the next step. It must be a model's optimizer, or built. */
  public double learningRate() {
    Backend k = backend;
    if (k == null) {
      throw new IllegalStateException(
          "the optimizer has no variables yet: compile a model with it, or call build");
    }
    variables(k, List.of());
    Scope scope = k.scope();
    try (scope) {
      String key = state.containsKey(Updates.RATE) ? Updates.RATE : Updates.ITERATION;
      return updates().rate(k, Map.of(key, read(key))).toDouble();
    }
  }

  /** Sets the learning rate, without a new trace. It throws if that has a schedule. */
  public void setLearningRate(double rate) {
    restore();
    Config inner = config.get("inner_optimizer") instanceof Config wrapped ? wrapped : config;
    if (inner.get(Updates.RATE) instanceof Config schedule) {
      throw new IllegalStateException(
          "the learning rate follows a schedule, " + schedule.className());
    }
    config = changed(Updates.RATE, rate);
    updates = null;
    Variable variable = state.get(Updates.RATE);
    if (variable != null) {
      try (Tensor value = Objects.requireNonNull(backend).array(rate, variable.dtype())) {
        variable.assign(value);
      }
    }
  }

  /**
   * With use_ema, puts the moving averages in the weights' place. {@link Model#fit} ends with it.
   */
  public void finalizeWeights(List<Weight> weights) {
    for (Weight weight : weights) {
      if (state.containsKey("average/" + name(weight))) {
        Scope scope = weight.backend.scope();
        try (scope) {
          weight.set(read("average/" + name(weight)));
        }
      }
    }
  }

  /** Frees its state. */
  @Override
  public void close() {
    Optional.ofNullable(saved).ifPresent(SavedState::close);
    saved = null;
    state.values().forEach(Variable::close);
  }
}
