package io.isomer.internal.compile;

import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Builds a program from parts of another, in that one's numbers. */
final class Rewriter {
  private final List<TensorType> arguments;
  private final List<Program.Step> steps = new ArrayList<>();

  /** One more than each old value's new number, so that 0 is none. */
  private int[] numbers = new int[0];

  private int count;

  /** Starts a program that takes these values of the old one. */
  Rewriter(List<TensorType> oldTypes, List<Integer> arguments) {
    this.arguments = Lists.picked(oldTypes, arguments);
    arguments.forEach(this::define);
  }

  static Rewriter withSameArguments(Program program) {
    return new Rewriter(program.arguments(), Lists.range(0, program.arguments().size()));
  }

  void add(Program.Step step, int firstResult) {
    add(step, Lists.range(firstResult, firstResult + step.results().size()));
  }

  void add(Program.Step step, List<Integer> results) {
    steps.add(new Program.Step(step.action(), renumbered(step.inputs()), step.results()));
    for (int i = 0; i < results.size(); i++) {
      define(results.get(i));
    }
  }

  Program finish(List<Integer> results) {
    return new Program(arguments, steps, renumbered(results));
  }

  private void define(int old) {
    numbers = old < numbers.length ? numbers : Arrays.copyOf(numbers, 2 * old + 1);
    numbers[old] = ++count;
  }

  private List<Integer> renumbered(List<Integer> old) {
    Integer[] renumbered = new Integer[old.size()];
    for (int i = 0; i < renumbered.length; i++) {
      renumbered[i] = Objects.checkIndex(numbers[old.get(i)] - 1, count);
    }
    return List.of(renumbered);
  }
}
