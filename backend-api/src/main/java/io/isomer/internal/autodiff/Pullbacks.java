package io.isomer.internal.autodiff;

import io.isomer.BackwardFunction;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.runtime.Actions;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Trace;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records whole calls on tapes, and computes the gradients of functions of values. */
public final class Pullbacks {
  private Pullbacks() {}

  /** Whether a tape would record a call on these values. */
  public static boolean isRecorded(List<Value> inputs) {
    return !Recorder.tapesOf(inputs.toArray(Value[]::new)).isEmpty();
  }

  /** Whether a tape would record it as part of a {@code remat}, and so must keep nothing of it. */
  public static boolean isCheckpointed(List<Value> inputs) {
    return Recorder.tapesOf(inputs.toArray(Value[]::new)).stream().anyMatch(Remat::isOpenOn);
  }

  /** Which of these values a tape could ask a gradient for. */
  public static BitSet watched(List<Value> inputs) {
    BitSet watched = new BitSet();
    for (int i = 0; i < inputs.size(); i++) {
      watched.set(
          i, Recorder.isInexact(inputs.get(i).dtype()) && isRecorded(inputs.subList(i, i + 1)));
    }
    return watched;
  }

  /**
   * Records a call on the tapes that know its inputs, and returns their number. The results must
   * have identities of their own.
   */
  public static int record(
      String call, Pullback pullback, List<Value> inputs, List<Value> results) {
    return record(call, pullback, inputs, List.of(), results);
  }

  /** The results of a function that ran on detached arguments, with a user's gradient attached. */
  public static List<Value> custom(
      OpContext context, BackwardFunction backward, List<Value> arguments, List<Value> computed) {
    Trace trace = context.trace();
    List<Value> results =
        trace != null && trace.keepsGradients()
            ? trace.append(
                context,
                new Actions.Custom(backward, arguments.size()),
                Lists.join(arguments, computed),
                TensorSpec.of(computed))
            : computed.stream().map(Value::detached).toList();
    context
        .host()
        .deferScopes(
            record(
                CustomPullback.CALL, new CustomPullback(backward), arguments, computed, results));
    return results;
  }

  private static int record(
      String call,
      Pullback pullback,
      List<Value> arguments,
      List<Value> computed,
      List<Value> results) {
    List<Recording> tapes =
        results.isEmpty()
            ? List.of()
            : Recorder.tapesOf(Lists.join(arguments, computed).toArray(Value[]::new));
    for (Recording tape : tapes) {
      @Nullable TapeMark[] marks = new TapeMark[arguments.size() + 1];
      for (int i = 0; i < arguments.size(); i++) {
        marks[i] = tape.markOn(arguments.get(i).node());
      }
      if (computed.stream().anyMatch(result -> tape.markOn(result.node()) != null)) {
        marks[arguments.size()] =
            tape.cut(
                "a watched tensor that the function captured, and that is not among its inputs");
      }
      Entry entry =
          Recorder.isAway(tape, results.get(0))
              ? null
              : tape.add(new CallEntry(call, marks, pullback, arguments, results));
      for (int slot = 0; slot < results.size(); slot++) {
        if (Recorder.isInexact(results.get(slot).dtype())) {
          results
              .get(slot)
              .node()
              .mark(
                  entry == null ? Recorder.awayFrom(tape, marks) : new TapeMark(tape, entry, slot));
        }
      }
    }
    return tapes.size();
  }

  /**
   * Runs a function under a tape of its own, and gives the gradient of each wanted input that is
   * reached.
   */
  public static List<@Nullable Value> of(
      OpContext context,
      UnaryOperator<List<Value>> function,
      List<Value> inputs,
      BitSet wanted,
      List<@Nullable Value> cotangents) {
    return of(context, function, inputs, wanted, cotangents, (input, lookup) -> false);
  }

  /** The same, but the part of a gradient that comes from lookups is first offered, unscattered. */
  public static List<@Nullable Value> of(
      OpContext context,
      UnaryOperator<List<Value>> function,
      List<Value> inputs,
      BitSet wanted,
      List<@Nullable Value> cotangents,
      BiPredicate<Integer, Lookup> takesLookup) {
    Recording tape = new Recording(context.host());
    try {
      List<Value> own = new ArrayList<>(inputs);
      Map<Integer, TapeMark> sources = new HashMap<>();
      wanted.stream()
          .forEach(
              i -> {
                own.set(i, inputs.get(i).aliased());
                sources.put(i, tape.watch(own.get(i).node()));
              });
      List<Value> results = function.apply(own);
      try (BackwardPass pass =
          new BackwardPass(tape, context.call(), List.copyOf(sources.values()))) {
        for (int i = 0; i < results.size(); i++) {
          Value cotangent = cotangents.get(i);
          if (cotangent != null) {
            pass.seed(results.get(i), cotangent);
          }
        }
        pass.run(true);
        List<@Nullable Value> gradients = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
          TapeMark source = sources.get(i);
          Cotangent reached = source == null ? null : pass.resultFor(source);
          int input = i;
          gradients.add(
              reached == null
                  ? null
                  : context
                      .on(
                          inputs.get(i).device(),
                          () ->
                              reached.totalWithout(
                                  context, lookup -> takesLookup.test(input, lookup)))
                      .orElse(null));
        }
        return gradients;
      }
    } finally {
      tape.close();
    }
  }

  /** Replaces each missing gradient by zeros like the value at the same index. */
  public static List<Value> orZeros(List<@Nullable Value> gradients, List<Value> likes) {
    return IntStream.range(0, likes.size())
        .mapToObj(
            i ->
                Objects.requireNonNullElseGet(
                    gradients.get(i), () -> Constants.zerosLike(likes.get(i))))
        .toList();
  }
}
