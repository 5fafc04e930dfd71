package io.isomer.internal.compile;

import static io.isomer.internal.types.Checks.required;

import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.ScopeRole;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/** Runs users' functions of tensors on values. Their exceptions pass unchanged. */
final class Callbacks {
  private Callbacks() {}

  /** The function in a scope of its own, so that nothing but its results outlives it. */
  static List<Value> run(
      OpContext context, List<Value> arguments, UnaryOperator<List<Tensor>> function) {
    Scope scope = context.host().openScope(ScopeRole.FUNCTION);
    try (scope) {
      return use(
          context,
          function.apply(arguments.stream().map(context::lend).toList()),
          "the list of results",
          "a result");
    }
  }

  static List<Value> use(OpContext context, List<Tensor> tensors, String all, String each) {
    return ErrorMessages.as(
        context.call(),
        () -> Lists.map(required(tensors, all), tensor -> context.useOnAnyDevice(tensor, each)));
  }

  /** The results of a call, each of which was computed from all that the call used. */
  static List<Tensor> publish(OpContext context, List<Value> values) {
    return lend(context, Lists.map(values, context::derived));
  }

  static List<Tensor> lend(OpContext context, List<Value> values) {
    return List.copyOf(Lists.map(values, context::lend));
  }
}
