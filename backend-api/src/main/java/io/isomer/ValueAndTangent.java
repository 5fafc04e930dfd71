package io.isomer;

import java.util.List;

/**
 * The result of {@link GradientOps#jvp}.
 *
 * @param values the function's results
 * @param tangents for each of them, its directional derivative; zeros for one that is not a real
 *     float
 */
public record ValueAndTangent(List<Tensor> values, List<Tensor> tangents) {
  /** Copies the lists. */
  public ValueAndTangent {
    values = List.copyOf(values);
    tangents = List.copyOf(tangents);
  }
}
