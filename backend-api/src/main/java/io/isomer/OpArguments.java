package io.isomer;

import io.isomer.OpRegistry.Overload;
import io.isomer.OpRegistry.Parameter;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Converts the plain values of a call by name to the Java types of one overload. */
final class OpArguments {
  /** Making a tensor from Java data outweighs any number of other conversions. */
  private static final long TENSOR_COST = 1L << 32;

  private final Overload overload;

  /** Null in a dry run, which only adds up the cost. */
  private final @Nullable Backend backend;

  private final List<Tensor> temporaries = new ArrayList<>();

  /** How far the values are from this overload's types. The nearest overload is called. */
  private long cost;

  /** Why the values do not fit, or null if they do. */
  private @Nullable String mismatch;

  /** The weight of the worst mismatch, or 0. */
  private int faults;

  private OpArguments(Overload overload, @Nullable Backend backend) {
    this.overload = overload;
    this.backend = backend;
  }

  static List<Tensor> call(
      Backend backend,
      List<Overload> overloads,
      List<Parameter> parameters,
      Map<String, ? extends @Nullable Object> arguments) {
    List<String> names = parameters.stream().map(Parameter::name).toList();
    OpArguments best = new OpArguments(overloads.get(0), null);
    for (String name : arguments.keySet()) {
      if (!names.contains(name) && names.stream().noneMatch(each -> each.startsWith("**"))) {
        throw best.error("unknown argument \"" + name + "\"; it takes " + String.join(", ", names));
      }
    }
    best.bind(arguments);
    for (Overload overload : overloads.subList(1, overloads.size())) {
      OpArguments other = new OpArguments(overload, null);
      other.bind(arguments);
      if (other.faults < best.faults || (other.faults == best.faults && other.cost < best.cost)) {
        best = other;
      }
    }
    if (best.mismatch != null) {
      throw best.error(best.mismatch);
    }
    OpArguments real = new OpArguments(best.overload, backend);
    try {
      return OpTable.call(best.overload.index(), backend, real.bind(arguments));
    } finally {
      real.temporaries.forEach(Tensor::close);
    }
  }

  /** A default as a plain value, which nobody can change. */
  static @Nullable Object plain(@Nullable Object value) {
    Object array = value instanceof Shape shape ? shape.asArray() : value;
    if (array == null || !array.getClass().isArray()) {
      return value instanceof Literal literal ? literal.value() : value;
    }
    List<Object> items =
        IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i)).toList();
    return items.size() == 1 ? items.get(0) : items;
  }

  private Map<String, @Nullable Object> bind(Map<String, ? extends @Nullable Object> arguments) {
    Map<String, @Nullable Object> left = new HashMap<>(arguments);
    Map<String, @Nullable Object> bound = new HashMap<>();
    for (Parameter parameter : overload.parameters()) {
      String name = parameter.name();
      Object value = left.remove(name);
      if (value != null) {
        Object converted = convert(name, value, parameter.types().get(0));
        bound.put(name, converted);
        if (!parameter.allowed().isEmpty() && !parameter.allowed().contains(converted)) {
          reject(name + " must be " + choices(parameter.allowed()) + ", but is " + value, 1);
        }
      } else if (name.startsWith("**")) {
        left.replaceAll((key, length) -> convert(key, length, long.class));
        bound.put(name, new HashMap<>(left));
        left.clear();
      } else if (parameter.takesNull() && arguments.containsKey(name)) {
        bound.put(name, null);
      } else if (parameter.required()) {
        reject("needs the argument \"" + name + "\"", 2);
      } else {
        // Of two overloads, the one that states a default is meant.
        cost += parameter.defaultValue() == null ? 2 : 1;
      }
    }
    // These belong to other overloads. Null leaves them out.
    left.forEach(
        (name, value) -> {
          cost++;
          if (value != null) {
            reject("cannot take \"" + name + "\" with these arguments", 3);
          }
        });
    return bound;
  }

  private @Nullable Object convert(String name, @Nullable Object value, Class<?> type) {
    if (type == Object.class || type.isInstance(value)) {
      return value;
    } else if (value == null) {
      return reject(name + " must not hold null", 1);
    } else if (type == Tensor.class || type == Operand.class) {
      return operand(name, value, type == Operand.class);
    } else if (type == Shape.class) {
      return convert(name, value, long[].class) instanceof long[] dims && mismatch == null
          ? Shape.of(dims)
          : null;
    } else if (type.isArray()) {
      return array(name, type == long[][].class ? padWidths(value) : value, type);
    } else if (type.isEnum() && value instanceof String text) {
      List<?> constants = Arrays.asList(type.getEnumConstants());
      return constants.stream()
          .filter(constant -> constant.toString().equalsIgnoreCase(text))
          .findFirst()
          .orElseThrow(
              () -> error(name + " must be " + choices(constants) + ", but is \"" + text + '"'));
    } else if (type == boolean.class && value instanceof Boolean) {
      return value;
    } else if (type == double.class && value instanceof Number number) {
      return number.doubleValue();
    } else if ((type == int.class || type == long.class) && isInteger(value)) {
      int bits = type == int.class ? Integer.SIZE : Long.SIZE;
      BigInteger whole = new BigInteger(value.toString());
      if (whole.bitLength() >= bits) {
        throw error(name + " " + value + " is not an int" + bits);
      }
      return type == int.class ? (Object) whole.intValue() : (Object) whole.longValue();
    }
    String found = value instanceof Number ? value.toString() : "a " + kind(value);
    String wanted =
        switch (type.getSimpleName()) {
          case "int", "long" -> "an integer";
          case "double", "Number" -> "a number";
          case "boolean" -> "true or false";
          default -> type.isEnum() ? "a name" : "a " + type.getSimpleName();
        };
    return reject(name + " must be " + wanted + ", but is " + found, 1);
  }

  private @Nullable Object operand(String name, Object value, boolean takesLiteral) {
    cost++;
    if (takesLiteral && value instanceof Number number) {
      return Literal.of(number);
    } else if (takesLiteral && value instanceof Boolean flag) {
      return Literal.of(flag);
    } else if (takesLiteral && value instanceof String text) {
      return Literal.of(text);
    }
    cost += TENSOR_COST;
    if (backend == null) {
      return null;
    }
    try {
      Tensor tensor = backend.array(value);
      temporaries.add(tensor);
      return tensor;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(overload.name() + ": " + name + ": " + e.getMessage(), e);
    }
  }

  private Object array(String name, Object value, Class<?> type) {
    List<?> items = value instanceof List<?> list ? list : List.of(value);
    cost += value instanceof List ? 0 : 2;
    Object array = Array.newInstance(type.getComponentType(), items.size());
    for (int i = 0; i < items.size(); i++) {
      Object item = convert(name, items.get(i), type.getComponentType());
      if (item != null) {
        Array.set(array, i, item);
      }
    }
    return array;
  }

  /** Pairs of widths, from NumPy's spellings: a number, a pair, or either for each axis. */
  private static List<?> padWidths(Object value) {
    List<?> rows =
        value instanceof List<?> list && (list.isEmpty() || list.get(0) instanceof List)
            ? list
            : List.of(value);
    return rows.stream()
        .map(row -> row instanceof List<?> list && list.size() == 1 ? list.get(0) : row)
        .map(row -> row instanceof Number ? List.of(row, row) : row)
        .toList();
  }

  private static boolean isInteger(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof Short
        || value instanceof Byte
        || value instanceof BigInteger;
  }

  private static String kind(Object value) {
    return value instanceof Tensor
        ? "Tensor"
        : value instanceof List ? "List" : value.getClass().getSimpleName();
  }

  private static String choices(List<?> values) {
    return String.join(" or ", values.stream().map(String::valueOf).toList())
        .toLowerCase(Locale.ROOT);
  }

  /** When no overload fits, the caller hears of the one whose faults weigh least. */
  private @Nullable Object reject(String reason, int weight) {
    mismatch = mismatch == null ? reason : mismatch;
    faults = Math.max(faults, weight);
    return null;
  }

  private IllegalArgumentException error(String reason) {
    return new IllegalArgumentException(overload.name() + ": " + reason);
  }
}
