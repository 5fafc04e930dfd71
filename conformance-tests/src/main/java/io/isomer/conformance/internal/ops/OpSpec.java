package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.conformance.internal.data.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One row of the table of operations.
 *
 * @param name the name in {@code keras.ops}
 * @param parameters the arguments, in Keras's order
 * @param bound how far two backends may differ
 * @param generator draws random arguments, in that order, with null for one left out
 * @param invocation makes the call, and returns a tensor or a list of them
 * @param smooth whether finite differences give its gradient
 */
public record OpSpec(
    String name,
    List<Parameter> parameters,
    Bound bound,
    Generator generator,
    BiFunction<Backend, Arguments, Object> invocation,
    boolean smooth) {
  /** Draws the arguments of one call. */
  @FunctionalInterface
  public interface Generator {
    List<@Nullable Object> draw(Draw draw);
  }

  /** Calls the operation with arguments whose tensors are on the backend. */
  public Object invoke(Backend backend, Map<String, @Nullable Object> values) {
    return invocation.apply(backend, new Arguments(backend, this, values));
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
    if (parameters.contains(Parameter.LENGTHS)) {
      return Parameter.integer(wanted);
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
