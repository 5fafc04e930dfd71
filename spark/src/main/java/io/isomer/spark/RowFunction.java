package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Tensor;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A model, or its loss. It travels to the executors, so it must capture no tensor and no backend.
 * Each executor compiles it, so its Java code runs only when it is traced.
 */
@FunctionalInterface
public interface RowFunction extends Serializable {
  /**
   * One result for each row, along the first axis. How rows are put together is Spark's choice, so
   * the job fails unless the function passes {@link io.isomer.Compiled#requireIndependentRows}.
   *
   * @param columns a tensor for each {@link TensorColumn}, with the rows along its first axis
   */
  Tensor apply(Backend k, Map<String, Tensor> weights, List<Tensor> columns);
}
