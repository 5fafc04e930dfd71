package io.isomer.spark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/** Maps that keep their order. */
final class Maps {
  private Maps() {}

  static <A, B> Map<String, B> mapValues(Map<String, A> map, BiFunction<String, A, B> function) {
    Map<String, B> results = new LinkedHashMap<>();
    map.forEach((name, value) -> results.put(name, function.apply(name, value)));
    return results;
  }

  static <T> Map<String, T> zip(List<String> names, List<T> values) {
    Map<String, T> map = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      map.put(names.get(i), values.get(i));
    }
    return map;
  }

  static <T> T get(Map<String, T> map, String name) {
    return Objects.requireNonNull(map.get(name), name);
  }
}
