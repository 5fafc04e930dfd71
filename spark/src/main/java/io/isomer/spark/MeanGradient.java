package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.Serializable;
import java.util.Map;

/** What some rows add to their batch's mean loss and gradient. */
final class MeanGradient implements Serializable {
  private static final long serialVersionUID = 1;

  static final MeanGradient NONE = new MeanGradient(0, 0, HostTensors.of(Map.of()));

  final long rows;
  final double loss;
  final HostTensors gradients;

  MeanGradient(long rows, double loss, HostTensors gradients) {
    this.rows = rows;
    this.loss = loss;
    this.gradients = gradients;
  }

  /** In float64, so that the order in which tasks end barely shows. */
  MeanGradient plus(MeanGradient other, BackendChoice backend) {
    if (rows == 0 || other.rows == 0) {
      return rows == 0 ? other : this;
    }
    Backend k = backend.get();
    Scope scope = k.scope();
    try (scope) {
      Map<String, Tensor> sums = widened(k);
      other.widened(k).forEach((name, part) -> sums.merge(name, part, Tensor::plus));
      return new MeanGradient(rows + other.rows, loss + other.loss, HostTensors.of(sums));
    }
  }

  private Map<String, Tensor> widened(Backend k) {
    return Maps.mapValues(gradients.toTensors(k), (name, gradient) -> gradient.cast(DType.FLOAT64));
  }
}
