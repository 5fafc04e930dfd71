package io.isomer.internal.runtime;

import io.isomer.internal.programs.Actions;
import io.isomer.internal.programs.Programs;
import io.isomer.internal.programs.Simplifier;
import io.isomer.internal.steps.Definitions;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one run of a function, which are written down and not run. Only its thread uses it.
 */
public final class Trace {
  private final Tracer tracer;
  private final @Nullable Trace outer;
  private final @Nullable Simplifier simplifier;

  /** Those of the compiled functions that this trace is part of. */
  private final List<Captures> keepers = new ArrayList<>();

  private final List<Line> lines = new ArrayList<>();

  /** Its symbols for captured tensors and for the first values of variables. */
  private final IdentityHashMap<Object, Symbol> hidden = new IdentityHashMap<>();

  private final IdentityHashMap<Cell, Retained> variables = new IdentityHashMap<>();
  private final IdentityHashMap<Cell, Symbol> assigned = new IdentityHashMap<>();
  private List<Symbol> arguments = List.of();
  private List<Symbol> results = List.of();

  private record Line(Program.Action action, List<Symbol> inputs, List<Symbol> results) {}

  Trace(Tracer tracer, @Nullable Trace outer) {
    this.tracer = tracer;
    this.outer = outer;
    this.simplifier = tracer.target == null ? null : new Simplifier();
    if (outer != null) {
      keepers.addAll(outer.keepers);
    }
    if (tracer.keeper != null) {
      keepers.add(tracer.keeper);
    }
  }

  /** As {@link Handle#pin}, but a tensor that an earlier trace used may be closed. */
  Storage pin(Handle handle, String call) {
    Storage kept = null;
    for (int i = 0; kept == null && i < keepers.size(); i++) {
      kept = keepers.get(i).pin(handle);
    }
    Storage storage = kept != null ? kept : handle.pin(call);
    keepers.forEach(keeper -> keeper.keep(handle));
    return storage;
  }

  void record(Frame frame, List<Place> places, UnaryOperator<List<Value>> function) {
    arguments = places.stream().map(place -> new Symbol(this, place)).toList();
    try {
      frame.nestedMany(
          () -> {
            results =
                frame.tracedBy(this, () -> function.apply(values(frame, arguments))).stream()
                    .map(this::symbolOf)
                    .toList();
            return List.of();
          });
    } finally {
      variables.values().forEach(Retained::release);
      if (simplifier != null) {
        simplifier.release();
      }
    }
  }

  /**
   * Whether it is the trace of a user's function, which can be differentiated, and not that of a
   * program for an engine.
   */
  public boolean keepsGradients() {
    return simplifier == null;
  }

  public List<Place> results() {
    return results.stream().map(symbol -> symbol.place).toList();
  }

  Tracer tracer() {
    return tracer;
  }

  boolean encloses(@Nullable Trace inner) {
    return inner != null && (inner == this || encloses(inner.outer));
  }

  boolean supports(Operation operation, String device) {
    return Objects.requireNonNull(tracer.target).test(operation, device);
  }

  Value step(
      Frame frame,
      Operation operation,
      Value[] inputs,
      @Nullable Refusal refusal,
      @Nullable Value witness) {
    if (simplifier != null) {
      return simplifier.step(frame, operation, inputs);
    }
    boolean checked = witness != null && Definitions.mayRefuse(operation);
    List<Value> read =
        checked
            ? Programs.join(List.of(inputs), List.of(Objects.requireNonNull(witness)))
            : List.of(inputs);
    return single(
        frame,
        new Actions.Call(operation, frame.device(), frame.manners(), checked ? refusal : null),
        operation,
        read);
  }

  /** Writes down a step that the engine supports, or one whose fallback must wait for values. */
  Value emit(Frame frame, Operation operation, Value[] inputs, boolean supported) {
    Program.Action action =
        supported && frame.device().equals(tracer.device) && operation.code() != OpCode.TRANSFER
            ? new Program.Compute(operation, frame.manners().contains(Manner.EXACT))
            : new Actions.Call(operation, frame.device(), frame.manners(), null);
    Value result = single(frame, action, operation, List.of(inputs));
    Symbol symbol = symbolOf(result);
    symbol.operation = operation;
    symbol.inputs = List.of(inputs);
    return result;
  }

  private Value single(
      Frame frame, Program.Action action, Operation operation, List<Value> inputs) {
    return append(frame, action, inputs, List.of(new Place(operation.result(), frame.device())))
        .get(0);
  }

  public List<Value> append(
      Frame frame, Program.Action action, List<Value> inputs, List<Place> places) {
    Line line =
        new Line(
            action,
            inputs.stream().map(this::symbolOf).toList(),
            places.stream().map(place -> new Symbol(this, place)).toList());
    line.inputs.forEach(input -> input.needed = true);
    lines.add(line);
    return values(frame, line.results);
  }

  private static List<Value> values(Frame frame, List<Symbol> symbols) {
    return symbols.stream().map(symbol -> symbol.in(frame)).toList();
  }

  private Symbol symbolOf(Value value) {
    Symbol own = value.storage().symbol();
    return own != null && own.trace == this ? own : hidden(tracer.capture(value), value.place());
  }

  private Symbol hidden(Object source, Place place) {
    return hidden.computeIfAbsent(source, unused -> new Symbol(this, place));
  }

  Value read(Frame frame, Cell variable) {
    tracer.variables.add(variable);
    return variables
        .computeIfAbsent(
            variable,
            unused -> Retained.of(variable.watched(hidden(variable, variable.place()).in(frame))))
        .in(frame);
  }

  void assign(Cell variable, Value value) {
    tracer.assigned.add(variable);
    Symbol symbol = symbolOf(value);
    Value own = symbol.in(value.frame());
    own.node().standFor(value.node());
    assigned.put(variable, symbol);
    variables.put(variable, Retained.of(own));
  }

  /** Its program, in the layout that {@link Tracer} describes. */
  public Program program() {
    Effects effects = tracer.effects();
    List<Symbol> all =
        Programs.join(
            effects.assigned().stream().map(cell -> hidden(cell, cell.place())).toList(),
            arguments,
            effects.read().stream().map(cell -> hidden(cell, cell.place())).toList(),
            tracer.captured().stream().map(value -> hidden(value, value.place())).toList());
    IdentityHashMap<Symbol, Integer> numbers = new IdentityHashMap<>();
    all.forEach(symbol -> numbers.put(symbol, numbers.size()));
    lines.forEach(line -> line.results.forEach(symbol -> numbers.put(symbol, numbers.size())));
    Function<List<Symbol>, List<Integer>> numbered =
        symbols ->
            symbols.stream().map(symbol -> Objects.requireNonNull(numbers.get(symbol))).toList();
    List<Symbol> last =
        effects.assigned().stream()
            .map(cell -> assigned.getOrDefault(cell, hidden(cell, cell.place())))
            .toList();
    return Programs.pruned(
        new Program(
            types(all),
            lines.stream()
                .map(
                    line ->
                        new Program.Step(
                            line.action, numbered.apply(line.inputs), types(line.results)))
                .toList(),
            numbered.apply(Programs.join(last, results))));
  }

  private static List<TensorType> types(List<Symbol> symbols) {
    return symbols.stream().map(symbol -> symbol.place.type()).toList();
  }
}
