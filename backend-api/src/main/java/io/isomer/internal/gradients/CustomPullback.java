package io.isomer.internal.gradients;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.BackwardFunction;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.runtime.Wording;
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
      Frame frame,
      List<Value> inputs,
      BitSet wanted,
      List<Value> results,
      List<@Nullable Value> cotangents) {
    Scope scope = frame.host().openScope();
    try (scope) {
      List<Value> seeds = Pullbacks.orZeros(cotangents, results);
      List<? extends @Nullable Tensor> given =
          backward.apply(lent(inputs), lent(results), lent(seeds));
      return Wording.as(CALL, () -> checked(frame, given, inputs));
    }
  }

  private static List<Tensor> lent(List<Value> values) {
    return values.stream().map(value -> value.frame().lend(value)).toList();
  }

  private static List<@Nullable Value> checked(
      Frame frame, @Nullable List<? extends @Nullable Tensor> given, List<Value> inputs) {
    if (given == null || given.size() != inputs.size()) {
      throw refuse(
          "backward must give one gradient for each of the "
              + inputs.size()
              + " inputs, but gave "
              + (given == null ? null : given.size()));
    }
    List<@Nullable Value> gradients = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Tensor tensor = given.get(i);
      Value gradient = tensor == null ? null : frame.useOnAnyDevice(tensor, "a gradient");
      if (gradient != null && !gradient.type().equals(inputs.get(i).type())) {
        throw refuse(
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
