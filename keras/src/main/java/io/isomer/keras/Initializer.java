package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.keras.internal.rules.Initializers;
import org.tensorflow.ndarray.Shape;

/** Gives a weight its first value. */
@FunctionalInterface
public interface Initializer {
  /** Draws a value from a random key. It is then cast to the weight's dtype. */
  Tensor draw(Backend k, Tensor key, Shape shape);

  /** One of Keras's, with its default options, such as "zeros" or "he_normal". */
  static Initializer of(String name) {
    return Initializers.of(name);
  }

  /** One of Keras's, with options. */
  static Initializer of(Config config) {
    return Initializers.of(config);
  }
}
