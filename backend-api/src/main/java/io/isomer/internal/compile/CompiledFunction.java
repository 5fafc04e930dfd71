package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Captures;
import io.isomer.internal.runtime.Collector;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Finds or traces the {@link Specialization} for each call. */
public final class CompiledFunction implements Compiled {
  private final EngineHost host;
  private final String device;
  private final UnaryOperator<List<Tensor>> function;
  private final Settings settings;
  private final SpecializationCache specializations;
  private final Captures captures;
  private final Cleaner.Cleanable cleanable;

  /** Held while tracing, so that threads with the same new shapes trace them once. */
  private final Object tracing = new Object();

  /** Whether two traces of one call have agreed. Guarded by {@link #tracing}. */
  private boolean isStateless;

  public CompiledFunction(
      EngineHost host,
      String device,
      UnaryOperator<List<Tensor>> function,
      CompileOptions options) {
    host.requireOpen("compile");
    this.host = host;
    this.device = device;
    this.function = required(function, "compile: function");
    Folds folds = new Folds();
    Set<OpFlag> flags =
        required(options, "compile: options").isExact() ? Set.of(OpFlag.EXACT) : Set.of();
    this.settings = new Settings(flags, options.warmsUp(), folds);
    SpecializationCache cache = new SpecializationCache(options.cacheSize());
    Captures kept = new Captures();
    this.specializations = cache;
    this.captures = kept;
    this.cleanable =
        Collector.CLEANER.register(
            this,
            () -> {
              cache.close();
              kept.close();
              folds.close();
            });
  }

  @Override
  public List<Tensor> apply(List<Tensor> inputs) {
    return with(
        inputs,
        (context, specialization, arguments) ->
            Callbacks.lend(context, specialization.call(context, arguments)));
  }

  @Override
  public String describe(List<Tensor> inputs) {
    return with(
        inputs,
        (context, specialization, arguments) -> {
          Traced simplified = specialization.lowered(context, host::supports);
          simplified.release();
          return simplified.program().toString();
        });
  }

  @Override
  public Export export(List<Tensor> inputs, Predicate<Operation> supported) {
    required(supported, "export: supported");
    return with(
        inputs,
        (context, specialization, arguments) -> {
          if (!specialization.access().assigned().isEmpty()) {
            throw invalid(
                "export: the function assigns a variable, which an exported program cannot: pass that state in, and return it");
          }
          Traced lowered =
              specialization.lowered(
                  context,
                  (operation, on) -> {
                    if (!on.equals(specialization.device())
                        || operation.code() == OpCode.TRANSFER) {
                      throw invalid("export: the function computes on more than one device");
                    }
                    return supported.test(operation);
                  });
          try {
            return new Export(
                lowered.program(),
                Callbacks.lend(
                    context,
                    Lists.join(
                        specialization.access().arguments(context, List.of()),
                        SavedValue.in(context, lowered.constants()))));
          } finally {
            lowered.release();
          }
        });
  }

  private interface Use<T> {
    T apply(OpContext context, Specialization specialization, List<Value> arguments);
  }

  private <T> T with(List<Tensor> inputs, Use<T> use) {
    try {
      return host.enter(
          device,
          "compile",
          context -> {
            List<Value> arguments =
                Callbacks.use(context, inputs, "the list of inputs", "an input");
            List<TensorSpec> specs = TensorSpec.of(arguments);
            Specialization known = specializations.find(specs);
            Specialization specialization = known != null ? known : trace(context, specs);
            try {
              return use.apply(context, specialization, arguments);
            } finally {
              specialization.release();
            }
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Specialization trace(OpContext context, List<TensorSpec> specs) {
    synchronized (tracing) {
      Specialization known = specializations.find(specs);
      if (known != null) {
        return known;
      }
      Specialization specialization = traceOnce(context, specs);
      if (!isStateless) {
        specialization = traceAgain(context, specs, specialization);
        isStateless = true;
      }
      if (!specialization.isPartOfATrace(context)) {
        specializations.add(specs, specialization);
      }
      return specialization;
    }
  }

  private Specialization traceOnce(OpContext context, List<TensorSpec> specs) {
    Scope scope = host.openScope();
    try (scope) {
      return new Specialization(
          context,
          specs,
          settings,
          captures,
          arguments -> Callbacks.run(context, arguments, function));
    } finally {
      captures.endTrace();
    }
  }

  /** Gives a second trace in place of the first, if the two agree. */
  private Specialization traceAgain(
      OpContext context, List<TensorSpec> specs, Specialization first) {
    Specialization second = null;
    try {
      second = traceOnce(context, specs);
      JavaState.requireNone(context, first, second);
      second.retain();
      return second;
    } finally {
      first.release();
      if (second != null) {
        second.release();
      }
    }
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  @Override
  public String toString() {
    return "Compiled " + specializations;
  }
}
