package io.isomer.keras.internal.rules;

import io.isomer.Backend;
import io.isomer.OpRegistry;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.Layer;
import io.isomer.keras.internal.Table;
import java.util.Map;
import java.util.function.BiFunction;

/** The functions of {@code keras.activations}. */
public final class Activations {
  /** Keras 3 changed the slope of hard_sigmoid from 0.2 to 1/6, and has no name for the old one. */
  public static final String OLD_HARD_SIGMOID = "hard_sigmoid_of_keras_2";

  public static final Table<BiFunction<Backend, Tensor, Tensor>> TABLE =
      new Table<>("activation", "keras.activations", "");

  static {
    TABLE.add("linear null", "", (k, x) -> x);
    TABLE.add("exponential", "", Backend::exp);
    TABLE.add("gelu", "", (k, x) -> k.gelu(x, false));
    TABLE.add("mish", "", (k, x) -> x.times(k.tanh(k.softplus(x))));
    TABLE.add(OLD_HARD_SIGMOID, "", (k, x) -> k.clip(x.times(0.2).plus(0.5), 0, 1));
    String ops =
        "celu elu glu hard_shrink hard_sigmoid hard_silu hard_swish hard_tanh leaky_relu log_sigmoid"
            + " log_softmax relu relu6 selu sigmoid silu soft_shrink softmax softplus softsign"
            + " sparse_plus sparse_sigmoid sparsemax squareplus swish tanh tanh_shrink";
    for (String op : ops.split(" ", -1)) {
      TABLE.add(op, "", (k, x) -> OpRegistry.call(k, op, Map.of("x", x)).get(0));
    }
  }

  private Activations() {}

  /** Applies what an option of a layer names: a function, or a layer such as LeakyReLU. */
  public static Tensor apply(Call call, String option, Tensor x) {
    Object activation = call.config().get(option);
    return activation instanceof Layer
        ? call.apply(call.sublayer(option), x)
        : TABLE.get(activation).value().apply(call.backend(), x);
  }

  /** With the options max_value, negative_slope and threshold. */
  public static Tensor relu(Backend k, Config c, Tensor x) {
    double threshold = c.number("threshold");
    double slope = c.number("negative_slope");
    double most = c.has("max_value") ? c.number("max_value") : Double.POSITIVE_INFINITY;
    if (slope != 0 && threshold == 0 && !c.has("max_value")) {
      return k.leakyRelu(x, slope);
    }
    Tensor y =
        threshold != 0
            ? k.where(k.greater(x, threshold), x, 0)
            : most == 6 ? k.relu6(x) : k.relu(x);
    if (c.has("max_value") && (most != 6 || threshold != 0)) {
      y = k.clip(y, 0, most);
    }
    return slope == 0 ? y : y.minus(k.relu(k.subtract(threshold, x)).times(slope));
  }
}
