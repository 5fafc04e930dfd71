package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.autodiff.Pullback;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

  /**
   * A scan the other way, over the carried values of each iteration, which are the op's last
   * results. The gradients of lookups are stacked and scattered after it, not a table at a time.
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
      List<Value> carry = Lists.join(picked(seeds, floats), GradientSums.zeros(inputs, fixed));
      List<Value> states = Lists.from(results, results.size() - carried);
      LoopProducts products = new LoopProducts(context, scan.body(), inputs, states, fixed);
      List<Value> ahead = products.stacks();
      List<Value> xs =
          Lists.join(states, inputs.subList(carried, changing), ahead, picked(seeds, seeded));
      Map<Integer, Lookup> lookups = new LinkedHashMap<>();
      GradientSums sums = new GradientSums(fixed);
      BiPredicate<Integer, Lookup> takesLookup =
          (input, lookup) ->
              (fixed.get(input) && isWorthStacking(lookup, scan.length()))
                  ? lookups.put(input, lookup) == null
                  : sums.takes(input, lookup);
      UnaryOperator<List<Value>> backward =
          iteration -> {
            List<Value> row = Lists.from(iteration, carry.size());
            List<Value> arguments =
                Lists.join(
                    row.subList(0, changing),
                    Lists.from(inputs, changing),
                    row.subList(changing, changing + ahead.size()));
            List<Value> given =
                Lists.join(
                    iteration.subList(0, floats.cardinality()),
                    Lists.from(row, changing + ahead.size()));
            List<@Nullable Value> gradients =
                Pullbacks.of(
                    context,
                    products::run,
                    arguments,
                    union(floats, rows, fixed, where(inputs.size(), arguments.size(), i -> true)),
                    spread(given, union(floats, seeded), results.size()),
                    takesLookup);
            List<Value> ofProducts = products.passBack(gradients);
            return Lists.join(
                orZeros(gradients, arguments, floats),
                sums.added(iteration.subList(floats.cardinality(), carry.size()), gradients),
                orZeros(gradients, arguments, rows),
                ofProducts,
                lookups.values().stream()
                    .flatMap(lookup -> Stream.of(lookup.ids(), lookup.rows()))
                    .toList());
          };
      List<Value> back = Flow.scan(context, carry, xs, scan.length(), !scan.reverse(), backward);
      int end = carry.size() + rows.cardinality();
      List<@Nullable Value> gradients =
          spread(
              Lists.join(
                  back.subList(0, floats.cardinality()),
                  back.subList(carry.size(), end),
                  back.subList(floats.cardinality(), carry.size())),
              union(floats, rows, fixed),
              inputs.size());
      Iterator<Value> stacks = back.listIterator(end);
      products.finish(gradients, stacks);
      lookups.forEach(
          (input, each) -> {
            Value sum = Objects.requireNonNull(gradients.get(input));
            gradients.set(
                input,
                context.on(
                    sum.device(),
                    () ->
                        sum.plus(
                            scattered(
                                each,
                                stacks.next(),
                                GradientSums.widened(stacks.next()),
                                !scan.reverse()))));
          });
      return gradients;
    };
  }

  /** Whether the rows of all iterations together take about the memory of the table, or less. */
  private static boolean isWorthStacking(Lookup lookup, int iterations) {
    return lookup.isSparse() && lookup.rows().size() <= 2 * lookup.table().size() / iterations;
  }

  /** Adds up the lookups of all iterations, in the order in which the backward pass made them. */
  private static Value scattered(Lookup each, Value ids, Value rows, boolean backwards) {
    return new Lookup(
            each.table(),
            each.axis(),
            (backwards ? ids.flip(0) : ids).flatten(),
            (backwards ? rows.flip(0) : rows).reshape(ids.size(), rows.dim(-1)))
        .scatter();
  }

  static List<Value> orZeros(List<@Nullable Value> gradients, List<Value> likes, BitSet indices) {
    return picked(Pullbacks.orZeros(gradients, likes), indices);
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

  static BitSet where(int from, int to, IntPredicate holds) {
    BitSet indices = new BitSet();
    IntStream.range(from, to).filter(holds).forEach(indices::set);
    return indices;
  }

  static BitSet union(BitSet... sets) {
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
