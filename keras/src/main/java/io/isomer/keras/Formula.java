package io.isomer.keras;

import io.isomer.Tensor;

/** What a layer computes. Register one with {@link Layers#register}. */
@FunctionalInterface
public interface Formula {
  /**
   * Computes the layer's output from {@link Call#input}, {@link Call#weight} and {@link
   * Call#config}. It is traced, as a compiled function is, so it must read no tensor's values.
   */
  Tensor apply(Call call);
}
