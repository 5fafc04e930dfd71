package io.isomer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gradient of a function that is given to {@link GradientOps#customGradient}. */
@FunctionalInterface
public interface BackwardFunction {
  /**
   * Computes the gradients of {@code sum(result * cotangent)}, summed over all results.
   *
   * @param inputs the inputs of the forward function
   * @param results its results
   * @param cotangents one for each result; zeros for a result that was not used
   * @return one gradient for each input, in its dtype and shape. Null stands for zeros, and suits
   *     an integer input
   */
  List<? extends @Nullable Tensor> apply(
      List<Tensor> inputs, List<Tensor> results, List<Tensor> cotangents);
}
