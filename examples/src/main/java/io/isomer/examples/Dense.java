package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Tensor;

/**
 * A fully connected layer over the last axis.
 *
 * @param kernel of shape (inputs, outputs)
 * @param bias of shape (outputs)
 */
public record Dense(Tensor kernel, Tensor bias) implements Layer {
  @Override
  public Tensor apply(Backend k, Tensor x) {
    return k.add(k.matmul(x, kernel), bias);
  }
}
