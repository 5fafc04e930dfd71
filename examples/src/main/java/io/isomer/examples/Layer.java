package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;

/** A step of a model, written only against {@link Backend}. */
@FunctionalInterface
public interface Layer {
  /** The layer's output. What it makes on the way is left to the caller's {@link Scope}. */
  Tensor apply(Backend k, Tensor x);
}
