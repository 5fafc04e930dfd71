package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.Serializable;
import java.util.Map;

/** The mean loss and gradient of some rows. */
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

  /**
   * Weighs the two by their rows. In float64, so that the order in which tasks end barely shows.
   */
  MeanGradient plus(MeanGradient other, BackendChoice backend) {
    if (rows == 0 || other.rows == 0) {
      return rows == 0 ? other : this;
    }
    long total = rows + other.rows;
    double share = (double) rows / (double) total;
    double otherShare = (double) other.rows / (double) total;
    Backend k = backend.get();
    Scope scope = k.scope();
    try (scope) {
      Map<String, Tensor> sums = weighted(k, share);
      other.weighted(k, otherShare).forEach((name, part) -> sums.merge(name, part, Tensor::plus));
      return new MeanGradient(total, loss * share + other.loss * otherShare, HostTensors.of(sums));
    }
  }

  private Map<String, Tensor> weighted(Backend k, double share) {
    return Maps.mapValues(
        gradients.toTensors(k), (name, gradient) -> gradient.cast(DType.FLOAT64).times(share));
  }
}
