package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Table;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The classes of {@code keras.optimizers}: what each keeps for a weight, and how it moves it. */
final class UpdateRules {
  /**
   * One weight's update, in float32 or wider.
   *
   * @param t the number of this step, from 1
   */
  record Step(
      Backend k,
      Config c,
      String name,
      Tensor w,
      Tensor g,
      Tensor rate,
      Tensor t,
      Map<String, Tensor> state) {
    Tensor get(String slot) {
      return Objects.requireNonNull(state.get(slot + "/" + name));
    }

    Tensor set(String slot, Tensor value) {
      state.put(slot + "/" + name, value);
      return value;
    }

    /** Moves a slot towards a value, with the decay in an option. */
    Tensor average(String slot, Tensor value, String decay) {
      return set(slot, get(slot).plus(value.minus(get(slot)).times(1 - c.number(decay))));
    }

    /** What a mean that started at 0 must be divided by. */
    Tensor correction(String decay) {
      return Dims.complement(k.power(c.number(decay), t));
    }

    Tensor root(Tensor x) {
      return k.sqrt(x).plus(c.number("epsilon"));
    }
  }

  /**
   * An optimizer.
   *
   * @param slots the names of what it keeps. Keras saves each word for all weights in turn, and
   *     within a word, the names between commas together.
   * @param update gives the new weight
   */
  record Rule(Function<Config, String> slots, Function<Step, Tensor> update) {}

  private static final String MOMENTS = "momentum,velocity";
  private static final String BETAS = "beta_1=0.9 beta_2=0.999 epsilon=1e-7";

  static final Table<Rule> TABLE =
      new Table<>(
          "optimizer",
          "keras.optimizers",
          "name=null learning_rate=0.001 weight_decay=null clipnorm=null clipvalue=null global_clipnorm=null use_ema=false"
              + " ema_momentum=0.99 ema_overwrite_frequency=null loss_scale_factor=null gradient_accumulation_steps=null");

  static {
    Rule adam =
        new Rule(
            c -> MOMENTS + (c.flag("amsgrad") ? " velocity_hat" : ""), s -> adam(s, "", s.rate));
    TABLE.add(
        "SGD",
        "learning_rate=0.01 momentum=0.0 nesterov=false",
        new Rule(c -> c.number("momentum") != 0 ? "momentum" : "", UpdateRules::sgd));
    TABLE.add("Adam", BETAS + " amsgrad=false", adam);
    TABLE.add("AdamW", BETAS + " amsgrad=false weight_decay=0.004", adam);
    TABLE.add(
        "RMSprop",
        "rho=0.9 momentum=0.0 epsilon=1e-7 centered=false",
        new Rule(
            c ->
                "velocity"
                    + (c.number("momentum") > 0 ? " momentum" : "")
                    + (c.flag("centered") ? " average_gradient" : ""),
            UpdateRules::rmsprop));
    TABLE.add(
        "Adagrad",
        "initial_accumulator_value=0.1 epsilon=1e-7",
        new Rule(c -> "accumulator", UpdateRules::adagrad));
    TABLE.add(
        "Adadelta",
        "rho=0.95 epsilon=1e-7",
        new Rule(c -> "accumulated_grad,accumulated_delta", UpdateRules::adadelta));
    TABLE.add("Adamax", BETAS, new Rule(c -> "momentum,norm", UpdateRules::adamax));
    TABLE.add("Nadam", BETAS, new Rule(c -> MOMENTS + " " + Updates.PRODUCT, UpdateRules::nadam));
    TABLE.add("Lamb", BETAS, new Rule(c -> MOMENTS, UpdateRules::lamb));
    TABLE.add("Lion", "beta_1=0.9 beta_2=0.99", new Rule(c -> "momentum", UpdateRules::lion));
    TABLE.add(
        "Ftrl",
        "learning_rate_power=-0.5 initial_accumulator_value=0.1 l1_regularization_strength=0 l2_regularization_strength=0"
            + " l2_shrinkage_regularization_strength=0 beta=0",
        new Rule(c -> "accumulator,linear", UpdateRules::ftrl));
    TABLE.add(
        "Adafactor",
        "beta_2_decay=-0.8 epsilon_1=1e-30 epsilon_2=1e-3 clip_threshold=1 relative_step=true",
        new Rule(c -> "rows,columns,velocity", UpdateRules::adafactor));
    TABLE.add(
        "ScheduleFreeAdamW",
        BETAS + " learning_rate=0.0025 epsilon=1e-8 warmup_steps=0",
        new Rule(c -> "iterate,velocity", UpdateRules::scheduleFree));
    TABLE.add(
        "Muon",
        "adam_beta_1=0.9 adam_beta_2=0.999 adam_weight_decay=0.004 epsilon=1e-7 weight_decay=0.004 !exclude_layers=[]"
            + " exclude_embeddings=true muon_a=3.4445 muon_b=-4.775 muon_c=2.0315 adam_lr_ratio=1 momentum=0.95 ns_steps=5"
            + " nesterov=true rms_rate=0.2",
        new Rule(c -> MOMENTS, UpdateRules::muon));
  }

  private UpdateRules() {}

  private static Tensor sgd(Step s) {
    double momentum = s.c.number("momentum");
    Tensor descent = s.g.times(s.rate);
    if (momentum == 0) {
      return s.w.minus(descent);
    }
    Tensor m = s.set("momentum", s.get("momentum").times(momentum).minus(descent));
    return s.w.plus(s.c.flag("nesterov") ? m.times(momentum).minus(descent) : m);
  }

  private static Tensor adam(Step s, String prefix, Tensor rate) {
    // The powers come first: XLA does not take them, and fuses only what follows without a break.
    Tensor alpha =
        rate.times(s.k.sqrt(s.correction(prefix + "beta_2"))).div(s.correction(prefix + "beta_1"));
    Tensor m = s.average("momentum", s.g, prefix + "beta_1");
    Tensor v = s.average("velocity", s.k.square(s.g), prefix + "beta_2");
    if (s.c.flag("amsgrad")) {
      v = s.set("velocity_hat", s.k.maximum(s.get("velocity_hat"), v));
    }
    return s.w.minus(m.times(alpha).div(s.root(v)));
  }

  private static Tensor rmsprop(Step s) {
    Tensor v = s.average("velocity", s.k.square(s.g), "rho");
    if (s.c.flag("centered")) {
      v = v.minus(s.k.square(s.average("average_gradient", s.g, "rho")));
    }
    Tensor descent = s.rate.times(s.g).div(s.k.sqrt(v.plus(s.c.number("epsilon"))));
    double momentum = s.c.number("momentum");
    return s.w.minus(
        momentum > 0
            ? s.set("momentum", s.get("momentum").times(momentum).plus(descent))
            : descent);
  }

  private static Tensor adagrad(Step s) {
    Tensor squares = s.set("accumulator", s.get("accumulator").plus(s.k.square(s.g)));
    return s.w.minus(s.rate.times(s.g).div(s.k.sqrt(squares.plus(s.c.number("epsilon")))));
  }

  private static Tensor adadelta(Step s) {
    double epsilon = s.c.number("epsilon");
    Tensor squares = s.average("accumulated_grad", s.k.square(s.g), "rho");
    Tensor delta =
        s.g.times(s.k.sqrt(s.get("accumulated_delta").plus(epsilon).div(squares.plus(epsilon))));
    s.average("accumulated_delta", s.k.square(delta), "rho");
    return s.w.minus(s.rate.times(delta));
  }

  private static Tensor adamax(Step s) {
    Tensor m = s.average("momentum", s.g, "beta_1");
    Tensor norm =
        s.set("norm", s.k.maximum(s.get("norm").times(s.c.number("beta_2")), s.k.abs(s.g)));
    return s.w.minus(
        s.rate.times(m).div(s.correction("beta_1").times(norm.plus(s.c.number("epsilon")))));
  }

  /** Nadam's momentum at a step. */
  static Tensor warmingMomentum(Config c, Tensor t) {
    return Dims.complement(t.backend().power(0.96, t).times(0.5)).times(c.number("beta_1"));
  }

  private static Tensor nadam(Step s) {
    Tensor product = Objects.requireNonNull(s.state.get(Updates.PRODUCT));
    Tensor next = warmingMomentum(s.c, s.t.plus(1));
    Tensor m =
        s.average("momentum", s.g, "beta_1").times(next.div(Dims.complement(product.times(next))));
    Tensor ahead =
        m.plus(s.g.times(Dims.complement(warmingMomentum(s.c, s.t)).div(Dims.complement(product))));
    return s.w.minus(ahead.times(s.rate).div(correctedRoot(s)));
  }

  private static Tensor correctedRoot(Step s) {
    return s.root(s.average("velocity", s.k.square(s.g), "beta_2").div(s.correction("beta_2")));
  }

  private static Tensor lamb(Step s) {
    Tensor update =
        s.average("momentum", s.g, "beta_1").div(s.correction("beta_1")).div(correctedRoot(s));
    Tensor size = norm(s.w);
    Tensor change = norm(update);
    return s.w.minus(
        update.times(
            s.k
                .where(s.k.greater(s.k.minimum(size, change), 0), size.div(change), 1)
                .times(s.rate)));
  }

  private static Tensor lion(Step s) {
    double beta = s.c.number("beta_1");
    Tensor direction = s.k.sign(s.get("momentum").times(beta).plus(s.g.times(1 - beta)));
    s.average("momentum", s.g, "beta_2");
    return s.w.minus(s.rate.times(direction));
  }

  private static Tensor ftrl(Step s) {
    double power = -s.c.number("learning_rate_power");
    double l1 = s.c.number("l1_regularization_strength");
    Tensor before = s.k.power(s.get("accumulator"), power);
    Tensor after =
        s.k.power(s.set("accumulator", s.get("accumulator").plus(s.k.square(s.g))), power);
    Tensor shrunk = s.g.plus(s.w.times(2 * s.c.number("l2_shrinkage_regularization_strength")));
    Tensor linear =
        s.set(
            "linear",
            s.get("linear").plus(shrunk.minus(after.minus(before).div(s.rate).times(s.w))));
    Tensor quadratic =
        after
            .plus(s.c.number("beta"))
            .div(s.rate)
            .plus(2 * s.c.number("l2_regularization_strength"));
    return s.k.clip(linear, -l1, l1).minus(linear).div(quadratic);
  }

  private static Tensor adafactor(Step s) {
    Backend k = s.k;
    Tensor share = k.power(s.t, s.c.number("beta_2_decay"));
    BiFunction<String, Tensor, Tensor> average =
        (slot, x) -> s.set(slot, s.get(slot).times(Dims.complement(share)).plus(x.times(share)));
    Tensor squares = k.square(s.g).plus(s.c.number("epsilon_1"));
    Tensor velocity;
    if (s.w.rank() < 2) {
      velocity = average.apply("velocity", squares);
    } else {
      Tensor rows = average.apply("rows", k.mean(squares, -1));
      Tensor columns = average.apply("columns", k.mean(squares, -2));
      velocity =
          s.set(
              "velocity",
              k.expandDims(rows.div(k.mean(rows, -1, true)), -1).times(k.expandDims(columns, -2)));
    }
    double count = Math.sqrt((double) s.w.size());
    Tensor update = s.g.div(k.sqrt(velocity));
    Tensor alpha =
        k.maximum(norm(s.w).div(count), s.c.number("epsilon_2"))
            .times(k.minimum(s.rate, k.rsqrt(s.t)));
    return s.w.minus(
        update.times(
            alpha.div(k.maximum(norm(update).div(count * s.c.number("clip_threshold")), 1))));
  }

  /** The weight lies between an iterate and the mean of all iterates so far. */
  private static Tensor scheduleFree(Step s) {
    double beta = s.c.number("beta_1");
    Tensor rate = s.rate.times(s.k.minimum(s.t.div(s.c.number("warmup_steps")), 1));
    Tensor mean = s.w.minus(s.get("iterate").times(1 - beta)).div(beta);
    Tensor iterate =
        s.set("iterate", s.get("iterate").minus(rate.times(s.g).div(correctedRoot(s))));
    return iterate.times(1 - beta).plus(mean.plus(iterate.minus(mean).div(s.t)).times(beta));
  }

  /** Whether Muon moves a weight itself, and not by Adam. */
  static boolean isOrthogonalized(Config c, String name, int rank) {
    return c.has("muon_a")
        && rank == 2
        && !(c.flag("exclude_embeddings") && name.toLowerCase(Locale.ROOT).contains("embedding"));
  }

  private static Tensor muon(Step s) {
    Backend k = s.k;
    Config c = s.c;
    if (!isOrthogonalized(c, s.name, s.w.rank())) {
      return adam(s, "adam_", s.rate.times(c.number("adam_lr_ratio")));
    }
    Tensor m = s.set("momentum", s.get("momentum").times(c.number("momentum")).plus(s.g));
    Tensor x = c.flag("nesterov") ? s.g.plus(m.times(c.number("momentum"))) : m;
    UnaryOperator<Tensor> lying = y -> Dims.dim(s.w, 0) > Dims.dim(s.w, 1) ? k.transpose(y) : y;
    x = lying.apply(x.div(norm(x).plus(Dims.EPSILON)));
    for (int i = 0; i < c.integer("ns_steps"); i++) {
      Tensor gram = x.matmul(k.transpose(x));
      x =
          x.times(c.number("muon_a"))
              .plus(
                  gram.times(c.number("muon_b"))
                      .plus(gram.matmul(gram).times(c.number("muon_c")))
                      .matmul(x));
    }
    double scale =
        c.has("rms_rate") ? Math.sqrt((double) Dims.dim(x, 1)) * c.number("rms_rate") : 1;
    return s.w.minus(lying.apply(x).times(s.rate.times(scale)));
  }

  static Tensor norm(Tensor x) {
    return x.backend().sqrt(x.backend().sum(x.backend().square(x)));
  }
}
