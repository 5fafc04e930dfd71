package io.isomer;

import java.util.List;

/**
 * The results of a function, and its gradients.
 *
 * @param value the scalar that was differentiated
 * @param auxiliary the function's other results
 * @param gradients one for each input
 */
public record ValueAndGrad(Tensor value, List<Tensor> auxiliary, List<Tensor> gradients) {
  /** Copies the lists. */
  public ValueAndGrad {
    auxiliary = List.copyOf(auxiliary);
    gradients = List.copyOf(gradients);
  }
}
