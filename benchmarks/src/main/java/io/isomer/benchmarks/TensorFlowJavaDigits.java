package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.examples.DigitsData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.tensorflow.Operand;
import org.tensorflow.ndarray.Shape;
import org.tensorflow.ndarray.buffer.DataBuffers;
import org.tensorflow.op.Ops;
import org.tensorflow.op.math.Mean;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TInt32;

/**
 * The digits example as the same eager calls in TensorFlow Java, with its constants made
 * beforehand.
 */
final class TensorFlowJavaDigits {
  private final Ops tf;
  private final int batch;
  private final Consumer<Operand<?>> release;
  private final Map<String, Operand<TFloat32>> weights = new HashMap<>();
  private final Map<List<Integer>, Operand<TInt32>> vectors = new HashMap<>();
  private final List<Operand<?>> intermediates = new ArrayList<>();
  private final Operand<TFloat32> scale;
  private final Operand<TFloat32> epsilon;

  TensorFlowJavaDigits(Ops tf, int batch, Consumer<Operand<?>> release) {
    this.tf = tf;
    this.batch = batch;
    this.release = release;
    this.scale = tf.constant((float) (1 / Math.sqrt(8)));
    this.epsilon = tf.constant(1e-3f);
    try (Backend k = Backends.load("reference")) {
      DigitsData.model(k)
          .getWeights()
          .forEach(
              (name, tensor) -> {
                Shape shape =
                    !name.startsWith("attention")
                        ? tensor.shape()
                        : name.endsWith("bias") ? Shape.of(16) : Shape.of(16, 16);
                weights.put(name, tf.constant(shape, DataBuffers.of(tensor.toFloatArray())));
              });
    }
  }

  /** A comparison with another computation would mean nothing. */
  void requireAgreement(Operand<TFloat32> images) {
    try (Backend k = Backends.load("reference");
        TFloat32 input = images.asTensor();
        TFloat32 output = predict(images).asTensor()) {
      double difference =
          k.max(
                  k.abs(
                      k.subtract(
                          DigitsData.model(k).call(List.of(k.array(input))).get(0),
                          k.array(output))))
              .toDoubleArray()[0];
      if (!(difference < 1e-3)) {
        throw new IllegalStateException("the twin differs from the example by " + difference);
      }
    }
  }

  Operand<TFloat32> predict(Operand<TFloat32> images) {
    Operand<TFloat32> convolved =
        biased(
            step(tf.nn.conv2d(images, weight("conv/kernel"), List.of(1L, 1L, 1L, 1L), "SAME")),
            "conv/bias");
    Operand<TFloat32> tokens =
        reshape(
            step(
                tf.nn.maxPool(
                    step(tf.nn.relu(convolved)), ints(1, 2, 2, 1), ints(1, 2, 2, 1), "VALID")),
            batch,
            16,
            16);
    Operand<TFloat32> queries = heads(tokens, "query", ints(0, 2, 1, 3));
    Operand<TFloat32> keys = heads(tokens, "key", ints(0, 2, 3, 1));
    Operand<TFloat32> attention =
        step(tf.nn.softmax(step(tf.math.mul(batchProduct(queries, keys), scale))));
    Operand<TFloat32> mixed =
        step(
            tf.linalg.transpose(
                batchProduct(attention, heads(tokens, "value", ints(0, 2, 1, 3))),
                ints(0, 2, 1, 3)));
    Operand<TFloat32> summed =
        step(tf.math.add(tokens, project(reshape(mixed, batch, 16, 16), "attention_output")));
    Operand<TFloat32> centred = step(tf.math.sub(summed, mean(summed)));
    Operand<TFloat32> spread =
        step(tf.math.rsqrt(step(tf.math.add(mean(step(tf.math.mul(centred, centred))), epsilon))));
    Operand<TFloat32> normal =
        biased(
            step(tf.math.mul(step(tf.math.mul(centred, spread)), weight("norm/gamma"))),
            "norm/beta");
    Operand<TFloat32> result =
        tf.nn.softmax(
            biased(
                step(tf.linalg.matMul(reshape(normal, batch, 256), weight("dense/kernel"))),
                "dense/bias"));
    intermediates.forEach(release);
    intermediates.clear();
    return result;
  }

  private Operand<TFloat32> heads(Operand<TFloat32> tokens, String name, Operand<TInt32> order) {
    return step(tf.linalg.transpose(reshape(project(tokens, name), batch, 16, 2, 8), order));
  }

  private Operand<TFloat32> project(Operand<TFloat32> x, String name) {
    return biased(
        batchProduct(x, weight("attention/" + name + "/kernel")), "attention/" + name + "/bias");
  }

  private Operand<TFloat32> batchProduct(Operand<TFloat32> a, Operand<TFloat32> b) {
    return step(tf.train.batchMatMul(a, b, TFloat32.class));
  }

  private Operand<TFloat32> biased(Operand<TFloat32> x, String name) {
    return step(tf.math.add(x, weight(name)));
  }

  private Operand<TFloat32> mean(Operand<TFloat32> x) {
    return step(tf.math.mean(x, ints(2), Mean.keepDims(true)));
  }

  private Operand<TFloat32> reshape(Operand<TFloat32> x, Integer... dims) {
    return step(tf.reshape(x, ints(dims)));
  }

  private Operand<TFloat32> weight(String name) {
    return Objects.requireNonNull(weights.get(name), name);
  }

  private Operand<TInt32> ints(Integer... values) {
    return vectors.computeIfAbsent(
        List.of(values), list -> tf.constant(list.stream().mapToInt(Integer::intValue).toArray()));
  }

  private Operand<TFloat32> step(Operand<TFloat32> result) {
    intermediates.add(result);
    return result;
  }
}
