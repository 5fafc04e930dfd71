package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.autodiff.Pullback;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.VariableAccess;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Branches and loops over values. Outside a trace they run eagerly; inside one, each is a single
 * op.
 */
public final class Flow {
  private Flow() {}

  /** Runs the branch that an int32 scalar names. */
  public static List<Value> branch(
      OpContext context, Value index, List<Supplier<List<Value>>> branches) {
    if (!index.isTraced()) {
      return branches.get((int) new Reader(index).longs()[0]).get();
    }
    try (Tracer tracer = Tracer.inside(context)) {
      List<ProgramBuilder> traces =
          branches.stream().map(branch -> tracer.trace(List.of(), none -> branch.get())).toList();
      List<TensorSpec> specs = traces.get(0).results();
      for (ProgramBuilder other : traces) {
        if (!other.results().equals(specs)) {
          throw invalid(
              context.call() + ": one branch gives " + specs + ", but another " + other.results());
        }
      }
      Program.Branch step =
          new Program.Branch(traces.stream().map(ProgramBuilder::program).toList());
      return finish(
          context,
          tracer,
          step,
          Lists.join(List.of(index), tracer.arguments(List.of())),
          specs,
          FlowGradients.of(step));
    }
  }

  /**
   * Repeats a body while a bool scalar holds, which the body gives anew after the carried values.
   */
  static List<Value> repeat(
      OpContext context,
      Value first,
      List<Value> carry,
      long maxIterations,
      UnaryOperator<List<Value>> body) {
    UnaryOperator<List<Value>> iteration = keepingTypes(context, carry, body);
    if (context.trace() == null) {
      try (Carry state = new Carry(context, Lists.join(carry, List.of(first)))) {
        while (state.lastHolds()) {
          state.advance(values -> iteration.apply(values.subList(0, carry.size())));
        }
        return state.values().subList(0, carry.size());
      }
    }
    try (Tracer tracer = Tracer.inside(context)) {
      Program program = tracer.trace(TensorSpec.of(carry), iteration).program();
      List<Value> arguments = tracer.arguments(carry);
      Program.While step = new Program.While(program, maxIterations);
      return maxIterations >= 0 && Pullbacks.isRecorded(arguments)
          ? tracer.access().commit(WhileGradient.recorded(context, step, first, arguments))
          : finish(
              context,
              tracer,
              step,
              Lists.join(List.of(first), arguments),
              TensorSpec.of(carry),
              FlowGradients.ofUnboundedLoop());
    }
  }

  /**
   * Runs a body on the carried values and a row of each of {@code xs}. It gives the next carried
   * values, then rows to stack.
   */
  public static List<Value> scan(
      OpContext context,
      List<Value> carry,
      List<Value> xs,
      int length,
      boolean reverse,
      UnaryOperator<List<Value>> body) {
    UnaryOperator<List<Value>> iteration = keepingTypes(context, carry, body);
    if (context.trace() == null && length > 0) {
      return scanNow(context, carry, xs, length, reverse, iteration);
    }
    try (Tracer tracer = Tracer.inside(context)) {
      ProgramBuilder trace =
          tracer.trace(
              Lists.join(TensorSpec.of(carry), Lists.map(xs, x -> x.spec().row())), iteration);
      List<TensorSpec> stacks = stacked(context, Lists.from(trace.results(), carry.size()), length);
      if (length == 0) {
        return Lists.join(carry, Lists.map(stacks, spec -> spec.zeros(context)));
      }
      Program program = trace.program();
      List<Value> arguments = tracer.arguments(Lists.join(carry, xs));
      int carried = tracer.access().assigned().size() + carry.size();
      // A gradient needs the carried values of every iteration.
      int saved = Pullbacks.isRecorded(arguments) ? carried : 0;
      Program.Scan step =
          new Program.Scan(
              new Program(
                  program.arguments(),
                  program.steps(),
                  Lists.join(program.results(), Lists.range(0, saved))),
              carried,
              xs.size(),
              length,
              reverse);
      List<TensorSpec> specs =
          Lists.join(
              TensorSpec.of(carry),
              stacks,
              stacked(context, TensorSpec.of(arguments.subList(0, saved)), length));
      return finish(context, tracer, step, arguments, specs, FlowGradients.of(step))
          .subList(0, carry.size() + stacks.size());
    }
  }

  private static List<Value> scanNow(
      OpContext context,
      List<Value> carry,
      List<Value> xs,
      int length,
      boolean reverse,
      UnaryOperator<List<Value>> iteration) {
    List<List<Value>> rows = new ArrayList<>();
    try (Carry state = new Carry(context, carry)) {
      for (int i = 0; i < length; i++) {
        int at = reverse ? length - 1 - i : i;
        List<Value> row =
            state.advance(
                values -> iteration.apply(Lists.join(values, Lists.map(xs, x -> rowAt(x, at)))));
        if (i > 0 && !TensorSpec.of(row).equals(TensorSpec.of(rows.get(0)))) {
          throw invalid(
              context.call()
                  + ": one iteration gives "
                  + TensorSpec.of(rows.get(0))
                  + ", but another "
                  + TensorSpec.of(row));
        }
        // Without rows to stack, a long loop holds nothing for each iteration.
        if (i == 0 || !row.isEmpty()) {
          rows.add(row);
        }
      }
      if (reverse) {
        Collections.reverse(rows);
      }
      return Lists.join(
          state.values(),
          IntStream.range(0, rows.get(0).size())
              .mapToObj(i -> stack(context, rows.stream().map(row -> row.get(i)).toList()))
              .toList());
    }
  }

  private static Value stack(OpContext context, List<Value> rows) {
    long[] dims = Shapes.splice(rows.get(0).dims(), 0, 0, 1);
    return context.on(
        rows.get(0).device(),
        () -> Value.concatenate(rows.stream().map(row -> row.reshape(dims)).toList(), 0));
  }

  private static List<TensorSpec> stacked(OpContext context, List<TensorSpec> rows, int length) {
    return ErrorMessages.as(
        context.call(),
        () -> {
          List<TensorSpec> stacks = Lists.map(rows, row -> row.stacked(length));
          stacks.forEach(stack -> context.withinLimit(stack.type()));
          return stacks;
        });
  }

  private static Value rowAt(Value x, int index) {
    return x.context()
        .on(x.device(), () -> x.slice(0, index, 1, 1).reshape(x.spec().row().type().dims()));
  }

  private static UnaryOperator<List<Value>> keepingTypes(
      OpContext context, List<Value> carry, UnaryOperator<List<Value>> body) {
    List<TensorSpec> specs = TensorSpec.of(carry);
    return values -> {
      List<Value> results = body.apply(values);
      requireSame(context, specs, results.subList(0, specs.size()));
      return results;
    };
  }

  static void requireSame(OpContext context, List<TensorSpec> before, List<Value> after) {
    if (!TensorSpec.of(after).equals(before)) {
      throw invalid(
          context.call()
              + ": a loop must keep the types of what it carries, but "
              + before
              + " became "
              + TensorSpec.of(after));
    }
  }

  private static List<Value> finish(
      OpContext context,
      Tracer tracer,
      Program.Action step,
      List<Value> inputs,
      List<TensorSpec> specs,
      Pullback pullback) {
    VariableAccess access = tracer.access();
    List<Value> results =
        Objects.requireNonNull(context.trace())
            .append(
                context,
                step,
                inputs,
                Lists.join(access.assigned().stream().map(VariableState::spec).toList(), specs));
    // A custom gradient in a body may have captured what the function around it made.
    context.host().deferScopes(Pullbacks.record(context.call(), pullback, inputs, results));
    return access.commit(results);
  }
}
