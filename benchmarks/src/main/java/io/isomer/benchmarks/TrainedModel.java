package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.examples.Dense;
import io.isomer.examples.SelfAttention;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.tensorflow.ndarray.Shape;

/** A classifier of one fixed batch, as a function of its weights. */
record TrainedModel(String name, List<Tensor> weights, Function<List<Tensor>, Tensor> logits) {
  static List<TrainedModel> all(Backend k) {
    return List.of(dense(k), convolutional(k), transformer(k));
  }

  /** The cross-entropy, with 0 as every label. */
  Tensor loss(List<Tensor> given) {
    Backend k = given.get(0).backend();
    return k.mean(k.logSoftmax(logits.apply(given)).times(k.oneHot(k.array(0), 10))).unaryMinus();
  }

  private static TrainedModel dense(Backend k) {
    Tensor x = noise(k, 64, 784);
    return new TrainedModel(
        "dense 784, 128, 10; batch 64",
        List.of(noise(k, 784, 128), noise(k, 128, 10)),
        w -> k.relu(x.matmul(w.get(0))).matmul(w.get(1)));
  }

  private static TrainedModel convolutional(Backend k) {
    Tensor images = noise(k, 32, 28, 28, 1);
    return new TrainedModel(
        "two conv and pool layers on 28²; batch 32",
        List.of(noise(k, 3, 3, 1, 16), noise(k, 3, 3, 16, 32), noise(k, 800, 10)),
        w -> {
          Tensor x = images;
          for (Tensor kernel : w.subList(0, 2)) {
            x = k.maxPool(k.relu(k.conv(x, kernel)), 2);
          }
          return x.reshape(32, -1).matmul(w.get(2));
        });
  }

  private static TrainedModel transformer(Backend k) {
    Tensor tokens = noise(k, 16, 64, 128);
    Tensor bias = noise(k, 128);
    List<Tensor> weights = new ArrayList<>();
    for (int block = 0; block < 2; block++) {
      Collections.nCopies(4, 128).forEach(width -> weights.add(noise(k, width, width)));
      weights.addAll(List.of(noise(k, 128, 512), noise(k, 512, 128)));
    }
    weights.add(noise(k, 128, 10));
    return new TrainedModel(
        "two transformer blocks, 64 tokens of 128; batch 16",
        weights,
        w ->
            k.mean(block(block(tokens, w.subList(0, 6), bias), w.subList(6, 12), bias), 1)
                .matmul(w.get(12)));
  }

  private static Tensor block(Tensor x, List<Tensor> w, Tensor bias) {
    Backend k = x.backend();
    List<Dense> projections =
        w.subList(0, 4).stream().map(kernel -> new Dense(kernel, bias)).toList();
    SelfAttention attention =
        new SelfAttention(
            4, projections.get(0), projections.get(1), projections.get(2), projections.get(3));
    Tensor mixed = k.layerNormalization(x.plus(attention.apply(k, x)), bias, bias);
    return k.layerNormalization(
        mixed.plus(k.gelu(mixed.matmul(w.get(4))).matmul(w.get(5))), bias, bias);
  }

  private static Tensor noise(Backend k, long... dims) {
    return k.random().normal(k.random().key(dims[0]), Shape.of(dims)).times(0.1);
  }
}
