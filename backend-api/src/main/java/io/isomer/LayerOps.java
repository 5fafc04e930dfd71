package io.isomer;

import org.jspecify.annotations.Nullable;

/**
 * The operations that neural networks are made of. Part of {@link Backend}.
 *
 * <p>Float16 and bfloat16 are computed in float32 and rounded once. Where the result must be a
 * float, integers give float32, or float64 from 64 bits.
 */
public interface LayerOps {
  /**
   * The matrix product over the last two axes; the others broadcast. A vector is a row on the left
   * and a column on the right. Two int8 operands give int32.
   */
  Tensor matmul(Tensor x1, Tensor x2);

  /** The larger of {@code x} and 0, in the same dtype; NaN stays. */
  Tensor relu(Tensor x);

  /** The logistic function, {@code 1 / (1 + exp(-x))}. */
  Tensor sigmoid(Tensor x);

  /** The product {@code x * sigmoid(x)}. */
  Tensor silu(Tensor x);

  /** The GELU activation, in its tanh approximation. */
  default Tensor gelu(Tensor x) {
    return gelu(x, true);
  }

  /** The GELU activation: by tanh if approximate, else by the error function. */
  Tensor gelu(Tensor x, boolean approximate);

  /** The softmax over the last axis. */
  default Tensor softmax(Tensor x) {
    return softmax(x, -1);
  }

  /** The softmax over these axes together; null means all. */
  Tensor softmax(Tensor x, int @Nullable ... axis);

  /** The logarithm of the softmax over the last axis. */
  default Tensor logSoftmax(Tensor x) {
    return logSoftmax(x, -1);
  }

  /** The logarithm of the softmax over these axes together; null means all. */
  Tensor logSoftmax(Tensor x, int @Nullable ... axis);

  /** Normalises the last axis with Keras's default epsilon, 1e-7. */
  default Tensor layerNormalization(Tensor x, @Nullable Tensor gamma, @Nullable Tensor beta) {
    return layerNormalization(x, gamma, beta, -1, 1e-7);
  }

  /** Normalises one axis. */
  default Tensor layerNormalization(
      Tensor x, @Nullable Tensor gamma, @Nullable Tensor beta, int axis, double epsilon) {
    return layerNormalization(x, gamma, beta, new int[] {axis}, epsilon);
  }

  /**
   * Computes {@code (x - mean) / sqrt(var + epsilon) * gamma + beta} over these axes. Gamma and
   * beta have the shape of those axes, and either may be null.
   */
  Tensor layerNormalization(
      Tensor x, @Nullable Tensor gamma, @Nullable Tensor beta, int[] axis, double epsilon);

  /** A channels-last convolution with stride 1 and no padding. */
  default Tensor conv(Tensor inputs, Tensor kernel) {
    return conv(inputs, kernel, ConvOptions.defaults());
  }

  /**
   * A convolution (cross-correlation) in 1 to 3 dimensions. The kernel's shape is (spatial...,
   * input channels, output channels); inputs with a multiple of its input channels are convolved in
   * groups.
   */
  Tensor conv(Tensor inputs, Tensor kernel, ConvOptions options);

  /** The largest value of each square window, with windows side by side, channels last. */
  default Tensor maxPool(Tensor inputs, int poolSize) {
    return maxPool(inputs, PoolOptions.size(poolSize));
  }

  /** The largest value of each window, in 1 to 3 dimensions. Padding never counts; NaN wins. */
  Tensor maxPool(Tensor inputs, PoolOptions options);

  /** The mean of each square window, with windows side by side, channels last. */
  default Tensor averagePool(Tensor inputs, int poolSize) {
    return averagePool(inputs, PoolOptions.size(poolSize));
  }

  /** The mean of each window, in 1 to 3 dimensions. Padding never counts. */
  Tensor averagePool(Tensor inputs, PoolOptions options);
}
