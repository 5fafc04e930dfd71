package io.isomer.conformance.internal.ops;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, with defaults filled in, for the formulas of bounds. */
public final class Arguments {
  private final Backend backend;
  private final OpSpec spec;
  private final Map<String, @Nullable Object> values;

  Arguments(Backend backend, OpSpec spec, Map<String, @Nullable Object> values) {
    this.backend = backend;
    this.spec = spec;
    this.values = values;
  }

  @Nullable Object optional(String name) {
    Object value = values.get(name);
    if (value != null) {
      return value;
    }
    Parameter parameter = spec.parameter(name);
    return parameter.takesNull() && values.containsKey(name) ? null : parameter.fallback();
  }

  boolean has(String name) {
    return optional(name) != null;
  }

  Object get(String name) {
    return Objects.requireNonNull(optional(name), name);
  }

  /** The first argument, which most operations work on. */
  Tensor x() {
    return tensor(spec.parameters().get(0).name());
  }

  Tensor tensor(String name) {
    return get(name) instanceof Tensor tensor ? tensor : backend.array(get(name));
  }

  Number number(String name) {
    return (Number) get(name);
  }

  <E> E choice(String name, Class<E> type) {
    return get(name) instanceof String text
        ? Parameter.constant(name, type, text)
        : type.cast(get(name));
  }

  boolean flag(String name) {
    return (Boolean) get(name);
  }

  int[] int32s(String name) {
    return (get(name) instanceof List<?> list ? list : List.of(get(name)))
        .stream().mapToInt(item -> ((Number) item).intValue()).toArray();
  }

  int @Nullable [] axes() {
    return has("axis") ? int32s("axis") : null;
  }
}
