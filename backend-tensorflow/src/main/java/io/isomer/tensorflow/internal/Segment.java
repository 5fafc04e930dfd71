package io.isomer.tensorflow.internal;

import io.isomer.spi.OpCode;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Some steps in a row, as a program of their own.
 *
 * @param from the first step
 * @param to the step after the last
 * @param inputs the values that it reads of the whole program
 * @param outputs those that it gives
 * @param program the steps, with a copy of each literal that they use, so that lowerings see those
 */
record Segment(int from, int to, List<Integer> inputs, List<Integer> outputs, Program program) {
  static boolean isLiteral(Program.Step step) {
    return step.action() instanceof Program.Compute compute
        && compute.operation().code() == OpCode.FILL
        && compute.operation().result().rank() == 0;
  }

  /** Cuts segments out of one program. */
  static final class Cutter {
    private final Program whole;
    private final List<TensorType> types;
    private final int[] lastUses;
    private final int[] firsts;
    private final Map<Integer, Program.Step> literals = new HashMap<>();

    Cutter(Program whole) {
      this.whole = whole;
      this.types = whole.types();
      this.lastUses = whole.lastUses();
      this.firsts = new int[whole.steps().size() + 1];
      firsts[0] = whole.arguments().size();
      for (int i = 0; i < whole.steps().size(); i++) {
        Program.Step step = whole.steps().get(i);
        firsts[i + 1] = firsts[i] + step.results().size();
        if (isLiteral(step)) {
          literals.put(firsts[i], step);
        }
      }
    }

    /** Values are numbered by their first use, so that equal layers give equal programs. */
    Segment cut(int from, int to) {
      List<Integer> read =
          whole.steps().subList(from, to).stream()
              .flatMap(step -> step.inputs().stream())
              .distinct()
              .toList();
      List<Integer> inputs =
          read.stream()
              .filter(value -> value < firsts[from] && !literals.containsKey(value))
              .toList();
      Map<Integer, Integer> numbers = new HashMap<>();
      inputs.forEach(value -> numbers.put(value, numbers.size()));
      List<Program.Step> steps = new ArrayList<>();
      for (int value : read) {
        Program.Step literal = literals.get(value);
        if (literal != null) {
          steps.add(literal);
          numbers.put(value, numbers.size());
        }
      }
      List<Integer> outputs = new ArrayList<>();
      for (int i = from; i < to; i++) {
        Program.Step step = whole.steps().get(i);
        if (!isLiteral(step)) {
          steps.add(
              new Program.Step(step.action(), renumbered(step.inputs(), numbers), step.results()));
          for (int value = firsts[i]; value < firsts[i + 1]; value++) {
            numbers.put(value, numbers.size());
            if (lastUses[value] >= to) {
              outputs.add(value);
            }
          }
        }
      }
      return new Segment(
          from,
          to,
          inputs,
          outputs,
          new Program(
              inputs.stream().map(types::get).toList(), steps, renumbered(outputs, numbers)));
    }

    private static List<Integer> renumbered(List<Integer> values, Map<Integer, Integer> numbers) {
      return values.stream().map(value -> Objects.requireNonNull(numbers.get(value))).toList();
    }
  }
}
