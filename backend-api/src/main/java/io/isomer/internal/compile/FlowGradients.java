package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.autodiff.Pullback;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The gradients of traced branches and loops, which are branches and loops again. Each runs its
 * body anew.
 */
final class FlowGradients {
  private FlowGradients() {}

  static Pullback of(Program.Branch branch) {
    return (context, inputs, wanted, results, cotangents) -> {
      List<Value> arguments = Lists.from(inputs, 1);
      BitSet own = wanted.get(1, inputs.size());
      Function<Program, List<Value>> backward =
          body ->
              picked(
                  Pullbacks.orZeros(through(context, body, arguments, own, cotangents), arguments),
                  own);
      List<Supplier<List<Value>>> backwards =
          Lists.map(branch.bodies(), body -> () -> backward.apply(body));
      return spread(Flow.branch(context, inputs.get(0), backwards), wanted, inputs.size());
    };
  }

  static Pullback ofUnboundedLoop() {
    return (context, inputs, wanted, results, cotangents) -> {
      throw invalid(
          "while_loop: no gradient can pass an open-ended loop in a compiled function: give it maximumIterations, use scan or foriLoop with int bounds, or use stopGradient");
    };
  }

  /** A bounded loop as a scan, whose iterations do nothing once the condition has failed. */
  static List<Value> asScan(
      OpContext context, Program.While loop, Value first, List<Value> arguments) {
    int carried = loop.body().results().size() - 1;
    return Flow.scan(
            context,
            Lists.join(arguments.subList(0, carried), List.of(first)),
            List.of(),
            (int) loop.mostTurns(),
            false,
            state ->
                Flow.branch(
                    context,
                    context.on(first.device(), () -> state.get(carried).cast(DType.INT32)),
                    List.of(
                        () -> state,
                        () ->
                            Interpreter.run(
                                context,
                                loop.body(),
                                Lists.join(
                                    state.subList(0, carried), Lists.from(arguments, carried))))))
        .subList(0, carried);
  }

  /**
   * A scan the other way, over the carried values of each iteration, which are the op's last
   * results.
   */
  static Pullback of(Program.Scan scan) {
    int carried = scan.carried();
    int changing = carried + scan.scanned();
    return (context, inputs, wanted, results, cotangents) -> {
      BitSet floats = where(0, carried, i -> inputs.get(i).dtype().realPart().isFloat());
      BitSet rows = where(carried, changing, wanted::get);
      BitSet fixed = where(changing, inputs.size(), wanted::get);
      BitSet seeded = where(carried, results.size(), i -> cotangents.get(i) != null);
      List<Value> seeds = Pullbacks.orZeros(cotangents, results);
      List<Value> zeros =
          Lists.map(picked(inputs, fixed), like -> widened(Constants.zerosLike(like)));
      List<Value> carry = Lists.join(picked(seeds, floats), zeros);
      List<Value> xs =
          Lists.join(
              Lists.from(results, results.size() - carried),
              inputs.subList(carried, changing),
              picked(seeds, seeded));
      List<Value> back =
          Flow.scan(
              context,
              carry,
              xs,
              scan.length(),
              !scan.reverse(),
              iteration -> {
                List<Value> arguments =
                    Lists.join(
                        iteration.subList(carry.size(), carry.size() + changing),
                        Lists.from(inputs, changing));
                List<Value> given =
                    Lists.join(
                        iteration.subList(0, floats.cardinality()),
                        Lists.from(iteration, carry.size() + changing));
                List<Value> gradients =
                    Pullbacks.orZeros(
                        through(
                            context,
                            scan.body(),
                            arguments,
                            union(floats, rows, fixed),
                            spread(given, union(floats, seeded), results.size())),
                        arguments);
                Iterator<Value> sums = iteration.listIterator(floats.cardinality());
                List<Value> added =
                    Lists.map(
                        picked(gradients, fixed),
                        g -> context.on(g.device(), () -> sums.next().plus(widened(g))));
                return Lists.join(picked(gradients, floats), added, picked(gradients, rows));
              });
      List<Value> inOrder =
          Lists.join(
              back.subList(0, floats.cardinality()),
              Lists.from(back, carry.size()),
              back.subList(floats.cardinality(), carry.size()));
      return spread(inOrder, union(floats, rows, fixed), inputs.size());
    };
  }

  static List<@Nullable Value> through(
      OpContext context,
      Program program,
      List<Value> arguments,
      BitSet wanted,
      List<@Nullable Value> cotangents) {
    return Pullbacks.of(
        context, own -> Interpreter.run(context, program, own), arguments, wanted, cotangents);
  }

  /** Small floats add up in float32, as on a tape. */
  private static Value widened(Value x) {
    return x.dtype().isHalf() || x.dtype().isFloat8()
        ? x.context().on(x.device(), () -> x.cast(DType.FLOAT32))
        : x;
  }

  static BitSet where(int from, int to, IntPredicate holds) {
    BitSet indices = new BitSet();
    IntStream.range(from, to).filter(holds).forEach(indices::set);
    return indices;
  }

  private static BitSet union(BitSet... sets) {
    BitSet all = new BitSet();
    Arrays.stream(sets).forEach(all::or);
    return all;
  }

  static List<Value> picked(List<? extends @Nullable Value> values, BitSet indices) {
    return indices.stream().<Value>mapToObj(i -> Objects.requireNonNull(values.get(i))).toList();
  }

  /** Undoes {@link #picked}, with null at the other positions. */
  static List<@Nullable Value> spread(List<Value> values, BitSet indices, int size) {
    List<@Nullable Value> all = new ArrayList<>();
    Iterator<Value> next = values.iterator();
    for (int i = 0; i < size; i++) {
      all.add(indices.get(i) ? next.next() : null);
    }
    return all;
  }
}
