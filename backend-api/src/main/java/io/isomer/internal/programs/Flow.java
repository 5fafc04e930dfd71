package io.isomer.internal.programs;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.internal.data.Reader;
import io.isomer.internal.gradients.Pullback;
import io.isomer.internal.gradients.Pullbacks;
import io.isomer.internal.runtime.Cell;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Effects;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Place;
import io.isomer.internal.runtime.Trace;
import io.isomer.internal.runtime.Tracer;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.Wording;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Branches and loops over values. Outside a trace they are Java's own; inside one, each is a single
 * step.
 */
public final class Flow {
  private Flow() {}

  /** Runs the branch that an int32 scalar names. */
  static List<Value> branch(Frame frame, Value index, List<Supplier<List<Value>>> branches) {
    if (!index.isTraced()) {
      return branches.get((int) new Reader(index).longs()[0]).get();
    }
    try (Tracer tracer = Tracer.inside(frame)) {
      List<Trace> traces =
          branches.stream().map(branch -> tracer.trace(List.of(), none -> branch.get())).toList();
      List<Place> places = traces.get(0).results();
      for (Trace other : traces) {
        if (!other.results().equals(places)) {
          throw refuse(
              frame.call() + ": one branch gives " + places + ", but another " + other.results());
        }
      }
      Program.Branch step = new Program.Branch(traces.stream().map(Trace::program).toList());
      return finish(
          frame,
          tracer,
          step,
          Programs.join(List.of(index), tracer.arguments(List.of())),
          places,
          FlowGradients.of(step));
    }
  }

  /**
   * Repeats a body while a bool scalar holds, which the body gives anew after the carried values.
   */
  static List<Value> repeat(
      Frame frame,
      Value first,
      List<Value> carry,
      long mostTurns,
      UnaryOperator<List<Value>> body) {
    UnaryOperator<List<Value>> turn = keepingTypes(frame, carry, body);
    if (frame.trace() == null) {
      try (Carry state = new Carry(frame, Programs.join(carry, List.of(first)))) {
        while (state.lastHolds()) {
          state.advance(values -> turn.apply(values.subList(0, carry.size())));
        }
        return state.values().subList(0, carry.size());
      }
    }
    try (Tracer tracer = Tracer.inside(frame)) {
      Program program = tracer.trace(Place.of(carry), turn).program();
      List<Value> arguments = tracer.arguments(carry);
      Program.While step = new Program.While(program, mostTurns);
      return mostTurns >= 0 && Pullbacks.isNoted(arguments)
          ? tracer.effects().commit(FlowGradients.asScan(frame, step, first, arguments))
          : finish(
              frame,
              tracer,
              step,
              Programs.join(List.of(first), arguments),
              Place.of(carry),
              FlowGradients.ofOpenLoop());
    }
  }

  /**
   * Runs a body on the carried values and a row of each of {@code xs}. It gives the next carried
   * values, then rows to stack.
   */
  public static List<Value> scan(
      Frame frame,
      List<Value> carry,
      List<Value> xs,
      int length,
      boolean reverse,
      UnaryOperator<List<Value>> body) {
    UnaryOperator<List<Value>> turn = keepingTypes(frame, carry, body);
    if (frame.trace() == null && length > 0) {
      return scanNow(frame, carry, xs, length, reverse, turn);
    }
    try (Tracer tracer = Tracer.inside(frame)) {
      Trace trace =
          tracer.trace(Programs.join(Place.of(carry), xs.stream().map(Flow::rowOf).toList()), turn);
      List<Place> stacks = stacked(frame, Programs.from(trace.results(), carry.size()), length);
      if (length == 0) {
        return Programs.join(
            carry,
            stacks.stream()
                .map(place -> frame.on(place.device(), () -> Constants.zeros(frame, place.type())))
                .toList());
      }
      Program program = trace.program();
      List<Value> arguments = tracer.arguments(Programs.join(carry, xs));
      int carried = tracer.effects().assigned().size() + carry.size();
      // A gradient needs the carried values of every turn.
      int saved = Pullbacks.isNoted(arguments) ? carried : 0;
      Program.Scan step =
          new Program.Scan(
              new Program(
                  program.arguments(),
                  program.steps(),
                  Programs.join(program.results(), Rewriter.range(0, saved))),
              carried,
              xs.size(),
              length,
              reverse);
      List<Place> places =
          Programs.join(
              Place.of(carry),
              stacks,
              stacked(frame, Place.of(arguments.subList(0, saved)), length));
      return finish(frame, tracer, step, arguments, places, FlowGradients.of(step))
          .subList(0, carry.size() + stacks.size());
    }
  }

  private static List<Value> scanNow(
      Frame frame,
      List<Value> carry,
      List<Value> xs,
      int length,
      boolean reverse,
      UnaryOperator<List<Value>> turn) {
    List<List<Value>> rows = new ArrayList<>();
    try (Carry state = new Carry(frame, carry)) {
      for (int i = 0; i < length; i++) {
        int at = reverse ? length - 1 - i : i;
        List<Value> row =
            state.advance(
                values ->
                    turn.apply(
                        Programs.join(
                            values,
                            xs.stream()
                                .map(
                                    x ->
                                        frame.on(
                                            x.device(),
                                            () ->
                                                x.slice(0, at, 1, 1)
                                                    .reshape(rowOf(x).type().dims())))
                                .toList())));
        if (i > 0 && !Place.of(row).equals(Place.of(rows.get(0)))) {
          throw refuse(
              frame.call()
                  + ": one turn gives "
                  + Place.of(rows.get(0))
                  + ", but another "
                  + Place.of(row));
        }
        // Without rows to stack, a long loop holds nothing for each turn.
        if (i == 0 || !row.isEmpty()) {
          rows.add(row);
        }
      }
      if (reverse) {
        Collections.reverse(rows);
      }
      return Programs.join(
          state.values(),
          IntStream.range(0, rows.get(0).size())
              .mapToObj(i -> stack(frame, rows.stream().map(row -> row.get(i)).toList()))
              .toList());
    }
  }

  private static Value stack(Frame frame, List<Value> rows) {
    long[] dims = Shapes.splice(rows.get(0).dims(), 0, 0, 1);
    return frame.on(
        rows.get(0).device(),
        () -> Value.concatenate(rows.stream().map(row -> row.reshape(dims)).toList(), 0));
  }

  private static Place rowOf(Value x) {
    return new Place(TensorType.of(x.dtype(), Shapes.splice(x.dims(), 0, 1)), x.device());
  }

  private static List<Place> stacked(Frame frame, List<Place> rows, int length) {
    return Wording.as(
        frame.call(),
        () ->
            rows.stream()
                .map(
                    row ->
                        new Place(
                            frame.withinLimit(
                                TensorType.of(
                                    row.type().dtype(),
                                    Shapes.splice(row.type().dims(), 0, 0, length))),
                            row.device()))
                .toList());
  }

  private static UnaryOperator<List<Value>> keepingTypes(
      Frame frame, List<Value> carry, UnaryOperator<List<Value>> body) {
    List<Place> places = Place.of(carry);
    return values -> {
      List<Value> results = body.apply(values);
      requireSame(frame, places, results.subList(0, places.size()));
      return results;
    };
  }

  static void requireSame(Frame frame, List<Place> before, List<Value> after) {
    if (!Place.of(after).equals(before)) {
      throw refuse(
          frame.call()
              + ": a loop must keep the types of what it carries, but "
              + before
              + " became "
              + Place.of(after));
    }
  }

  private static List<Value> finish(
      Frame frame,
      Tracer tracer,
      Program.Action step,
      List<Value> inputs,
      List<Place> places,
      Pullback pullback) {
    Effects effects = tracer.effects();
    List<Value> results =
        Objects.requireNonNull(frame.trace())
            .append(
                frame,
                step,
                inputs,
                Programs.join(effects.assigned().stream().map(Cell::place).toList(), places));
    // A custom gradient in a body may have captured what the function round it made.
    frame.host().deferScopes(Pullbacks.note(frame.call(), pullback, inputs, results));
    return effects.commit(results);
  }
}
