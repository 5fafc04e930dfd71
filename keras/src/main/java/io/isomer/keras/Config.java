package io.isomer.keras;

import io.isomer.keras.internal.Trees;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * The class and the options of a layer, an optimizer, a loss, an initializer and the like, under
 * their names in Keras. It is what a model file holds for each.
 *
 * <pre>{@code
 * Layers.dense(10).with("kernel_regularizer", Config.of("L2").with("l2", 1e-4));
 * }</pre>
 *
 * <p>The getters throw {@link IllegalArgumentException} if an option has another kind of value.
 *
 * @param className the class in Keras, or the name under which it was registered
 * @param module its Python module, or empty for whichever has the class
 * @param options nulls, booleans, longs, doubles, strings, configs, layers, and lists and maps of
 *     those. Other numbers, arrays, shapes and enums are converted.
 */
public record Config(String className, String module, Map<String, @Nullable Object> options) {
  /** Copies the options. */
  public Config {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable Object> option : options.entrySet()) {
      copy.put(option.getKey(), plain(option.getValue()));
    }
    options = Collections.unmodifiableMap(copy);
  }

  /** A class, with no option set. */
  public static Config of(String className) {
    return new Config(className, "", Map.of());
  }

  /** A copy with an option set. */
  public Config with(String option, @Nullable Object value) {
    return with(Collections.singletonMap(option, value));
  }

  /** A copy with several options set. */
  public Config with(Map<String, ? extends @Nullable Object> more) {
    Map<String, @Nullable Object> all = new LinkedHashMap<>(options);
    all.putAll(more);
    return new Config(className, module, all);
  }

  /** A copy without these options. */
  public Config without(String... names) {
    Map<String, @Nullable Object> rest = new LinkedHashMap<>(options);
    Arrays.stream(names).forEach(rest::remove);
    return new Config(className, module, rest);
  }

  /** An option's value, or null. */
  public @Nullable Object get(String option) {
    return options.get(option);
  }

  /** Whether an option has a value other than null. */
  public boolean has(String option) {
    return get(option) != null;
  }

  /** A boolean option. Null is false. */
  public boolean flag(String option) {
    Object value = get(option);
    if (value instanceof Long number && (number == 0 || number == 1)) {
      return number == 1;
    }
    return value != null && as(Boolean.class, option, value, "true or false");
  }

  /** A numeric option. */
  public double number(String option) {
    return as(Number.class, option, get(option), "a number").doubleValue();
  }

  /** An integer option. */
  public int integer(String option) {
    return whole(option, get(option));
  }

  /** An integer option that must be 1 or more. */
  public int positive(String option) {
    if (integer(option) < 1) {
      throw invalid(option, "1 or more");
    }
    return integer(option);
  }

  /** A string option. */
  public String text(String option) {
    return as(String.class, option, get(option), "a string");
  }

  /** A string option that must be one of some, in any case. Returns that one. */
  public String choice(String option, String... choices) {
    return Arrays.stream(choices)
        .filter(text(option)::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> invalid(option, "one of " + String.join(", ", choices)));
  }

  /** A string option that names a constant of an enum. */
  public <E extends Enum<E>> E choice(String option, Class<E> type) {
    String[] names =
        Arrays.stream(type.getEnumConstants()).map(Config::nameOf).toArray(String[]::new);
    return type.getEnumConstants()[List.of(names).indexOf(choice(option, names))];
  }

  /** A list option. A single value is a list of one, and null an empty list. */
  public List<? extends @Nullable Object> list(String option) {
    Object value = get(option);
    return value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
  }

  /** A {@link #list} of numbers. */
  public double[] numbers(String option) {
    return list(option).stream()
        .mapToDouble(item -> as(Number.class, option, item, "numbers").doubleValue())
        .toArray();
  }

  /** A {@link #list} of integers. */
  public int[] integers(String option) {
    return list(option).stream().mapToInt(item -> whole(option, item)).toArray();
  }

  /** A list of this many integers. A single one stands for all. */
  public int[] integers(String option, int count) {
    int[] given = integers(option);
    if (given.length != 1 && given.length != count) {
      throw invalid(option, "an integer or " + count + " of them");
    }
    return IntStream.range(0, count).map(i -> given[i % given.length]).toArray();
  }

  /** The exception for an option that is not what is wanted, such as "a number". */
  public IllegalArgumentException invalid(String option, String wanted) {
    return new IllegalArgumentException(option + " must be " + wanted + ", but is " + get(option));
  }

  @Override
  public String toString() {
    return className + (options.isEmpty() ? "" : options);
  }

  private int whole(String option, @Nullable Object value) {
    Number number = as(Number.class, option, value, "an integer");
    if (number.intValue() != number.doubleValue()) {
      throw invalid(option, "an integer of 32 bits");
    }
    return number.intValue();
  }

  private <T> T as(Class<T> type, String option, @Nullable Object value, String wanted) {
    if (value == null || !type.isInstance(value)) {
      throw invalid(option, wanted);
    }
    return type.cast(value);
  }

  private static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static @Nullable Object plain(@Nullable Object tree) {
    return Trees.map(tree, Config::plainLeaf);
  }

  private static @Nullable Object plainLeaf(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return Double.valueOf(value.toString());
    } else if (value instanceof Number number) {
      return number.longValue();
    } else if (value instanceof Enum<?> constant) {
      return nameOf(constant);
    } else if (value instanceof Shape shape) {
      return Arrays.stream(shape.asArray()).mapToObj(dim -> dim < 0 ? null : dim).toList();
    } else if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> plain(Array.get(value, i)))
          .toList();
    } else if (Stream.of(Boolean.class, String.class, Config.class, Layer.class, KerasTensor.class)
        .noneMatch(type -> type.isInstance(value))) {
      throw new IllegalArgumentException(
          "a model file cannot hold a " + value.getClass().getName() + " as an option");
    }
    return value;
  }
}
