package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.LayerRules;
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
  default Tensor matmul(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "matmul", context -> LayerRules.matmul(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** The larger of {@code x} and 0, in the same dtype; NaN stays. */
  default Tensor relu(Tensor x) {
    return Calls.run(this, "relu", x, LayerRules::relu);
  }

  /** The logistic function, {@code 1 / (1 + exp(-x))}. */
  default Tensor sigmoid(Tensor x) {
    return Calls.run(this, "sigmoid", x, LayerRules::sigmoid);
  }

  /** The product {@code x * sigmoid(x)}. */
  default Tensor silu(Tensor x) {
    return Calls.run(this, "silu", x, LayerRules::silu);
  }

  /** The GELU activation, in its tanh approximation. */
  default Tensor gelu(Tensor x) {
    return gelu(x, true);
  }

  /** The GELU activation: by tanh if approximate, else by the error function. */
  default Tensor gelu(Tensor x, boolean approximate) {
    return Calls.run(this, "gelu", x, value -> LayerRules.gelu(value, approximate));
  }

  /** The softmax over the last axis. */
  default Tensor softmax(Tensor x) {
    return softmax(x, -1);
  }

  /** The softmax over these axes together; null means all. */
  default Tensor softmax(Tensor x, int @Nullable ... axis) {
    return Calls.run(this, "softmax", x, value -> LayerRules.softmax(value, axis));
  }

  /** The logarithm of the softmax over the last axis. */
  default Tensor logSoftmax(Tensor x) {
    return logSoftmax(x, -1);
  }

  /** The logarithm of the softmax over these axes together; null means all. */
  default Tensor logSoftmax(Tensor x, int @Nullable ... axis) {
    return Calls.run(this, "log_softmax", x, value -> LayerRules.logSoftmax(value, axis));
  }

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
  default Tensor layerNormalization(
      Tensor x, @Nullable Tensor gamma, @Nullable Tensor beta, int[] axis, double epsilon) {
    return layerNormalization(x, gamma, beta, axis, epsilon, false);
  }

  /**
   * With {@code rmsScaling} it divides x itself by the deviation, and ignores beta. That is not
   * {@link NetworkOps#rmsNormalization}.
   */
  default Tensor layerNormalization(
      Tensor x,
      @Nullable Tensor gamma,
      @Nullable Tensor beta,
      int[] axis,
      double epsilon,
      boolean rmsScaling) {
    return Calls.run(
        this,
        "layer_normalization",
        context ->
            LayerRules.layerNormalization(
                context.use(x, "x"),
                context.useIfGiven(gamma, "gamma"),
                context.useIfGiven(beta, "beta"),
                axis,
                epsilon,
                rmsScaling));
  }

  /** A channels-last convolution with stride 1 and no padding. */
  default Tensor conv(Tensor inputs, Tensor kernel) {
    return conv(inputs, kernel, ConvOptions.defaults());
  }

  /**
   * A convolution (cross-correlation) in 1 to 3 dimensions. The kernel's shape is (spatial...,
   * input channels, output channels); inputs with a multiple of its input channels are convolved in
   * groups.
   */
  default Tensor conv(Tensor inputs, Tensor kernel, ConvOptions options) {
    return Calls.run(
        this,
        "conv",
        context ->
            LayerRules.conv(context.use(inputs, "inputs"), context.use(kernel, "kernel"), options));
  }

  /** The largest value of each square window, with windows side by side, channels last. */
  default Tensor maxPool(Tensor inputs, int poolSize) {
    return maxPool(inputs, PoolOptions.size(poolSize));
  }

  /** The largest value of each window, in 1 to 3 dimensions. Padding never counts; NaN wins. */
  default Tensor maxPool(Tensor inputs, PoolOptions options) {
    return Calls.run(this, "max_pool", inputs, value -> LayerRules.maxPool(value, options));
  }

  /** The mean of each square window, with windows side by side, channels last. */
  default Tensor averagePool(Tensor inputs, int poolSize) {
    return averagePool(inputs, PoolOptions.size(poolSize));
  }

  /** The mean of each window, in 1 to 3 dimensions. Padding never counts. */
  default Tensor averagePool(Tensor inputs, PoolOptions options) {
    return Calls.run(this, "average_pool", inputs, value -> LayerRules.averagePool(value, options));
  }
}
