package io.isomer.keras.internal;

import io.isomer.keras.Config;
import io.isomer.keras.Formula;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What the layers of one class have in common.
 *
 * @param parameters the arguments of its call in Keras, in order; empty if it takes any
 * @param keepsMask whether its output has its input's mask
 * @param autocasts whether float inputs are cast to its compute dtype
 * @param prepare completes the options that were given
 */
public record Kind(
    Formula formula,
    List<String> parameters,
    boolean keepsMask,
    boolean autocasts,
    UnaryOperator<Config> prepare) {

  public static Kind dropsMask(Formula formula) {
    return new Kind(formula, List.of("inputs"), false, true, config -> config);
  }

  public static Kind keepsMask(Formula formula) {
    return new Kind(formula, List.of("inputs"), true, true, config -> config);
  }

  public Kind taking(String... names) {
    return new Kind(formula, List.of(names), keepsMask, autocasts, prepare);
  }

  public Kind uncast() {
    return new Kind(formula, parameters, keepsMask, false, prepare);
  }

  public Kind preparedBy(UnaryOperator<Config> function) {
    return new Kind(formula, parameters, keepsMask, autocasts, function);
  }
}
