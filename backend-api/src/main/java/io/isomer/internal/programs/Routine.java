package io.isomer.internal.programs;

import io.isomer.internal.gradients.Pullback;
import io.isomer.internal.gradients.Pullbacks;
import io.isomer.internal.runtime.Captures;
import io.isomer.internal.runtime.Cell;
import io.isomer.internal.runtime.Code;
import io.isomer.internal.runtime.Effects;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Lineage;
import io.isomer.internal.runtime.Manner;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.Overwrites;
import io.isomer.internal.runtime.Place;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Trace;
import io.isomer.internal.runtime.Tracer;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.Wording;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function as traced for one set of input types. It is compiled at its first run, and freed when
 * its last user lets go.
 */
final class Routine implements Pullback {
  private final Traced source;
  private final Effects effects;

  /** Of its arguments, the variables included. */
  private final List<Place> places;

  /** For each of the function's own results, which of its own arguments it was computed from. */
  private final List<BitSet> usedArguments = new ArrayList<>();

  private final String device;
  private final Set<Manner> manners;
  private final AtomicInteger users = new AtomicInteger(1);
  private final Map<List<BitSet>, Reverse> reverses = new HashMap<>();
  private volatile @Nullable Plan plan;

  /** Only the constants that its steps name are its arguments: the engine has the others. */
  private record Plan(Traced simplified, Traced steps, List<Code> compiled) {
    void release() {
      compiled.forEach(Code::release);
      steps.release();
      simplified.release();
    }
  }

  /** A routine for the gradients of those inputs that any reaches. */
  private record Reverse(Routine routine, BitSet reached) {}

  Routine(
      Frame frame,
      List<Place> own,
      Set<Manner> manners,
      @Nullable Captures captures,
      UnaryOperator<List<Value>> function) {
    try (Tracer tracer = new Tracer(frame, frame.device(), null, captures);
        Lineage lineage = new Lineage()) {
      Trace trace =
          tracer.trace(
              own,
              arguments -> {
                arguments.forEach(argument -> lineage.follow(argument.node()));
                List<Value> results = function.apply(arguments);
                for (Value result : results) {
                  usedArguments.add(lineage.ancestors(List.of(result.node())).get(0, own.size()));
                }
                return results;
              });
      this.effects = tracer.effects();
      this.places =
          Programs.join(
              effects.assigned().stream().map(Cell::place).toList(),
              own,
              effects.read().stream().map(Cell::place).toList());
      this.device =
          Programs.join(trace.results(), places).stream()
              .map(Place::device)
              .findFirst()
              .orElse(frame.device());
      this.manners = manners;
      this.source = Traced.of(tracer, trace);
    }
  }

  /** Whether it captured values of a trace round it, and so serves this call alone. */
  boolean isPartOfATrace(Frame frame) {
    return Retained.in(frame, source.constants()).stream().anyMatch(Value::isTraced);
  }

  List<Value> call(Frame frame, List<Value> own) {
    if (frame.trace() != null) {
      List<Value> arguments = effects.arguments(frame, own);
      return effects.commit(
          derived(
              arguments,
              frame.in(
                  manners,
                  () ->
                      Interpreter.run(frame, source.program(), withConstants(frame, arguments)))));
    }
    return frame.on(
        device,
        () ->
            effects.atomically(frame, own, arguments -> derived(arguments, run(frame, arguments))));
  }

  /** Each result is taken to be computed from every variable and constant. */
  private List<Value> derived(List<Value> arguments, List<Value> results) {
    int firstOwn = effects.assigned().size();
    int endOfOwn = places.size() - effects.read().size();
    for (int input = 0; input < arguments.size() + source.constants().size(); input++) {
      Node node =
          input < arguments.size()
              ? arguments.get(input).node()
              : source.constants().get(input - arguments.size()).node();
      for (int i = 0; i < usedArguments.size() && node.isFollowed(); i++) {
        if (input < firstOwn || input >= endOfOwn || usedArguments.get(i).get(input - firstOwn)) {
          Lineage.derive(results.get(firstOwn + i).node(), List.of(node));
        }
      }
    }
    return results;
  }

  private List<Value> withConstants(Frame frame, List<Value> arguments) {
    return Programs.join(arguments, Retained.in(frame, source.constants()));
  }

  private List<Value> run(Frame frame, List<Value> arguments) {
    Plan ready = plan(frame);
    boolean marked = source.isMarked();
    for (Value argument : arguments) {
      marked |= argument.node().isMarked();
    }
    List<Value> inputs = marked ? withConstants(frame, arguments) : arguments;
    boolean noted = marked && Pullbacks.isNoted(inputs);
    List<Value> results;
    try (Overwrites overwrites =
        new Overwrites(arguments.subList(0, noted ? 0 : effects.assigned().size()))) {
      try {
        results =
            Wording.as(
                frame.call(),
                () ->
                    new Interpreter(frame, overwrites)
                        .run(ready.steps.program(), ready.steps.detached(frame, arguments)));
      } catch (RuntimeException | Error e) {
        overwrites.undo(frame);
        if (!(e instanceof InvalidValueException)) {
          throw e;
        }
        // The steps as they were traced meet the same value, and know how to word it.
        results = Interpreter.run(frame, source.program(), source.detached(frame, arguments));
      }
    }
    List<Value> own = Programs.map(results, Value::detached);
    if (noted) {
      frame.host().deferScopes(Pullbacks.note(frame.call(), this, inputs, own));
    }
    return own;
  }

  private Plan plan(Frame frame) {
    Plan known = plan;
    return known != null ? known : Wording.as(frame.call(), () -> makePlan(frame));
  }

  private synchronized Plan makePlan(Frame frame) {
    if (plan == null) {
      Traced simplified = lowered(frame, frame.host()::supports);
      List<Code> compiled = new ArrayList<>();
      try {
        frame.nestedMany(
            () -> {
              Map<Integer, Value> constants = new HashMap<>();
              simplified
                  .constants()
                  .forEach(
                      constant ->
                          constants.put(places.size() + constants.size(), constant.in(frame)));
              plan =
                  new Plan(
                      simplified,
                      Traced.withoutUnusedConstants(
                          Planner.plan(
                              frame,
                              simplified.program(),
                              constants,
                              effects.assigned().size(),
                              compiled),
                          Retained.in(frame, simplified.constants())),
                      compiled);
              return List.of();
            });
      } catch (RuntimeException | Error e) {
        compiled.forEach(Code::release);
        simplified.release();
        throw e;
      }
    }
    return Objects.requireNonNull(plan);
  }

  Traced lowered(Frame frame, BiPredicate<Operation, String> target) {
    return frame.on(device, () -> source.lowered(frame, places, manners, target));
  }

  Traced source() {
    return source;
  }

  Effects effects() {
    return effects;
  }

  String device() {
    return device;
  }

  /**
   * The gradient is compiled too. It computes the forward pass again, so a tape keeps nothing from
   * inside.
   */
  @Override
  public List<@Nullable Value> apply(
      Frame frame,
      List<Value> inputs,
      BitSet wanted,
      List<Value> results,
      List<@Nullable Value> cotangents) {
    BitSet seeded = FlowGradients.where(0, results.size(), i -> cotangents.get(i) != null);
    List<Value> given =
        Programs.join(inputs.subList(0, places.size()), FlowGradients.picked(cotangents, seeded));
    Reverse reverse = reverse(frame, Place.of(given), wanted, seeded, results.size());
    return FlowGradients.spread(reverse.routine.call(frame, given), reverse.reached, inputs.size());
  }

  private synchronized Reverse reverse(
      Frame frame, List<Place> given, BitSet wanted, BitSet seeded, int results) {
    Reverse known = reverses.get(List.of(wanted, seeded));
    if (known == null) {
      BitSet reached = new BitSet();
      known =
          new Reverse(
              new Routine(
                  frame,
                  given,
                  manners,
                  null,
                  own -> {
                    List<@Nullable Value> slopes =
                        FlowGradients.through(
                            frame,
                            source.program(),
                            withConstants(frame, own.subList(0, places.size())),
                            wanted,
                            FlowGradients.spread(
                                Programs.from(own, places.size()), seeded, results));
                    reached.or(FlowGradients.where(0, slopes.size(), i -> slopes.get(i) != null));
                    return FlowGradients.picked(slopes, reached);
                  }),
              reached);
      reverses.put(List.of(wanted, seeded), known);
    }
    return known;
  }

  @Override
  public void retain() {
    users.incrementAndGet();
  }

  @Override
  public void release() {
    if (users.decrementAndGet() > 0) {
      return;
    }
    reverses.values().forEach(reverse -> reverse.routine.release());
    Plan made = plan;
    if (made != null) {
      made.release();
    }
    source.release();
  }

  @Override
  public String toString() {
    Plan made = plan;
    return (made != null ? made.simplified : source).program().toString();
  }
}
