package io.isomer.internal.compile;

import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.ValueCheck;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Hands a program's ops to a context, which runs or traces them, and frees each value at its last
 * use.
 */
final class Interpreter {
  private final OpContext context;
  private final Overwrites overwrites;

  Interpreter(OpContext context, Overwrites overwrites) {
    this.context = context;
    this.overwrites = overwrites;
  }

  static List<Value> run(OpContext context, Program program, List<Value> arguments) {
    return new Interpreter(context, new Overwrites(List.of())).run(program, arguments);
  }

  static List<Value> perform(OpContext context, Program.Action action, List<Value> inputs) {
    return new Interpreter(context, new Overwrites(List.of())).perform(action, inputs);
  }

  List<Value> run(Program program, List<Value> arguments) {
    return run(program, arguments, (step, inputs) -> perform(step.action(), inputs));
  }

  /** Runs it with another function for executing each op. */
  List<Value> run(
      Program program,
      List<Value> arguments,
      BiFunction<Program.Step, List<Value>, List<Value>> meaning) {
    if (program.steps().size() == 1) {
      List<Value> values =
          Lists.join(
              arguments,
              meaning.apply(
                  program.steps().get(0),
                  Lists.picked(arguments, program.steps().get(0).inputs())));
      return Lists.picked(values, program.results());
    }
    int[] last = program.lastUses();
    List<SavedValue> made = new ArrayList<>();
    Function<List<Integer>, List<Value>> values =
        numbers ->
            Lists.map(
                numbers,
                number ->
                    number < arguments.size()
                        ? arguments.get(number)
                        : made.get(number - arguments.size()).in(context));
    try {
      for (int i = 0; i < program.steps().size(); i++) {
        Program.Step step = program.steps().get(i);
        int first = arguments.size() + made.size();
        context.scoped(
            () -> made.addAll(SavedValue.of(meaning.apply(step, values.apply(step.inputs())))));
        for (int number :
            Lists.join(step.inputs(), Lists.range(first, first + step.results().size()))) {
          if (last[number] == i && number >= arguments.size()) {
            made.get(number - arguments.size()).release();
          }
        }
      }
      return values.apply(program.results());
    } finally {
      made.forEach(SavedValue::release);
    }
  }

  List<Value> perform(Program.Action action, List<Value> in) {
    if (action instanceof Actions.Native compiled) {
      return compiled.code().run(context, in);
    }
    if (action instanceof Program.Compute compute) {
      return context.run(compute.operation(), in.toArray(Value[]::new));
    }
    if (action instanceof Actions.Call call) {
      return context.on(call.device(), () -> context.in(call.flags(), () -> call(call, in)));
    }
    if (action instanceof Actions.InPlace) {
      return List.of(overwrites.update(in.get(0), in.get(1), in.get(2)));
    }
    if (action instanceof Actions.Share) {
      in.forEach(overwrites::share);
      return List.of();
    }
    if (action instanceof Actions.Assign) {
      return List.of(VariableState.assigned(in.get(0), in.get(1)));
    }
    if (action instanceof Actions.Custom custom) {
      return Pullbacks.custom(
          context,
          custom.backward(),
          in.subList(0, custom.arguments()),
          Lists.from(in, custom.arguments()));
    }
    return action instanceof Actions.Stop ? List.of(in.get(0).detached()) : control(action, in);
  }

  private List<Value> call(Actions.Call call, List<Value> in) {
    Value[] inputs = in.subList(0, call.operation().inputs().size()).toArray(Value[]::new);
    ValueCheck check = call.check();
    return check == null
        ? context.run(call.operation(), inputs)
        : ErrorMessages.as(
            check.call(),
            () ->
                context.checked(
                    in.get(inputs.length), check, () -> context.run(call.operation(), inputs)));
  }

  private List<Value> control(Program.Action action, List<Value> in) {
    if (action instanceof Program.Scan scan) {
      int changing = scan.carried() + scan.scanned();
      return Flow.scan(
          context,
          in.subList(0, scan.carried()),
          in.subList(scan.carried(), changing),
          scan.length(),
          scan.reverse(),
          own -> run(scan.body(), Lists.join(own, Lists.from(in, changing))));
    }
    if (action instanceof Program.While loop) {
      int changing = loop.body().results().size();
      return Flow.repeat(
          context,
          in.get(0),
          in.subList(1, changing),
          loop.mostTurns(),
          own -> run(loop.body(), Lists.join(own, Lists.from(in, changing))));
    }
    return Flow.branch(
        context, in.get(0), Lists.map(action.bodies(), body -> () -> run(body, Lists.from(in, 1))));
  }
}
