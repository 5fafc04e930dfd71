package io.isomer.reference.internal.tuned;

import io.isomer.MemoryLimitException;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Executable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled program: tasks that run in order, and hand the memory of each value on after its last
 * reader.
 */
final class Schedule implements Executable<Store> {
  private final List<Task> tasks;
  private final @Nullable Store[] fixed;
  private final int given;
  private final List<Integer> results;

  /** For each task, the values that nothing needs after it. */
  private final int[][] dying;

  private final Allocator allocator;

  record Task(
      List<Integer> inputs,
      List<Integer> outputs,
      BiFunction<List<Store>, Allocator, List<Store>> work) {}

  Schedule(
      List<Task> tasks,
      @Nullable Store[] fixed,
      int given,
      List<Integer> results,
      Allocator allocator) {
    this.allocator = allocator;
    this.tasks = tasks;
    this.fixed = fixed;
    this.given = given;
    this.results = results;
    this.dying = new int[tasks.size()][];
    Set<Integer> needed = new HashSet<>(results);
    for (int i = tasks.size() - 1; i >= 0; i--) {
      dying[i] =
          Stream.concat(tasks.get(i).inputs.stream(), tasks.get(i).outputs.stream())
              .filter(value -> value >= given && fixed[value] == null && needed.add(value))
              .mapToInt(Integer::intValue)
              .toArray();
    }
  }

  @Override
  public List<Store> run(List<Store> arguments) {
    @Nullable Store[] values = fixed.clone();
    for (int i = 0; i < given; i++) {
      values[i] = arguments.get(i);
    }
    try {
      for (int i = 0; i < tasks.size(); i++) {
        Task task = tasks.get(i);
        List<Store> made = task.work.apply(picked(values, task.inputs), allocator);
        for (int output = 0; output < made.size(); output++) {
          values[task.outputs.get(output)] = made.get(output);
        }
        for (int value : dying[i]) {
          allocator.giveBack(Objects.requireNonNull(values[value]));
          values[value] = null;
        }
      }
    } catch (OutOfMemoryError e) {
      throw new MemoryLimitException(
          "the Java heap has no room for a compiled function's values: close tensors, or raise -Xmx");
    }

    return picked(values, results);
  }

  private static List<Store> picked(@Nullable Store[] values, List<Integer> numbers) {
    List<Store> stores = new ArrayList<>(numbers.size());
    for (int i = 0; i < numbers.size(); i++) {
      stores.add(Objects.requireNonNull(values[numbers.get(i)]));
    }
    return stores;
  }
}
