package io.isomer.spi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A traced function, as {@link Engine#compile} gets it. Immutable.
 *
 * <p>Values are numbered from 0: first the arguments, then the results of each step in order.
 *
 * @param arguments the types of its arguments
 * @param steps what it does, each step after those that it depends on
 * @param results the numbers of the values that it returns
 */
public record Program(List<TensorType> arguments, List<Step> steps, List<Integer> results) {
  /** Copies the lists. */
  public Program {
    arguments = List.copyOf(arguments);
    steps = List.copyOf(steps);
    results = List.copyOf(results);
  }

  /**
   * One line of a program.
   *
   * @param action what it does
   * @param inputs the numbers of the values that it reads
   * @param results the types of the values that it makes
   */
  public record Step(Action action, List<Integer> inputs, List<TensorType> results) {
    /** Copies the lists. */
    public Step {
      inputs = List.copyOf(inputs);
      results = List.copyOf(results);
    }
  }

  /** What a step does. An engine declines a program that has a kind it does not know. */
  public interface Action {
    /** The programs that it runs. */
    default List<Program> bodies() {
      return List.of();
    }

    /** The operation that it runs, or null if it is another kind of step. */
    default @Nullable Operation operation() {
      return null;
    }

    /** The device that it runs on, or null for the program's. */
    default @Nullable String device() {
      return null;
    }
  }

  /**
   * An operation that the engine supports. One that can meet an invalid value is checked even if
   * nothing uses its result.
   *
   * @param operation the operation
   * @param exact whether its result must be bit-identical to that of {@link Engine#execute}
   */
  public record Compute(Operation operation, boolean exact) implements Action {}

  /**
   * Runs one of several programs. The first input is an int32 scalar that names it, and the others
   * are its arguments.
   *
   * @param bodies the programs, whose arguments and results have the same types
   */
  public record Branch(List<Program> bodies) implements Action {
    /** Copies the list. */
    public Branch {
      bodies = List.copyOf(bodies);
    }
  }

  /**
   * Repeats a program while a bool scalar holds: at first the first input, then the body's last
   * result. The other inputs are its arguments, and its other results replace the first of those.
   *
   * @param body the program
   * @param mostTurns the maximum iteration count, or -1 if there is none
   */
  public record While(Program body, long mostTurns) implements Action {
    @Override
    public List<Program> bodies() {
      return List.of(body);
    }
  }

  /**
   * Runs a program on each row of some inputs. The inputs are the carried values, then those whose
   * rows are taken, then those that stay the same. The body returns the carried values, then rows
   * of the step's other results.
   *
   * @param body the program
   * @param carried the number of carried values
   * @param scanned the number of inputs whose rows are taken
   * @param length the number of rows, at least 1
   * @param reverse whether the last row comes first. Rows of results are then filled from the last
   *     too
   */
  public record Scan(Program body, int carried, int scanned, int length, boolean reverse)
      implements Action {
    @Override
    public List<Program> bodies() {
      return List.of(body);
    }
  }

  /** The types of all values, by their numbers. */
  public List<TensorType> types() {
    List<TensorType> types = new ArrayList<>(arguments);
    for (Step step : steps) {
      types.addAll(step.results());
    }
    return Collections.unmodifiableList(types);
  }

  /**
   * For each value, the last step that reads it, or else the one that makes it. For a result of the
   * program it is {@link Integer#MAX_VALUE}.
   */
  public int[] lastUses() {
    int count = arguments.size();
    for (Step step : steps) {
      count += step.results().size();
    }
    int[] last = new int[count];
    int next = arguments.size();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      Arrays.fill(last, next, next + step.results().size(), i);
      next += step.results().size();
      for (int input : step.inputs()) {
        last[input] = i;
      }
    }
    results.forEach(result -> last[result] = Integer.MAX_VALUE);
    return last;
  }

  /** One line for each step, for people to read. The layout may change. */
  @Override
  public String toString() {
    return ProgramText.of(this);
  }
}
