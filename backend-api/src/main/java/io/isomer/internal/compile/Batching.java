package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.prims.Batched;
import io.isomer.internal.prims.Batcher;
import io.isomer.internal.prims.Decomposer;
import io.isomer.internal.prims.Definitions;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.ValueCheck;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Runs a function that was traced for one entry on a whole batch, one op at a time. */
final class Batching {
  private final OpContext context;
  private final long count;

  Batching(OpContext context, long count) {
    this.context = context;
    this.count = count;
  }

  /** Each result has a leading axis for the batch. */
  List<Value> map(List<Batched> arguments, UnaryOperator<List<Value>> function) {
    try (Tracer tracer = new Tracer(context)) {
      Program program = tracer.trace(Lists.map(arguments, Batching::entry), function).program();
      if (!tracer.access().assigned().isEmpty()) {
        throw invalid(context.call() + ": the function must assign no variable");
      }
      List<Batched> all = Lists.join(arguments, shared(tracer.arguments(List.of())));
      return ErrorMessages.as(context.call(), () -> run(program, all));
    }
  }

  private static TensorSpec entry(Batched each) {
    return each.varies() ? each.value().spec().row() : each.value().spec();
  }

  static List<Batched> varying(List<Value> values) {
    return Lists.map(values, value -> new Batched(value, true));
  }

  private static List<Batched> shared(List<Value> values) {
    return Lists.map(values, value -> new Batched(value, false));
  }

  /** Frees each value after its last use. */
  private List<Value> run(Program program, List<Batched> arguments) {
    List<Boolean> varies = new ArrayList<>(Lists.map(arguments, Batched::varies));
    List<Value> results =
        new Interpreter(context, new Overwrites(List.of()))
            .run(
                program,
                Lists.map(arguments, Batched::value),
                (step, inputs) -> {
                  List<Batched> in =
                      IntStream.range(0, inputs.size())
                          .mapToObj(
                              i -> new Batched(inputs.get(i), varies.get(step.inputs().get(i))))
                          .toList();
                  boolean any = in.stream().anyMatch(Batched::varies);
                  varies.addAll(Collections.nCopies(step.results().size(), any));
                  return any
                      ? perform(step, in)
                      : Interpreter.perform(context, step.action(), inputs);
                });
    return IntStream.range(0, results.size())
        .mapToObj(
            i -> new Batched(results.get(i), varies.get(program.results().get(i))).forEach(count))
        .toList();
  }

  private List<Value> perform(Program.Step step, List<Batched> in) {
    Program.Action action = step.action();
    if (action instanceof Actions.Call call) {
      return context.on(call.device(), () -> context.in(call.flags(), () -> call(call, in)));
    }
    if (action instanceof Actions.Stop) {
      return List.of(in.get(0).value().detached());
    }
    if (action instanceof Program.Scan scan) {
      return scan(scan, in);
    }
    if (action instanceof Program.Branch && !in.get(0).varies()) {
      return Flow.branch(
          context,
          in.get(0).value(),
          Lists.map(action.bodies(), body -> () -> run(body, Lists.from(in, 1))));
    }
    return oneByOne(action, in);
  }

  private List<Value> call(Actions.Call call, List<Batched> in) {
    Operation op = call.operation();
    List<Batched> inputs = in.subList(0, op.inputs().size());
    Supplier<List<Value>> ops =
        () -> {
          List<Value> direct =
              Definitions.of(op.code()).batching().apply(new Batcher(context, op, inputs, count));
          return direct != null
              ? direct
              : map(inputs, own -> Decomposer.decompose(context, op, own.toArray(Value[]::new)));
        };
    ValueCheck check = call.check();
    return check == null ? ops.get() : context.checked(in.get(inputs.size()).value(), check, ops);
  }

  private List<Value> scan(Program.Scan scan, List<Batched> in) {
    int changing = scan.carried() + scan.scanned();
    List<Value> whole = Lists.map(in.subList(0, changing), each -> each.forEach(count));
    List<Value> results =
        Flow.scan(
            context,
            whole.subList(0, scan.carried()),
            Lists.map(Lists.from(whole, scan.carried()), rows -> rows.swapAxes(0, 1)),
            scan.length(),
            scan.reverse(),
            own -> run(scan.body(), Lists.join(varying(own), Lists.from(in, changing))));
    return Lists.join(
        results.subList(0, scan.carried()),
        Lists.map(Lists.from(results, scan.carried()), rows -> rows.swapAxes(0, 1)));
  }

  /** For control flow that differs between entries, or calls a user's gradient. */
  private List<Value> oneByOne(Program.Action action, List<Batched> in) {
    return Flow.scan(
        context,
        List.of(),
        in.stream().filter(Batched::varies).map(Batched::value).toList(),
        (int) count,
        false,
        own -> {
          Iterator<Value> next = own.iterator();
          return Interpreter.perform(
              context, action, Lists.map(in, each -> each.varies() ? next.next() : each.value()));
        });
  }
}
