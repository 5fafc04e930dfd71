package io.isomer.internal.compile;

import io.isomer.Tensor;
import io.isomer.internal.runtime.Captures;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.VariableAccess;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Lists;
import io.isomer.spi.TensorType;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Traces one function, or several that must take the same arguments, and collects the variables and
 * tensors that they capture.
 *
 * <p>A program's arguments are the variables that are assigned, the function's own arguments, the
 * variables that are only read, and the captured tensors. Its results are the new values of those
 * variables, and then the function's own.
 */
public final class Tracer implements AutoCloseable {
  final String device;

  /** Null if the functions are a user's. */
  final @Nullable Target target;

  final Set<VariableState> variables = new LinkedHashSet<>();
  final Set<VariableState> assigned = new LinkedHashSet<>();

  /** What keeps the user's tensors for later traces; null except for a compiled function. */
  final @Nullable Captures keeper;

  private final Map<Object, SavedValue> captured = new LinkedHashMap<>();
  private final OpContext context;

  /** For a user's functions. */
  public Tracer(OpContext context) {
    this(context, context.device(), null, null);
  }

  Tracer(OpContext context, String device, @Nullable Target target, @Nullable Captures keeper) {
    this.keeper = keeper;
    this.context = context;
    this.device = device;
    this.target = target;
  }

  /** For the bodies of a branch or a loop, which are traced as the function around them is. */
  public static Tracer inside(OpContext context) {
    ProgramBuilder outer = (ProgramBuilder) context.trace();
    return outer == null
        ? new Tracer(context)
        : new Tracer(context, outer.tracer().device, outer.tracer().target, null);
  }

  public static List<TensorType> resultTypes(OpContext context, Supplier<List<Tensor>> function) {
    try (Tracer tracer = new Tracer(context)) {
      ProgramBuilder trace =
          tracer.trace(List.of(), none -> Callbacks.run(context, none, unused -> function.get()));
      return Lists.map(trace.results(), TensorSpec::type);
    }
  }

  public ProgramBuilder trace(List<TensorSpec> arguments, UnaryOperator<List<Value>> function) {
    ProgramBuilder trace = new ProgramBuilder(this, (ProgramBuilder) context.trace());
    trace.record(context, arguments, function);
    return trace;
  }

  /** Gradients follow a tensor's identity; an engine cares only for its bytes. */
  SavedValue capture(Value value) {
    return captured.computeIfAbsent(
        target == null ? value.node() : List.of(value.identity(), value.type()),
        unused -> SavedValue.of(value));
  }

  List<SavedValue> captured() {
    return List.copyOf(captured.values());
  }

  public List<Value> captures() {
    return SavedValue.in(context, captured());
  }

  public VariableAccess access() {
    return new VariableAccess(
        List.copyOf(assigned),
        variables.stream().filter(variable -> !assigned.contains(variable)).toList());
  }

  /** All that the programs take, given their own arguments. */
  public List<Value> arguments(List<Value> own) {
    return Lists.join(access().arguments(context, own), captures());
  }

  @Override
  public void close() {
    captured.values().forEach(SavedValue::release);
  }
}
