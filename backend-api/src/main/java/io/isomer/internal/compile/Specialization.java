package io.isomer.internal.compile;

import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.runtime.Captures;
import io.isomer.internal.runtime.CompiledCode;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.Lineage;
import io.isomer.internal.runtime.Node;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.VariableAccess;
import io.isomer.internal.runtime.VariableState;
import io.isomer.internal.types.Lists;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function as traced for one set of input types. It is compiled at its first run, and freed when
 * its last reference is released.
 */
final class Specialization {
  private final Traced source;
  private final VariableAccess access;

  /** Of its arguments, the variables included. */
  private final List<TensorSpec> specs;

  /** For each of the function's own results, which of its own arguments it was computed from. */
  private final List<BitSet> usedArguments = new ArrayList<>();

  private final String device;
  private final Settings settings;
  private final AtomicInteger users = new AtomicInteger(1);
  private final CompiledGradients gradients = new CompiledGradients(this);
  private volatile @Nullable Plan plan;

  /** Only the constants that its ops name are its arguments: the engine has the others. */
  private record Plan(Traced simplified, Traced steps, List<CompiledCode> compiled) {
    void release() {
      compiled.forEach(CompiledCode::release);
      steps.release();
      simplified.release();
    }
  }

  Specialization(
      OpContext context,
      List<TensorSpec> own,
      Settings settings,
      @Nullable Captures captures,
      UnaryOperator<List<Value>> function) {
    try (Tracer tracer = new Tracer(context, context.device(), null, captures);
        Lineage lineage = new Lineage()) {
      ProgramBuilder trace =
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
      this.access = tracer.access();
      this.specs =
          Lists.join(
              access.assigned().stream().map(VariableState::spec).toList(),
              own,
              access.read().stream().map(VariableState::spec).toList());
      this.device =
          Lists.join(trace.results(), specs).stream()
              .map(TensorSpec::device)
              .findFirst()
              .orElse(context.device());
      this.settings = settings;
      this.source = Traced.of(tracer, trace);
    }
  }

  /** Whether it captured values of a trace around it, and so serves this call alone. */
  boolean isPartOfATrace(OpContext context) {
    return SavedValue.in(context, source.constants()).stream().anyMatch(Value::isTraced);
  }

  List<Value> call(OpContext context, List<Value> own) {
    if (context.trace() == null) {
      return context.on(
          device, () -> access.atomically(context, own, all -> derived(all, run(context, all))));
    }
    List<Value> arguments = access.arguments(context, own);
    List<Value> results =
        context.in(
            settings.flags(),
            () -> Interpreter.run(context, source.program(), withConstants(context, arguments)));
    return access.commit(derived(arguments, results));
  }

  /** Each result is taken to be computed from every variable and constant. */
  private List<Value> derived(List<Value> arguments, List<Value> results) {
    int firstOwn = access.assigned().size();
    int endOfOwn = specs.size() - access.read().size();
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

  List<Value> withConstants(OpContext context, List<Value> arguments) {
    return Lists.join(arguments, SavedValue.in(context, source.constants()));
  }

  private List<Value> run(OpContext context, List<Value> arguments) {
    boolean marked = source.isMarked();
    for (Value argument : arguments) {
      marked |= argument.node().isMarked();
    }
    List<Value> inputs = marked ? withConstants(context, arguments) : arguments;
    return marked && Pullbacks.isRecorded(inputs)
        ? gradients.recorded(context, inputs)
        : execute(context, arguments, access.assigned().size());
  }

  /** Runs it where no tape sees it. It may write into this many of its first arguments. */
  List<Value> execute(OpContext context, List<Value> arguments, int writable) {
    Plan ready = plan(context);
    List<Value> results;
    try (Overwrites overwrites = new Overwrites(arguments.subList(0, writable))) {
      try {
        results =
            ErrorMessages.as(
                context.call(),
                () ->
                    new Interpreter(context, overwrites)
                        .run(ready.steps.program(), ready.steps.detached(context, arguments)));
      } catch (RuntimeException | Error e) {
        overwrites.undo(context);
        if (!(e instanceof InvalidValueException)) {
          throw e;
        }
        // The original trace meets the same value, and can write the error message.
        results = Interpreter.run(context, source.program(), source.detached(context, arguments));
      }
    }
    return Lists.map(results, Value::detached);
  }

  private Plan plan(OpContext context) {
    Plan known = plan;
    return known != null ? known : ErrorMessages.as(context.call(), () -> makePlan(context));
  }

  private synchronized Plan makePlan(OpContext context) {
    if (plan == null) {
      Traced simplified = lowered(context, context.host()::supports);
      List<CompiledCode> compiled = new ArrayList<>();
      try {
        context.scoped(() -> plan = partition(context, simplified, compiled));
      } catch (RuntimeException | Error e) {
        compiled.forEach(CompiledCode::release);
        simplified.release();
        throw e;
      }
    }
    return Objects.requireNonNull(plan);
  }

  private Plan partition(OpContext context, Traced simplified, List<CompiledCode> compiled) {
    List<Value> values = SavedValue.in(context, simplified.constants());
    Map<Integer, Value> constants = new HashMap<>();
    values.forEach(value -> constants.put(specs.size() + constants.size(), value));
    Program program =
        Partitioner.plan(
            context, simplified.program(), constants, access.assigned().size(), compiled);
    if (!settings.warmsUp()) {
      compiled.forEach(CompiledCode::skipWarmUp);
    }
    return new Plan(simplified, Traced.withoutUnusedConstants(program, values), compiled);
  }

  Traced lowered(OpContext context, BiPredicate<Operation, String> supports) {
    Folds folds = settings.folds().copy(context);
    try {
      Traced lowered =
          context.on(
              device,
              () -> source.lowered(context, specs, settings.flags(), new Target(supports, folds)));
      settings.folds().remember(context, folds, SavedValue.in(context, lowered.constants()));
      return lowered;
    } finally {
      folds.close();
    }
  }

  /** Of its arguments, the variables included. */
  List<TensorSpec> specs() {
    return specs;
  }

  Settings settings() {
    return settings;
  }

  Traced source() {
    return source;
  }

  VariableAccess access() {
    return access;
  }

  String device() {
    return device;
  }

  void retain() {
    users.incrementAndGet();
  }

  void release() {
    if (users.decrementAndGet() > 0) {
      return;
    }
    gradients.release();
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
