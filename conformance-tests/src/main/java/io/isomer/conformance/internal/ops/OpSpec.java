package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.OpRegistry;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table of operations.
 *
 * @param name the name in {@code keras.ops}
 * @param parameters the arguments, as {@link OpRegistry} lists them
 * @param bound how far two backends may differ
 * @param generator draws random arguments, in that order, with null for one left out
 * @param smooth whether finite differences give its gradient
 */
public record OpSpec(
    String name, List<Parameter> parameters, Bound bound, Generator generator, boolean smooth) {
  /** Draws the arguments of one call. */
  @FunctionalInterface
  public interface Generator {
    List<@Nullable Object> draw(Draw draw);
  }

  /** Calls the operation with tensors of the backend, and returns a tensor or a list of them. */
  public Object invoke(Backend backend, Map<String, @Nullable Object> values) {
    Map<String, @Nullable Object> arguments = new LinkedHashMap<>(values);
    for (Parameter parameter : parameters) {
      // The reader leaves the name of an option unread in a case that may expect an error.
      if (parameter.isChoice() && values.get(parameter.name()) instanceof String text) {
        arguments.put(parameter.name(), parameter.read(text));
      }
    }
    List<Tensor> results = OpRegistry.call(backend, name, arguments);
    // Python returns some lone results by themselves, and case files follow it.
    boolean isList =
        switch (name) {
          case "linspace", "svd", "unique" -> results.size() > 1;
          case "where" -> values.get("x1") == null;
          default -> OpRegistry.returnsList(name);
        };
    return isList ? results : results.get(0);
  }

  /** Random arguments, by name. */
  public Map<String, @Nullable Object> draw(Draw draw) {
    List<@Nullable Object> values = generator.draw(draw);
    Map<String, @Nullable Object> named = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      Parameter parameter = parameters.get(i);
      if (values.get(i) instanceof Map<?, ?> lengths) {
        lengths.forEach((key, length) -> named.put(key.toString(), length));
      } else if (values.get(i) != null || (parameter.takesNull() && draw.oneIn(2))) {
        named.put(parameter.name(), values.get(i));
      }
    }
    return named;
  }

  /** The parameter of this name; a misspelt one is refused with the nearest. */
  public Parameter parameter(String wanted) {
    for (Parameter parameter : parameters) {
      if (parameter.name().equals(wanted)) {
        return parameter;
      }
    }
    if (parameters.stream().anyMatch(parameter -> parameter.name().startsWith("**"))) {
      return new Parameter(wanted, Parameter.Kind.INT, true, null, false);
    }
    List<String> names = parameters.stream().map(Parameter::name).toList();
    throw new IllegalArgumentException(
        Text.unknown("argument", wanted, names)
            + " ("
            + name
            + " takes "
            + String.join(", ", names)
            + ")");
  }
}
