package io.isomer.examples;

import static io.isomer.keras.Layers.conv2D;
import static io.isomer.keras.Layers.dense;
import static io.isomer.keras.Layers.dropout;
import static io.isomer.keras.Layers.flatten;
import static io.isomer.keras.Layers.layerNormalization;
import static io.isomer.keras.Layers.maxPooling2D;
import static io.isomer.keras.Layers.multiHeadAttention;
import static io.isomer.keras.Layers.reshape;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.KerasTensor;
import io.isomer.keras.Layer;
import io.isomer.keras.Layers;
import io.isomer.keras.Model;
import java.util.List;
import java.util.function.UnaryOperator;
import org.tensorflow.ndarray.Shape;

/** The model that scripts/train_digits.py builds in Keras, built in Java. */
public final class DigitClassifier {
  private DigitClassifier() {}

  /** An untrained model that computes in a dtype. The seed fixes its weights. */
  public static Model create(Backend k, DType dtype, double dropout, long seed) {
    UnaryOperator<Layer> typed = layer -> layer.with("dtype", dtype);
    KerasTensor images = Layers.input(k, dtype, Shape.of(-1, 8, 8, 1));
    KerasTensor tokens =
        images
            .then(typed.apply(conv2D(16, 3, "relu").with("padding", "same").named("conv")))
            .then(typed.apply(maxPooling2D(2)))
            .then(typed.apply(reshape(16, 16)));
    KerasTensor attended =
        typed.apply(multiHeadAttention(2, 8).named("attention")).apply(tokens, tokens);
    KerasTensor probabilities =
        tokens
            .plus(attended)
            .then(typed.apply(layerNormalization().named("norm")))
            .then(typed.apply(flatten()))
            .then(typed.apply(dropout(dropout)))
            .then(typed.apply(dense(10, "softmax").named("dense")));
    return Model.of(images, probabilities).initialize(seed);
  }

  /** How many of the images a model gives their label. */
  static long countRight(Model model, Tensor images, Tensor labels) {
    Backend k = model.backend();
    Scope scope = k.scope();
    try (scope) {
      return k.sum(k.equal(k.argmax(model.predict(List.of(images)).get(0), -1), labels)).toLong();
    }
  }
}
