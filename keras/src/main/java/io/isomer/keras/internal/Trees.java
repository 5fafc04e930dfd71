package io.isomer.keras.internal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Nested lists and maps, which are what JSON and the arguments of Keras's calls are made of. */
public final class Trees {
  private Trees() {}

  /** The same structure, with a function of each leaf. Nulls stay. */
  public static @Nullable Object map(
      @Nullable Object tree, Function<Object, @Nullable Object> function) {
    if (tree instanceof List<?> list) {
      return list.stream().map(item -> map(item, function)).toList();
    } else if (tree instanceof Map<?, ?>) {
      return mapValues(tree, item -> map(item, function));
    }
    return tree == null ? null : function.apply(tree);
  }

  public static Map<String, @Nullable Object> mapValues(
      @Nullable Object map, UnaryOperator<@Nullable Object> function) {
    Map<String, @Nullable Object> mapped = object(map);
    mapped.replaceAll((key, value) -> function.apply(value));
    return mapped;
  }

  /** The leaves of a type, in Keras's order, which sorts a map by its keys. */
  public static <T> List<T> leaves(@Nullable Object tree, Class<T> type) {
    if (tree instanceof Map<?, ?>) {
      return leaves(new ArrayList<>(new TreeMap<>(object(tree)).values()), type);
    } else if (tree instanceof List<?> list) {
      return list.stream().flatMap(item -> leaves(item, type).stream()).toList();
    }
    return tree != null && type.isInstance(tree) ? List.of(type.cast(tree)) : List.of();
  }

  /** A copy of what must be a JSON object. Null is an empty one. */
  public static Map<String, @Nullable Object> object(@Nullable Object value) {
    Map<String, @Nullable Object> copy = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> copy.put(String.valueOf(key), item));
    } else if (value != null) {
      throw new IllegalArgumentException("a dictionary is wanted, not " + value);
    }
    return copy;
  }

  /** A copy of what must be a JSON array. Null is an empty one. */
  public static List<@Nullable Object> array(@Nullable Object value) {
    if (value != null && !(value instanceof List)) {
      throw new IllegalArgumentException("a list is wanted, not " + value);
    }
    return value instanceof List<?> list ? new ArrayList<>(list) : new ArrayList<>();
  }

  /** What lies at a path of keys, or null. */
  public static @Nullable Object at(@Nullable Object tree, String... keys) {
    Object found = tree;
    for (String key : keys) {
      found = found instanceof Map<?, ?> map ? map.get(key) : null;
    }
    return found;
  }

  /** A map from keys and values in turn, which keeps their order and takes nulls. */
  public static Map<String, @Nullable Object> of(@Nullable Object... keysAndValues) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
    }
    return map;
  }

  /** Keras passes one tensor as itself, and several as a list. */
  public static Object single(List<?> items) {
    return items.size() == 1 ? items.get(0) : items;
  }
}
