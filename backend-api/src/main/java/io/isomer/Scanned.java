package io.isomer;

import static io.isomer.internal.types.Checks.required;

import java.util.List;

/**
 * What {@link ControlOps#scan} gives, and what its function gives at each turn.
 *
 * @param carry the values that go from turn to turn
 * @param outputs a turn's rows or, at the end, the rows of all turns stacked along a new first axis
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
