package io.isomer;

import static io.isomer.internal.types.Checks.required;

import java.util.List;

/**
 * The result of {@link ControlOps#scan}, and of its function at each iteration.
 *
 * @param carry the state that passes from one iteration to the next
 * @param outputs the outputs of one iteration or, at the end, those of all iterations stacked along
 *     a new first axis
 */
public record Scanned(List<Tensor> carry, List<Tensor> outputs) {
  /** Copies the lists. */
  public Scanned {
    carry = copy(carry, "carry");
    outputs = copy(outputs, "outputs");
  }

  private static List<Tensor> copy(List<Tensor> tensors, String name) {
    return required(tensors, "scan: " + name).stream()
        .map(tensor -> required(tensor, "scan: a tensor of " + name))
        .toList();
  }
}
