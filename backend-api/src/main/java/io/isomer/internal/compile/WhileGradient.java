package io.isomer.internal.compile;

import static io.isomer.internal.compile.FlowGradients.picked;
import static io.isomer.internal.compile.FlowGradients.spread;
import static io.isomer.internal.compile.FlowGradients.union;
import static io.isomer.internal.compile.FlowGradients.where;

import io.isomer.DType;
import io.isomer.internal.autodiff.Pullback;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.prims.Blocks;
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
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The gradient of a bounded loop, in time for the iterations that it ran. A stack of all its states
 * would be as long as the bound. So it runs the loop again, keeps a few states as checkpoints, and
 * treats the stretches between them the same way, last first, down to single iterations.
 */
final class WhileGradient {
  private static final int MAX_CHECKPOINTS = 16;

  private final OpContext context;
  private final Program body;
  private final List<Value> arguments;
  private final int carried;
  private final BitSet floats;
  private final BitSet fixed;
  private final int checkpoints;

  /**
   * The carried values that the backward pass reads, or that those come from. No others are kept.
   */
  private final BitSet kept;

  private WhileGradient(
      OpContext context, Program body, List<Value> arguments, BitSet wanted, int checkpoints) {
    this.context = context;
    this.body = body;
    this.arguments = arguments;
    this.carried = body.results().size() - 1;
    this.floats = where(0, carried, i -> arguments.get(i).dtype().realPart().isFloat());
    this.fixed = where(carried, arguments.size(), wanted::get);
    this.checkpoints = checkpoints;
    this.kept = new BitSet();
    BitSet read = readByBackward();
    while (!read.equals(kept)) {
      kept.or(read);
      List<Integer> results = kept.stream().mapToObj(body.results()::get).toList();
      read.or(
          Programs.usedValues(Programs.pruned(new Program(body.arguments(), body.steps(), results)))
              .get(0, carried));
    }
  }

  private BitSet readByBackward() {
    try (Tracer tracer = Tracer.inside(context)) {
      List<Value> state = arguments.subList(0, carried);
      ProgramBuilder trace =
          tracer.trace(
              TensorSpec.of(Lists.join(state, picked(state, floats))),
              own ->
                  iteration(
                      own.subList(0, carried),
                      Lists.join(Lists.from(own, carried), GradientSums.zeros(arguments, fixed))));
      int first = tracer.access().assigned().size();
      return Programs.usedValues(trace.program()).get(first, first + carried);
    }
  }

  /** All carried values. The first ones stand in for those that were not kept. */
  private List<Value> whole(List<Value> state) {
    Iterator<Value> next = state.iterator();
    return IntStream.range(0, carried)
        .mapToObj(i -> kept.get(i) ? next.next() : arguments.get(i))
        .toList();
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
          Lists.join(picked(seeds, own.floats), GradientSums.zeros(inputs, own.fixed));
      return spread(
          context.on(
              count.device(), () -> own.stretch(picked(inputs, own.kept), count, longest, sums)),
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
              ? iteration(whole(state), later)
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
              List<Value> from = before.subList(0, start.size());
              List<Value> state =
                  stride == 1
                      ? advanced(from)
                      : times(last.constant(stride), stride, from, (i, own) -> advanced(own));
              List<Value> next = new ArrayList<>(state);
              for (int i = 0; i < start.size(); i++) {
                Value stack = before.get(start.size() + i);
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
    return Lists.from(all, start.size());
  }

  private List<Value> advanced(List<Value> state) {
    return picked(
        Interpreter.run(context, body, Lists.join(whole(state), Lists.from(arguments, carried))),
        kept);
  }

  private List<Value> iteration(List<Value> state, List<Value> later) {
    List<Value> own = Lists.join(state, Lists.from(arguments, carried));
    GradientSums sums = new GradientSums(fixed);
    List<@Nullable Value> gradients =
        Pullbacks.of(
            context,
            values -> Interpreter.run(context, body, values),
            own,
            union(floats, fixed),
            spread(later.subList(0, floats.cardinality()), floats, carried + 1),
            sums::takes);
    return Lists.join(
        FlowGradients.orZeros(gradients, own, floats),
        sums.added(Lists.from(later, floats.cardinality()), gradients));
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
