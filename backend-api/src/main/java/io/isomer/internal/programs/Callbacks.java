package io.isomer.internal.programs;

import static io.isomer.internal.types.Checks.required;

import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.ScopeRole;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.Wording;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs users' functions of tensors on values. Their exceptions pass unchanged. */
final class Callbacks {
  private Callbacks() {}

  /** The function in a scope of its own, so that nothing but its results outlives it. */
  static List<Value> run(Frame frame, List<Value> arguments, UnaryOperator<List<Tensor>> function) {
    Scope scope = frame.host().openScope(ScopeRole.FUNCTION);
    try (scope) {
      return use(
          frame,
          function.apply(arguments.stream().map(frame::lend).toList()),
          "the list of results",
          "a result");
    }
  }

  static List<Value> use(Frame frame, List<Tensor> tensors, String all, String each) {
    return Wording.as(
        frame.call(),
        () -> Programs.map(required(tensors, all), tensor -> frame.useOnAnyDevice(tensor, each)));
  }

  /** The results of a call, each of which was computed from all that the call used. */
  static List<Tensor> publish(Frame frame, List<Value> values) {
    return lend(frame, Programs.map(values, frame::derived));
  }

  static List<Tensor> lend(Frame frame, List<Value> values) {
    return List.copyOf(Programs.map(values, frame::lend));
  }
}
