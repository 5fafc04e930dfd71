package io.isomer;

import java.util.List;

/**
 * What {@link GradientOps#jvp} gives.
 *
 * @param values the function's results
 * @param tangents for each of them, its slope in the given direction; zeros for one that is no real
 *     float
 */
public record ValueAndTangent(List<Tensor> values, List<Tensor> tangents) {
  /** Copies the lists. */
  public ValueAndTangent {
    values = List.copyOf(values);
    tangents = List.copyOf(tangents);
  }
}
