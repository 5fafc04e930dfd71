package io.isomer.internal.compile;

import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds a program from parts of another, in that one's numbers. */
final class Rewriter {
  private final List<TensorType> arguments;
  private final List<Program.Step> steps = new ArrayList<>();
  private final Map<Integer, Integer> numbers = new HashMap<>();

  /** Starts a program that takes these values of the old one. */
  Rewriter(List<TensorType> oldTypes, List<Integer> arguments) {
    this.arguments = arguments.stream().map(oldTypes::get).toList();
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
    results.forEach(this::define);
  }

  Program finish(List<Integer> results) {
    return new Program(arguments, steps, renumbered(results));
  }

  private void define(int old) {
    numbers.put(old, numbers.size());
  }

  private List<Integer> renumbered(List<Integer> old) {
    return old.stream().map(number -> Objects.requireNonNull(numbers.get(number))).toList();
  }
}
