package io.isomer.internal.autodiff;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.BackwardFunction;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.ErrorMessages;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A gradient that a user wrote.
 *
 * @param backward the user's function
 */
record CustomPullback(BackwardFunction backward) implements Pullback {
  static final String CALL = "custom_gradient";

  @Override
  public List<@Nullable Value> apply(
      OpContext context,
      List<Value> inputs,
      BitSet wanted,
      List<Value> results,
      List<@Nullable Value> cotangents) {
    Scope scope = context.host().openScope();
    try (scope) {
      List<Value> seeds = Pullbacks.orZeros(cotangents, results);
      List<? extends @Nullable Tensor> given =
          backward.apply(lent(inputs), lent(results), lent(seeds));
      return ErrorMessages.as(CALL, () -> checked(context, given, inputs));
    }
  }

  private static List<Tensor> lent(List<Value> values) {
    return values.stream().map(value -> value.context().lend(value)).toList();
  }

  private static List<@Nullable Value> checked(
      OpContext context, @Nullable List<? extends @Nullable Tensor> given, List<Value> inputs) {
    if (given == null || given.size() != inputs.size()) {
      throw invalid(
          "backward must give one gradient for each of the "
              + inputs.size()
              + " inputs, but gave "
              + (given == null ? null : given.size()));
    }
    List<@Nullable Value> gradients = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Tensor tensor = given.get(i);
      Value gradient = tensor == null ? null : context.useOnAnyDevice(tensor, "a gradient");
      if (gradient != null && !gradient.type().equals(inputs.get(i).type())) {
        throw invalid(
            "backward gave "
                + gradient.type()
                + " for input "
                + i
                + ", which is "
                + inputs.get(i).type());
      }
      gradients.add(gradient);
    }
    return gradients;
  }
}
