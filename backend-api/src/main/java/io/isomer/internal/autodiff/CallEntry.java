package io.isomer.internal.autodiff;

import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.TensorSpec;
import io.isomer.internal.runtime.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call whose gradient is given as a whole: a custom one, a compiled function, a branch or a loop.
 */
final class CallEntry extends Entry {
  private final String call;
  private final Pullback pullback;
  private final List<SavedValue> arguments;
  private final List<SavedValue> results;
  private boolean freed;

  /**
   * After the marks of the arguments comes that of a cut, if the function captured something
   * watched.
   */
  CallEntry(
      String call,
      @Nullable TapeMark[] marks,
      Pullback pullback,
      List<Value> arguments,
      List<Value> results) {
    super(marks);
    this.call = call;
    this.pullback = pullback;
    this.arguments = SavedValue.of(arguments);
    this.results = SavedValue.of(results);
    pullback.retain();
  }

  @Override
  int results() {
    return results.size();
  }

  @Override
  void backward(BackwardPass pass, @Nullable Cotangent[] cotangents) {
    pass.requireNoCut(inputs[arguments.size()], call + ": ");
    BitSet wanted = new BitSet();
    IntStream.range(0, arguments.size())
        .filter(
            i ->
                pass.leadsToASource(inputs[i])
                    && Recorder.isInexact(arguments.get(i).type().dtype()))
        .forEach(wanted::set);
    // A user's code may run here, so the context must not change exception messages.
    pass.host()
        .enter(
            results.get(0).spec().device(),
            call,
            context -> {
              List<@Nullable Value> seeds = new ArrayList<>();
              for (int i = 0; i < results.size(); i++) {
                Cotangent cotangent = cotangents[i];
                seeds.add(
                    cotangent == null
                        ? null
                        : context.on(
                            results.get(i).spec().device(), () -> cotangent.total(context)));
              }
              List<@Nullable Value> gradients =
                  pullback.apply(
                      context,
                      SavedValue.in(context, arguments),
                      wanted,
                      SavedValue.in(context, results),
                      seeds);
              wanted.stream().forEach(i -> add(pass, i, gradients.get(i)));
              return this;
            });
  }

  private void add(BackwardPass pass, int input, @Nullable Value gradient) {
    if (gradient != null) {
      TensorSpec spec = arguments.get(input).spec();
      Supplier<Value> add =
          () -> {
            Objects.requireNonNull(pass.cotangentOf(inputs[input], spec.type(), spec.device()))
                .add(gradient);
            return gradient;
          };
      ErrorMessages.as(pass.call, () -> gradient.context().on(gradient.device(), add));
    }
  }

  @Override
  void free() {
    super.free();
    arguments.forEach(SavedValue::release);
    results.forEach(SavedValue::release);
    if (!freed) {
      freed = true;
      pullback.release();
    }
  }
}
