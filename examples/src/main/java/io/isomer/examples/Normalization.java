package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Tensor;

/**
 * Layer normalisation of the last axis.
 *
 * @param gamma the scale of each feature
 * @param beta the offset of each feature
 * @param epsilon what is added to the variance
 */
public record Normalization(Tensor gamma, Tensor beta, double epsilon) implements Layer {
  @Override
  public Tensor apply(Backend k, Tensor x) {
    return k.layerNormalization(x, gamma, beta, -1, epsilon);
  }
}
