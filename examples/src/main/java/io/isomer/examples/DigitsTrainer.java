package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Span;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.tensorflow.ndarray.Shape;

/** Trains a {@link DigitClassifier} from a seed, which fixes its weights, batches and dropout. */
public final class DigitsTrainer {
  private static final int BATCH = 32;
  private static final double DROPOUT = 0.3;

  private final Backend k;
  private final DigitsData.Training data;
  private final Tensor keys;
  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private final Adam optimiser;

  DigitsTrainer(Backend k, long seed) {
    this.k = k;
    this.data = DigitsData.training(k);
    this.keys = k.random().split(k.random().key(seed));
    layer("conv", 9, 144, Shape.of(3, 3, 1, 16), Shape.of(16));
    for (String part : List.of("query", "key", "value")) {
      layer("attention/" + part, 16, 16, Shape.of(16, 2, 8), Shape.of(2, 8));
    }
    layer("attention/attention_output", 16, 16, Shape.of(2, 8, 16), Shape.of(16));
    layer("dense", 256, 10, Shape.of(256, 10), Shape.of(10));
    variables.put("norm/gamma", k.variable(k.ones(Shape.of(16))));
    variables.put("norm/beta", k.variable(k.zeros(Shape.of(16))));
    this.optimiser = new Adam(k, List.copyOf(variables.values()));
  }

  /** A kernel by Glorot's uniform rule, and a bias of zeros. */
  private void layer(String name, int fanIn, int fanOut, Shape kernel, Shape bias) {
    Tensor key = k.random().foldIn(keys.get(0), variables.size());
    double limit = Math.sqrt(6.0 / (fanIn + fanOut));
    variables.put(
        name + "/kernel",
        k.variable(k.random().uniform(key, kernel, DType.FLOAT32, -limit, limit)));
    variables.put(name + "/bias", k.variable(k.zeros(bias)));
  }

  /** The untrained weights that a seed gives. */
  public static Map<String, Tensor> firstWeights(Backend k, long seed) {
    return new DigitsTrainer(k, seed).weights();
  }

  /** The weights as they are now. */
  Map<String, Tensor> weights() {
    Map<String, Tensor> weights = new LinkedHashMap<>();
    variables.forEach((name, variable) -> weights.put(name, variable.value()));
    return weights;
  }

  /** Goes once through the shuffled images, and gives the loss of each batch. */
  double[] epoch(int number, double learningRate) {
    Scope scope = k.scope();
    try (scope) {
      double[] losses = new double[(int) (data.labels().size() + BATCH - 1) / BATCH];
      Tensor own = k.random().split(k.random().foldIn(keys.get(1), number), losses.length + 1L);
      Tensor order = k.random().permutation(own.get(-1), data.labels().size());
      for (int i = 0; i < losses.length; i++) {
        long start = (long) i * BATCH;
        losses[i] = step(order.get(Span.of(start, start + BATCH)), own.get(i), learningRate);
      }
      return losses;
    }
  }

  private double step(Tensor rows, Tensor key, double learningRate) {
    List<Variable> sources = List.copyOf(variables.values());
    Scope scope = k.scope();
    try (scope) {
      Tensor loss;
      List<Tensor> gradients;
      try (Tape tape = k.tape()) {
        tape.watch(sources);
        Tensor logits =
            new DigitClassifier(k, weights())
                .logits(data.images().get(rows), x -> k.random().dropout(key, x, DROPOUT));
        Tensor labels = k.oneHot(data.labels().get(rows), 10);
        loss = k.mean(k.sum(labels.times(k.logSoftmax(logits)), -1)).unaryMinus();
        gradients = tape.gradients(loss, sources);
      }
      optimiser.apply(gradients, learningRate);
      return loss.toDouble();
    }
  }
}
