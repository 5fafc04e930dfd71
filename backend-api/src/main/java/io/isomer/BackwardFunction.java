package io.isomer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gradient of a function that is given to {@link GradientOps#customGradient}. */
@FunctionalInterface
public interface BackwardFunction {
  /**
   * The gradient of {@code sum(result * cotangent)} over all results, for each input in its dtype
   * and shape. Null stands for zeros, and suits an integer input.
   *
   * @param cotangents one for each result; zeros for a result that was not used
   */
  List<? extends @Nullable Tensor> apply(
      List<Tensor> inputs, List<Tensor> results, List<Tensor> cotangents);
}
