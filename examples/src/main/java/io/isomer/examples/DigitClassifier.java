package io.isomer.examples;

import static io.isomer.examples.DigitsData.named;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.Padding;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The model that scripts/train_digits.py trains in Keras, on any backend. Thread-safe. */
public final class DigitClassifier {
  private static final int TOKENS = 16;
  private static final int FEATURES = 16;
  private static final int HEADS = 2;

  private final Backend k;
  private final Layer convolution;
  private final Layer attention;
  private final Layer normalization;
  private final Layer dense;

  /** Loads the weights, which live until the current scope, or else the backend, is closed. */
  public DigitClassifier(Backend k) {
    this(k, DigitsData.weights(k));
  }

  /** The model with other weights, under the names of {@link DigitsData#weights}. */
  public DigitClassifier(Backend k, Map<String, Tensor> weights) {
    this.k = k;
    convolution =
        new Convolution(
            named(weights, "conv/kernel"),
            named(weights, "conv/bias"),
            ConvOptions.defaults().withPadding(Padding.SAME));
    attention =
        new SelfAttention(
            HEADS,
            projection(k, weights, "query"),
            projection(k, weights, "key"),
            projection(k, weights, "value"),
            projection(k, weights, "attention_output"));
    normalization =
        new Normalization(named(weights, "norm/gamma"), named(weights, "norm/beta"), 1e-3);
    dense = new Dense(named(weights, "dense/kernel"), named(weights, "dense/bias"));
  }

  /**
   * The probability of each digit, of shape (batch, 10).
   *
   * @param images float32 from 0 to 1, of shape (batch, 8, 8, 1)
   */
  public Tensor predict(Tensor images) {
    try (Scope scope = k.scope()) {
      return scope.keep(k.softmax(logits(images, features -> features)));
    }
  }

  /** The cross-entropy of each image. */
  public Tensor losses(Tensor images, Tensor labels) {
    return k.sparseCategoricalCrossentropy(labels, logits(images, features -> features), true);
  }

  Tensor logits(Tensor images, UnaryOperator<Tensor> dropout) {
    long batch = images.shape().get(0);
    Tensor tokens =
        k.maxPool(k.relu(convolution.apply(k, images)), 2).reshape(batch, TOKENS, FEATURES);
    Tensor mixed = normalization.apply(k, tokens.plus(attention.apply(k, tokens)));
    return dense.apply(k, dropout.apply(mixed.reshape(batch, TOKENS * FEATURES)));
  }

  /** How many of the images it gives their label. */
  long countRight(Tensor images, Tensor labels) {
    Scope scope = k.scope();
    try (scope) {
      return k.sum(k.equal(k.argmax(predict(images), -1), labels)).toLong();
    }
  }

  /** Keras keeps the heads on an axis of their own, where {@link Dense} wants a matrix. */
  private static Dense projection(Backend k, Map<String, Tensor> weights, String name) {
    Tensor kernel = named(weights, "attention/" + name + "/kernel");
    Tensor bias = named(weights, "attention/" + name + "/bias");
    return new Dense(k.reshape(kernel, -1, bias.size()), k.reshape(bias, -1));
  }
}
