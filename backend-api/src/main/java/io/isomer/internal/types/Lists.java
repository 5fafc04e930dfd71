package io.isomer.internal.types;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * List helpers for code that runs at every call, where a stream would take longer than the work.
 */
public final class Lists {
  private Lists() {}

  @SafeVarargs
  public static <T> List<T> join(List<? extends T>... parts) {
    List<T> all = new ArrayList<>();
    for (List<? extends T> part : parts) {
      all.addAll(part);
    }
    return all;
  }

  public static <T, R> List<R> map(List<T> list, Function<T, R> function) {
    List<R> results = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      results.add(function.apply(list.get(i)));
    }
    return results;
  }

  public static <T> List<T> picked(List<T> values, List<Integer> indices) {
    return map(indices, values::get);
  }

  public static <T> List<T> from(List<T> list, int first) {
    return list.subList(first, list.size());
  }

  /** The integers from {@code from}, inclusive, to {@code to}, exclusive. */
  public static List<Integer> range(int from, int to) {
    List<Integer> all = new ArrayList<>(Math.max(0, to - from));
    for (int i = from; i < to; i++) {
      all.add(i);
    }
    return all;
  }
}
