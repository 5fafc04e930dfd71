package io.isomer.internal.compile;

import static io.isomer.internal.compile.FlowGradients.picked;
import static io.isomer.internal.compile.FlowGradients.spread;
import static io.isomer.internal.compile.FlowGradients.union;
import static io.isomer.internal.compile.FlowGradients.where;

import io.isomer.DType;
import io.isomer.internal.autodiff.Pullback;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.prims.Blocks;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Transfers;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The gradient of a bounded loop, in time for the iterations that it ran. A stack of all its states
 * would be as long as the bound. So it runs the loop again, keeps a few states as checkpoints, and
 * treats the stretches between them the same way, last first, down to single iterations.
 */
final class WhileGradient {
  private static final int MAX_CHECKPOINTS = 16;

  /** Adding one row of a lookup takes about as long as adding a table of this many elements. */
  private static final long ROW_COST = 1 << 15;

  private final OpContext context;
  private final Program body;
  private final List<Value> arguments;
  private final int carried;
  private final BitSet floats;
  private final BitSet fixed;
  private final int checkpoints;

  private WhileGradient(
      OpContext context, Program body, List<Value> arguments, BitSet wanted, int checkpoints) {
    this.context = context;
    this.body = body;
    this.arguments = arguments;
    this.carried = body.results().size() - 1;
    this.floats = where(0, carried, i -> arguments.get(i).dtype().realPart().isFloat());
    this.fixed = where(carried, arguments.size(), wanted::get);
    this.checkpoints = checkpoints;
  }

  /**
   * Appends a loop that also counts its iterations, and records it. It gives what the body carries.
   */
  static List<Value> recorded(
      OpContext context, Program.While loop, Value first, List<Value> arguments) {
    int carried = loop.body().results().size() - 1;
    List<Value> counting = Lists.join(List.of(integer(first, 0)), arguments);
    Program body;
    try (Tracer tracer = Tracer.inside(context)) {
      body =
          tracer
              .trace(
                  TensorSpec.of(counting),
                  own ->
                      Lists.join(
                          List.of(next(own.get(0))),
                          Interpreter.run(context, loop.body(), Lists.from(own, 1))))
              .program();
    }
    List<Value> results =
        Objects.requireNonNull(context.trace())
            .append(
                context,
                new Program.While(body, loop.mostTurns()),
                Lists.join(List.of(first), counting),
                TensorSpec.of(counting.subList(0, 1 + carried)));
    context.host().deferScopes(Pullbacks.record(context.call(), of(loop), arguments, results));
    return Lists.from(results, 1);
  }

  private static Pullback of(Program.While loop) {
    long bound = Math.max(2, loop.mostTurns());
    int levels = (int) Math.ceil(Math.log((double) bound) / Math.log(MAX_CHECKPOINTS));
    int checkpoints = (int) Math.ceil(Math.pow((double) bound, 1.0 / levels));
    long stride = 1;
    while (stride * checkpoints < bound) {
      stride *= checkpoints;
    }
    long longest = stride;
    return (context, inputs, wanted, results, cotangents) -> {
      WhileGradient own = new WhileGradient(context, loop.body(), inputs, wanted, checkpoints);
      List<Value> seeds = Lists.from(Pullbacks.orZeros(cotangents, results), 1);
      Value count = results.get(0);
      List<Value> sums =
          Lists.join(picked(seeds, own.floats), FlowGradients.emptySums(inputs, own.fixed));
      return spread(
          context.on(
              count.device(),
              () -> own.stretch(inputs.subList(0, own.carried), count, longest, sums)),
          union(own.floats, own.fixed),
          inputs.size());
    };
  }

  /**
   * Takes the cotangents and the sums back over some iterations.
   *
   * @param stride the iterations from one checkpoint to the next
   */
  private List<Value> stretch(List<Value> start, Value count, long stride, List<Value> sums) {
    Value last = count.plus(-1).binary(OpCode.FLOOR_DIVIDE, count.constant(stride));
    List<Value> stacks = checkpoints(start, last, stride);
    return times(
        last.plus(1),
        checkpoints,
        sums,
        (done, later) -> {
          Value index = last.minus(done);
          List<Value> state =
              Lists.map(stacks, stack -> beside(stack, index, at -> stack.take(at, 0)));
          return stride == 1
              ? iteration(state, later)
              : stretch(
                  state,
                  count.minus(index.times(stride)).minimum(count.constant(stride)),
                  stride / checkpoints,
                  later);
        });
  }

  private List<Value> checkpoints(List<Value> start, Value last, long stride) {
    List<Value> empty =
        Lists.map(
            start,
            x ->
                context.on(
                    x.device(), () -> x.broadcastTo(x.spec().stacked(checkpoints).type().dims())));
    List<Value> all =
        times(
            last,
            checkpoints,
            Lists.join(start, empty),
            (done, before) -> {
              List<Value> from = before.subList(0, carried);
              List<Value> state =
                  stride == 1
                      ? advanced(from)
                      : times(last.constant(stride), stride, from, (i, own) -> advanced(own));
              List<Value> next = new ArrayList<>(state);
              for (int i = 0; i < carried; i++) {
                Value stack = before.get(carried + i);
                Value row = state.get(i);
                next.add(
                    beside(
                        stack,
                        done.plus(1),
                        at ->
                            Blocks.write(
                                stack, Blocks.corner(at, 0, stack.rank()), row.withAxis(0))));
              }
              return next;
            });
    return Lists.from(all, carried);
  }

  private List<Value> advanced(List<Value> state) {
    return Interpreter.run(context, body, Lists.join(state, Lists.from(arguments, carried)))
        .subList(0, carried);
  }

  private List<Value> iteration(List<Value> state, List<Value> later) {
    List<Value> own = Lists.join(state, Lists.from(arguments, carried));
    Map<Integer, Lookup> lookups = new LinkedHashMap<>();
    List<@Nullable Value> gradients =
        Pullbacks.of(
            context,
            values -> Interpreter.run(context, body, values),
            own,
            union(floats, fixed),
            spread(later.subList(0, floats.cardinality()), floats, carried + 1),
            (input, lookup) ->
                fixed.get(input)
                    && FlowGradients.isSparse(lookup, 2)
                    && lookup.table().size() / lookup.ids().size() >= ROW_COST
                    && lookups.put(input, lookup) == null);
    List<Value> sums =
        FlowGradients.added(Lists.from(later, floats.cardinality()), gradients, fixed);
    lookups.forEach(
        (input, lookup) -> {
          int at = fixed.get(0, input).cardinality();
          sums.set(at, context.on(sums.get(at).device(), () -> withRows(sums.get(at), lookup)));
        });
    return Lists.join(FlowGradients.orZeros(gradients, own, floats), sums);
  }

  private Value withRows(Value sum, Lookup lookup) {
    return Flow.scan(
            context,
            List.of(sum),
            List.of(lookup.ids(), lookup.rows()),
            (int) lookup.ids().size(),
            false,
            each -> List.of(lookup.addTo(each.get(0), each.get(1), each.get(2))))
        .get(0);
  }

  /** A loop of {@code count} iterations, at most {@code bound}, so that it has a gradient too. */
  private List<Value> times(
      Value count,
      long bound,
      List<Value> carry,
      BiFunction<Value, List<Value>, List<Value>> step) {
    Value zero = integer(count, 0);
    List<Value> last =
        Flow.repeat(
            context,
            zero.isLess(count),
            Lists.join(List.of(zero), carry),
            bound,
            own -> {
              Value done = own.get(0).plus(1);
              return Lists.join(
                  List.of(done),
                  step.apply(own.get(0), Lists.from(own, 1)),
                  List.of(done.isLess(count)));
            });
    return Lists.from(last, 1);
  }

  /** Runs some ops on a value's device, with an index that is brought there. */
  private Value beside(Value x, Value index, UnaryOperator<Value> ops) {
    return context.on(x.device(), () -> ops.apply(Transfers.toDeviceOf(context, index)));
  }

  private static Value integer(Value near, long value) {
    return near.context()
        .on(near.device(), () -> Constants.scalar(near.context(), DType.INT64, value));
  }

  private static Value next(Value count) {
    return count.context().on(count.device(), () -> count.plus(1));
  }
}
