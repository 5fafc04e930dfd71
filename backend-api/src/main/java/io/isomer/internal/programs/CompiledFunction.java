package io.isomer.internal.programs;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Captures;
import io.isomer.internal.runtime.Collector;
import io.isomer.internal.runtime.EngineHost;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Manner;
import io.isomer.internal.runtime.Place;
import io.isomer.internal.runtime.Retained;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Finds or traces the {@link Routine} for each call. */
public final class CompiledFunction implements Compiled {
  private final EngineHost host;
  private final String device;
  private final UnaryOperator<List<Tensor>> function;
  private final Set<Manner> manners;
  private final Routines routines;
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
    this.manners =
        required(options, "compile: options").isExact() ? Set.of(Manner.EXACT) : Set.of();
    Routines cache = new Routines(options.cacheSize());
    Captures kept = new Captures();
    this.routines = cache;
    this.captures = kept;
    this.cleanable =
        Collector.CLEANER.register(
            this,
            () -> {
              cache.close();
              kept.close();
            });
  }

  @Override
  public List<Tensor> apply(List<Tensor> inputs) {
    return with(
        inputs,
        (frame, routine, arguments) -> Callbacks.lend(frame, routine.call(frame, arguments)));
  }

  @Override
  public String describe(List<Tensor> inputs) {
    return with(
        inputs,
        (frame, routine, arguments) -> {
          Traced simplified = routine.lowered(frame, host::supports);
          simplified.release();
          return simplified.program().toString();
        });
  }

  @Override
  public Export export(List<Tensor> inputs, Predicate<Operation> supported) {
    required(supported, "export: supported");
    return with(
        inputs,
        (frame, routine, arguments) -> {
          if (!routine.effects().assigned().isEmpty()) {
            throw refuse(
                "export: the function assigns a variable, which an exported program cannot: pass that state in, and return it");
          }
          Traced lowered =
              routine.lowered(
                  frame,
                  (operation, on) -> {
                    if (!on.equals(routine.device()) || operation.code() == OpCode.TRANSFER) {
                      throw refuse("export: the function computes on more than one device");
                    }
                    return supported.test(operation);
                  });
          try {
            return new Export(
                lowered.program(),
                Callbacks.lend(
                    frame,
                    Programs.join(
                        routine.effects().arguments(frame, List.of()),
                        Retained.in(frame, lowered.constants()))));
          } finally {
            lowered.release();
          }
        });
  }

  private interface Use<T> {
    T apply(Frame frame, Routine routine, List<Value> arguments);
  }

  private <T> T with(List<Tensor> inputs, Use<T> use) {
    try {
      return host.enter(
          device,
          "compile",
          frame -> {
            List<Value> arguments = Callbacks.use(frame, inputs, "the list of inputs", "an input");
            List<Place> places = Place.of(arguments);
            Routine known = routines.find(places);
            Routine routine = known != null ? known : trace(frame, places);
            try {
              return use.apply(frame, routine, arguments);
            } finally {
              routine.release();
            }
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Routine trace(Frame frame, List<Place> places) {
    synchronized (tracing) {
      Routine known = routines.find(places);
      if (known != null) {
        return known;
      }
      Routine routine = traceOnce(frame, places);
      if (!isStateless) {
        routine = traceAgain(frame, places, routine);
        isStateless = true;
      }
      if (!routine.isPartOfATrace(frame)) {
        routines.add(places, routine);
      }
      return routine;
    }
  }

  private Routine traceOnce(Frame frame, List<Place> places) {
    Scope scope = host.openScope();
    try (scope) {
      return new Routine(
          frame, places, manners, captures, arguments -> Callbacks.run(frame, arguments, function));
    } finally {
      captures.endTrace();
    }
  }

  /** Gives a second trace in place of the first, if the two agree. */
  private Routine traceAgain(Frame frame, List<Place> places, Routine first) {
    Routine second = null;
    try {
      second = traceOnce(frame, places);
      JavaState.requireNone(frame, first, second);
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
    return "Compiled " + routines;
  }
}
