package io.isomer.internal.compile;

import io.isomer.internal.autodiff.Pullback;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.spi.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The gradients of one {@link Specialization}, which are compiled too. Under a tape it runs in a
 * form that also returns its residuals: the values that its backward pass reads.
 */
final class CompiledGradients {
  private final Specialization function;

  /** By the inputs that a tape knows. Empty where some result has no gradient. */
  private final Map<BitSet, Optional<Forward>> forwards = new HashMap<>();

  private final Map<Key, Reverse> reverses = new HashMap<>();

  /**
   * Gives the function's results, and then the residuals. Those are numbered as {@link JointTrace}
   * says.
   */
  private record Forward(Specialization specialization, BitSet watched, List<Integer> residuals) {}

  /** Without a forward form, the backward pass computes what it needs again. */
  private record Key(@Nullable Forward forward, BitSet wanted, BitSet seeded) {}

  /** A specialization for the gradients of those inputs that any reaches. */
  private record Reverse(Specialization specialization, BitSet reached) {}

  CompiledGradients(Specialization function) {
    this.function = function;
  }

  /** Runs the function, and records it on the tapes that know its arguments or constants. */
  List<Value> recorded(OpContext context, List<Value> inputs) {
    List<Value> arguments = inputs.subList(0, function.specs().size());
    Forward forward =
        Pullbacks.isCheckpointed(inputs) ? null : forward(context, Pullbacks.watched(inputs));
    List<Value> all =
        forward == null
            ? function.execute(context, arguments, 0)
            : forward.specialization.call(context, Lists.map(arguments, Value::detached));
    int count = function.source().program().results().size();
    List<Value> results = all.subList(0, count);
    Call call = new Call(forward, SavedValue.of(Lists.from(all, count)));
    call.retain();
    try {
      context.host().deferScopes(Pullbacks.record(context.call(), call, inputs, results));
    } finally {
      call.release();
    }
    return results;
  }

  private synchronized @Nullable Forward forward(OpContext context, BitSet watched) {
    Optional<Forward> known = forwards.get(watched);
    if (known == null) {
      try {
        known = Optional.of(traceForward(context, watched));
      } catch (RuntimeException noGradient) {
        // That is an error only if a backward pass goes there, and it then throws by itself.
        known = Optional.empty();
      }
      forwards.put(watched, known);
    }
    return known.orElse(null);
  }

  private Forward traceForward(OpContext context, BitSet watched) {
    Program source = function.source().program();
    List<Integer> residuals = new ArrayList<>();
    Specialization specialization =
        derived(
            context,
            function.specs(),
            own -> {
              JointTrace joint =
                  JointTrace.ofAllResults(
                      context, source, function.source().detached(context, own), watched);
              residuals.addAll(joint.residuals());
              return joint.forward(residuals);
            });
    return new Forward(specialization, watched, residuals);
  }

  private Specialization derived(
      OpContext context, List<TensorSpec> specs, UnaryOperator<List<Value>> body) {
    return new Specialization(context, specs, function.settings().derived(), null, body);
  }

  /** It takes the function's arguments, any residuals, and the cotangents. */
  private synchronized Reverse reverse(OpContext context, List<TensorSpec> given, Key key) {
    Reverse known = reverses.get(key);
    if (known == null) {
      BitSet reached = new BitSet();
      known =
          new Reverse(
              derived(
                  context,
                  given,
                  own -> {
                    List<@Nullable Value> gradients = backward(context, own, key);
                    reached.or(
                        FlowGradients.where(0, gradients.size(), i -> gradients.get(i) != null));
                    return FlowGradients.picked(gradients, reached);
                  }),
              reached);
      reverses.put(key, known);
    }
    return known;
  }

  private List<@Nullable Value> backward(OpContext context, List<Value> given, Key key) {
    Program source = function.source().program();
    List<Value> arguments = given.subList(0, function.specs().size());
    int firstSeed = given.size() - key.seeded.cardinality();
    List<@Nullable Value> cotangents =
        FlowGradients.spread(Lists.from(given, firstSeed), key.seeded, source.results().size());
    Forward forward = key.forward;
    return forward == null
        ? FlowGradients.through(
            context, source, function.withConstants(context, arguments), key.wanted, cotangents)
        : JointTrace.of(
                context,
                source,
                function.source().detached(context, arguments),
                forward.watched,
                results -> cotangents)
            .backward(forward.residuals, given.subList(arguments.size(), firstSeed), key.wanted);
  }

  /** One call on a tape. */
  private final class Call implements Pullback {
    private final @Nullable Forward forward;
    private final List<SavedValue> residuals;
    private final AtomicInteger users = new AtomicInteger();

    Call(@Nullable Forward forward, List<SavedValue> residuals) {
      this.forward = forward;
      this.residuals = residuals;
    }

    @Override
    public List<@Nullable Value> apply(
        OpContext context,
        List<Value> inputs,
        BitSet wanted,
        List<Value> results,
        List<@Nullable Value> cotangents) {
      BitSet seeded = FlowGradients.where(0, results.size(), i -> cotangents.get(i) != null);
      // Another tape needs to see how the residuals depend on the inputs.
      Forward used = Pullbacks.isRecorded(inputs) || context.trace() != null ? null : forward;
      List<Value> given =
          Lists.join(
              inputs.subList(0, function.specs().size()),
              used == null ? List.of() : SavedValue.in(context, residuals),
              FlowGradients.picked(cotangents, seeded));
      Reverse reverse = reverse(context, TensorSpec.of(given), new Key(used, wanted, seeded));
      return FlowGradients.spread(
          reverse.specialization.call(context, given), reverse.reached, inputs.size());
    }

    @Override
    public void retain() {
      users.incrementAndGet();
      function.retain();
    }

    @Override
    public void release() {
      if (users.decrementAndGet() == 0) {
        residuals.forEach(SavedValue::release);
      }
      function.release();
    }
  }

  void release() {
    forwards.values().forEach(forward -> forward.ifPresent(made -> made.specialization.release()));
    reverses.values().forEach(reverse -> reverse.specialization.release());
  }
}
