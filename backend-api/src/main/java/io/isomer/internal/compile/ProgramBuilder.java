package io.isomer.internal.compile;

import io.isomer.internal.prims.Definitions;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.Captures;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Symbol;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Trace;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.ValueCheck;
import io.isomer.internal.runtime.VariableAccess;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The ops of one run of a function, which are recorded and not run. Only its thread uses it. */
public final class ProgramBuilder implements Trace {
  private final Tracer tracer;
  private final @Nullable ProgramBuilder outer;
  private final @Nullable Simplifier simplifier;

  /** Those of the compiled functions that this trace is part of. */
  private final List<Captures> keepers = new ArrayList<>();

  private final List<Line> lines = new ArrayList<>();

  /** Its symbols for captured tensors and for the first values of variables. */
  private final IdentityHashMap<Object, Symbol> hidden = new IdentityHashMap<>();

  private final IdentityHashMap<VariableState, SavedValue> variables = new IdentityHashMap<>();
  private final IdentityHashMap<VariableState, Symbol> assigned = new IdentityHashMap<>();
  private List<Symbol> arguments = List.of();
  private List<Symbol> results = List.of();

  private record Line(Program.Action action, List<Symbol> inputs, List<Symbol> results) {}

  ProgramBuilder(Tracer tracer, @Nullable ProgramBuilder outer) {
    this.tracer = tracer;
    this.outer = outer;
    this.simplifier = tracer.target == null ? null : new Simplifier(tracer.target.folds());
    if (outer != null) {
      keepers.addAll(outer.keepers);
    }
    if (tracer.keeper != null) {
      keepers.add(tracer.keeper);
    }
  }

  @Override
  public List<Captures> captures() {
    return keepers;
  }

  void record(OpContext context, List<TensorSpec> specs, UnaryOperator<List<Value>> function) {
    arguments = specs.stream().map(spec -> new Symbol(this, spec)).toList();
    try {
      Supplier<List<Value>> body = () -> function.apply(values(context, arguments));
      context.scoped(() -> results = Lists.map(context.tracedBy(this, body), this::symbolOf));
    } finally {
      variables.values().forEach(SavedValue::release);
      if (simplifier != null) {
        simplifier.release();
      }
    }
  }

  @Override
  public boolean keepsGradients() {
    return simplifier == null;
  }

  public List<TensorSpec> results() {
    return results.stream().map(symbol -> symbol.spec).toList();
  }

  Tracer tracer() {
    return tracer;
  }

  @Override
  public boolean encloses(@Nullable Trace inner) {
    return inner != null && (inner == this || encloses(((ProgramBuilder) inner).outer));
  }

  @Override
  public boolean supports(Operation operation, String device) {
    return Objects.requireNonNull(tracer.target).supports().test(operation, device);
  }

  @Override
  public List<Value> intercept(
      OpContext context,
      Operation operation,
      Value[] inputs,
      @Nullable ValueCheck check,
      @Nullable Value witness) {
    if (simplifier != null) {
      return simplifier.simplify(context, operation, inputs);
    }
    boolean checked = witness != null && Definitions.mayThrow(operation);
    List<Value> read =
        checked
            ? Lists.join(List.of(inputs), List.of(Objects.requireNonNull(witness)))
            : List.of(inputs);
    return write(
        context,
        new Actions.Call(operation, context.device(), context.flags(), checked ? check : null),
        operation,
        read);
  }

  @Override
  public List<Value> emit(
      OpContext context, Operation operation, Value[] inputs, boolean supported) {
    Program.Action action =
        supported && context.device().equals(tracer.device) && operation.code() != OpCode.TRANSFER
            ? new Program.Compute(operation, context.flags().contains(OpFlag.EXACT))
            : new Actions.Call(operation, context.device(), context.flags(), null);
    List<Value> results = write(context, action, operation, List.of(inputs));
    if (results.size() == 1) {
      Symbol symbol = symbolOf(results.get(0));
      symbol.operation = operation;
      symbol.inputs = List.of(inputs);
    }
    return results;
  }

  private List<Value> write(
      OpContext context, Program.Action action, Operation operation, List<Value> inputs) {
    return append(
        context,
        action,
        inputs,
        Lists.map(operation.results(), type -> new TensorSpec(type, context.device())));
  }

  @Override
  public List<Value> append(
      OpContext context, Program.Action action, List<Value> inputs, List<TensorSpec> specs) {
    Line line =
        new Line(
            action,
            Lists.map(inputs, this::symbolOf),
            Lists.map(specs, spec -> new Symbol(this, spec)));
    line.inputs.forEach(input -> input.needed = true);
    lines.add(line);
    return values(context, line.results);
  }

  private static List<Value> values(OpContext context, List<Symbol> symbols) {
    return Lists.map(symbols, symbol -> symbol.in(context));
  }

  private Symbol symbolOf(Value given) {
    Value value = tracer.target == null ? given : tracer.target.folds().made(given);
    Symbol own = value.symbol();
    return own != null && own.trace == this ? own : hidden(tracer.capture(value), value.spec());
  }

  private Symbol hidden(Object source, TensorSpec spec) {
    return hidden.computeIfAbsent(source, unused -> new Symbol(this, spec));
  }

  @Override
  public Value read(OpContext context, VariableState variable) {
    tracer.variables.add(variable);
    return variables
        .computeIfAbsent(
            variable,
            unused ->
                SavedValue.of(variable.watched(hidden(variable, variable.spec()).in(context))))
        .in(context);
  }

  @Override
  public void assign(VariableState variable, Value value) {
    tracer.assigned.add(variable);
    Symbol symbol = symbolOf(value);
    Value own = symbol.in(value.context());
    own.node().standFor(value.node());
    assigned.put(variable, symbol);
    variables.put(variable, SavedValue.of(own));
  }

  /** Its program, in the layout that {@link Tracer} describes. */
  public Program program() {
    return Programs.pruned(unpruned());
  }

  /** The number of steps so far. */
  int size() {
    return lines.size();
  }

  Program unpruned() {
    VariableAccess access = tracer.access();
    Function<VariableState, Symbol> initial = variable -> hidden(variable, variable.spec());
    List<Symbol> all =
        Lists.join(
            Lists.map(access.assigned(), initial),
            arguments,
            Lists.map(access.read(), initial),
            tracer.captured().stream().map(value -> hidden(value, value.spec())).toList());
    int count = 0;
    for (Symbol symbol : all) {
      symbol.number = count++;
    }
    List<Program.Step> steps = new ArrayList<>(lines.size());
    for (Line line : lines) {
      steps.add(new Program.Step(line.action, numbers(line.inputs), types(line.results)));
      for (Symbol symbol : line.results) {
        symbol.number = count++;
      }
    }
    List<Symbol> last =
        Lists.map(access.assigned(), each -> assigned.getOrDefault(each, initial.apply(each)));
    return new Program(types(all), steps, numbers(Lists.join(last, results)));
  }

  private static List<Integer> numbers(List<Symbol> symbols) {
    return Lists.map(symbols, symbol -> symbol.number);
  }

  private static List<TensorType> types(List<Symbol> symbols) {
    return Lists.map(symbols, symbol -> symbol.spec.type());
  }
}
