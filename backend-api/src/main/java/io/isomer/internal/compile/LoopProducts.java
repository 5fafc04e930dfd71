package io.isomer.internal.compile;

import io.isomer.DType;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The products of a scan's state with a matrix that all iterations share, as in an RNN. The
 * backward loop has every state at hand, so two of its three products are done once, for all
 * iterations.
 */
final class LoopProducts {
  /** The products are stacked, which may take this many times the memory of the stacked states. */
  private static final int MAX_WIDENING = 8;

  private final OpContext context;
  private final Program body;
  private final List<Program.Step> steps;
  private final List<Value> inputs;
  private final List<Value> states;

  /** The products that a cotangent reaches. */
  private final BitSet reached = new BitSet();

  /**
   * Finds them.
   *
   * @param states the carried values of all iterations
   * @param fixed the shared inputs whose gradients are wanted
   */
  LoopProducts(
      OpContext context, Program body, List<Value> inputs, List<Value> states, BitSet fixed) {
    this.context = context;
    this.body = body;
    this.inputs = inputs;
    this.states = states;
    this.steps = body.steps().stream().filter(step -> qualifies(step, fixed)).distinct().toList();
  }

  private boolean qualifies(Program.Step step, BitSet fixed) {
    return step.action() instanceof Actions.Call call
        && call.operation().code() == OpCode.MATMUL
        && call.flags().isEmpty()
        && (call.operation().dtype() == DType.FLOAT32 || call.operation().dtype() == DType.FLOAT64)
        && call.operation().result().rank() == 2
        && step.inputs().get(0) < states.size()
        && fixed.get(step.inputs().get(1))
        && matrix(step).rank() == 2
        && matrix(step).dim(1) <= MAX_WIDENING * matrix(step).dim(0);
  }

  private Value matrix(Program.Step step) {
    return inputs.get(step.inputs().get(1));
  }

  private Value state(Program.Step step) {
    return states.get(step.inputs().get(0));
  }

  private Value on(Program.Step step, Supplier<Value> action) {
    return context.on(matrix(step).device(), action);
  }

  private static Value asRows(Value stack) {
    return stack.reshape(stack.dim(0) * stack.dim(1), stack.dim(2));
  }

  /** Each product's results in all iterations. */
  List<Value> stacks() {
    return Lists.map(
        steps,
        step ->
            on(
                step,
                () ->
                    asRows(state(step))
                        .matmul(matrix(step))
                        .reshape(state(step).dim(0), state(step).dim(1), matrix(step).dim(1))));
  }

  /** Runs the body on its arguments, which a row of each of the {@link #stacks} follows. */
  List<Value> run(List<Value> arguments) {
    Interpreter interpreter = new Interpreter(context, new Overwrites(List.of()));
    return interpreter.run(
        body,
        arguments.subList(0, inputs.size()),
        (step, in) ->
            steps.contains(step)
                ? List.of(arguments.get(inputs.size() + steps.indexOf(step)))
                : interpreter.perform(step.action(), in));
  }

  /**
   * Passes the gradients of the products of one {@link #run} on to the states, and gives them to be
   * stacked.
   */
  List<Value> passBack(List<@Nullable Value> gradients) {
    List<Value> stacked = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      Value g = gradients.get(inputs.size() + i);
      reached.set(i, g != null);
      if (g != null) {
        Program.Step step = steps.get(i);
        add(gradients, step, 0, () -> g.matmul(matrix(step).transposed()));
        stacked.add(g);
      }
    }
    return stacked;
  }

  /** Adds to the gradients of the matrices, from the stacks of what {@link #passBack} gave. */
  void finish(List<@Nullable Value> gradients, Iterator<Value> stacks) {
    reached.stream()
        .mapToObj(steps::get)
        .forEach(
            step ->
                add(
                    gradients,
                    step,
                    1,
                    () -> asRows(state(step)).transposed().matmul(asRows(stacks.next()))));
  }

  private void add(
      List<@Nullable Value> gradients, Program.Step step, int factor, Supplier<Value> more) {
    int index = step.inputs().get(factor);
    Value before = gradients.get(index);
    gradients.set(index, on(step, () -> before == null ? more.get() : before.plus(more.get())));
  }
}
