package io.isomer.internal.compile;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What can be told of a program without running it. */
public final class Programs {
  /** The last use of a result of the program. */
  static final int TO_THE_END = Integer.MAX_VALUE;

  private Programs() {}

  @SafeVarargs
  public static <T> List<T> join(List<? extends T>... parts) {
    List<T> all = new ArrayList<>();
    for (List<? extends T> part : parts) {
      all.addAll(part);
    }
    return all;
  }

  /** For what runs at every call, where a stream would take longer than the work. */
  public static <T, R> List<R> map(List<T> list, Function<T, R> function) {
    List<R> results = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      results.add(function.apply(list.get(i)));
    }
    return results;
  }

  static <T> List<T> picked(List<T> values, List<Integer> numbers) {
    return map(numbers, values::get);
  }

  static <T> List<T> from(List<T> list, int first) {
    return list.subList(first, list.size());
  }

  /** The number of each step's first result, and then the number of values. */
  static int[] firstResults(Program program) {
    int[] firsts = new int[program.steps().size() + 1];
    firsts[0] = program.arguments().size();
    for (int i = 1; i < firsts.length; i++) {
      firsts[i] = firsts[i - 1] + program.steps().get(i - 1).results().size();
    }
    return firsts;
  }

  public static int[] lastUses(Program program) {
    int[] firsts = firstResults(program);
    int[] last = new int[firsts[firsts.length - 1]];
    for (int i = 0; i < program.steps().size(); i++) {
      Arrays.fill(last, firsts[i], firsts[i + 1], i);
      for (int input : program.steps().get(i).inputs()) {
        last[input] = i;
      }
    }
    program.results().forEach(result -> last[result] = TO_THE_END);
    return last;
  }

  /** Without the steps that neither lead to a result nor can refuse a value. */
  public static Program pruned(Program program) {
    int[] firsts = firstResults(program);
    BitSet needed = new BitSet();
    BitSet kept = new BitSet();
    program.results().forEach(needed::set);
    for (int i = program.steps().size() - 1; i >= 0; i--) {
      Program.Step step = program.steps().get(i);
      if (IntStream.range(firsts[i], firsts[i + 1]).anyMatch(needed::get) || mayThrow(step)) {
        kept.set(i);
        step.inputs().forEach(needed::set);
      }
    }
    Rewriter rewriter = Rewriter.withSameArguments(program);
    kept.stream().forEach(i -> rewriter.add(program.steps().get(i), firsts[i]));
    return rewriter.finish(program.results());
  }

  private static boolean mayThrow(Program.Step step) {
    Operation operation = operationOf(step.action());
    return operation != null
        ? Definitions.mayThrow(operation)
        : step.action().bodies().stream()
            .flatMap(body -> body.steps().stream())
            .anyMatch(Programs::mayThrow);
  }

  static @Nullable Operation operationOf(Program.Action action) {
    return action instanceof Program.Compute compute
        ? compute.operation()
        : action instanceof Actions.Call call ? call.operation() : null;
  }

  /** The most bytes that its steps hold at once, if each value is freed at its last use. */
  public static long peakBytes(Program program) {
    int[] firsts = firstResults(program);
    int[] last = lastUses(program);
    long[] freedAfter = new long[program.steps().size()];
    long live = 0;
    long peak = 0;
    for (int i = 0; i < freedAfter.length; i++) {
      Program.Step step = program.steps().get(i);
      for (int value = firsts[i]; value < firsts[i + 1]; value++) {
        long bytes = step.results().get(value - firsts[i]).byteSize();
        live = Shapes.sum(live, bytes);
        if (last[value] != TO_THE_END) {
          freedAfter[last[value]] += bytes;
        }
      }
      long inside = step.action().bodies().stream().mapToLong(Programs::peakBytes).max().orElse(0);
      peak = Math.max(peak, Shapes.sum(live, inside));
      live -= freedAfter[i];
    }
    return peak;
  }
}
