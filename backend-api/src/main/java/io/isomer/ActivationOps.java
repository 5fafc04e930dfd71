package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.rules.ActivationRules;
import io.isomer.internal.rules.LayerRules;

/**
 * Activations, beside those of {@link LayerOps}. Part of {@link Backend}.
 *
 * <p>They take reals, and give floats. NaN stays NaN. Float16 and bfloat16 are computed in float32
 * and rounded once.
 */
public interface ActivationOps {
  /** {@link #elu(Tensor, double)} with {@code alpha} 1.0. */
  default Tensor elu(Tensor x) {
    return elu(x, 1.0);
  }

  /** x if it is positive, else {@code alpha * expm1(x)}. */
  default Tensor elu(Tensor x, double alpha) {
    return Calls.run(this, "elu", x, value -> ActivationRules.elu(value, alpha));
  }

  /** {@link #celu(Tensor, double)} with {@code alpha} 1.0. */
  default Tensor celu(Tensor x) {
    return celu(x, 1.0);
  }

  /** x if it is positive, else {@code alpha * expm1(x / alpha)}. */
  default Tensor celu(Tensor x, double alpha) {
    return Calls.run(this, "celu", x, value -> ActivationRules.celu(value, alpha));
  }

  /** {@code 1.0507 * elu(x, 1.6733)}, which keeps a mean of 0 and a variance of 1. */
  default Tensor selu(Tensor x) {
    return Calls.run(this, "selu", x, ActivationRules::selu);
  }

  /** {@link #leakyRelu(Tensor, double)} with {@code negativeSlope} 0.2. */
  default Tensor leakyRelu(Tensor x) {
    return leakyRelu(x, 0.2);
  }

  /** x, times the slope where it is negative. */
  default Tensor leakyRelu(Tensor x, double negativeSlope) {
    return Calls.run(
        this, "leaky_relu", x, value -> ActivationRules.leakyRelu(value, negativeSlope));
  }

  /** x, clipped to [0, 6]. */
  default Tensor relu6(Tensor x) {
    return Calls.run(this, "relu6", x, ActivationRules::relu6);
  }

  /** {@code relu6(x + 3) / 6}. */
  default Tensor hardSigmoid(Tensor x) {
    return Calls.run(this, "hard_sigmoid", x, ActivationRules::hardSigmoid);
  }

  /** {@code x * hardSigmoid(x)}. */
  default Tensor hardSilu(Tensor x) {
    return Calls.run(this, "hard_silu", x, ActivationRules::hardSilu);
  }

  /** Another name for {@link #hardSilu}. */
  default Tensor hardSwish(Tensor x) {
    return hardSilu(x);
  }

  /** Another name for {@link LayerOps#silu}. */
  default Tensor swish(Tensor x) {
    return Calls.run(this, "swish", x, LayerRules::silu);
  }

  /** x, clipped to [-1, 1]. */
  default Tensor hardTanh(Tensor x) {
    return Calls.run(this, "hard_tanh", x, ActivationRules::hardTanh);
  }

  /** {@link #hardShrink(Tensor, double)} with {@code threshold} 0.5. */
  default Tensor hardShrink(Tensor x) {
    return hardShrink(x, 0.5);
  }

  /** x where its size is above the threshold, and else 0. */
  default Tensor hardShrink(Tensor x, double threshold) {
    return Calls.run(this, "hard_shrink", x, value -> ActivationRules.hardShrink(value, threshold));
  }

  /** {@link #softShrink(Tensor, double)} with {@code threshold} 0.5. */
  default Tensor softShrink(Tensor x) {
    return softShrink(x, 0.5);
  }

  /** x moved towards 0 by the threshold, and no further. */
  default Tensor softShrink(Tensor x, double threshold) {
    return Calls.run(this, "soft_shrink", x, value -> ActivationRules.softShrink(value, threshold));
  }

  /** {@code x - tanh(x)}. */
  default Tensor tanhShrink(Tensor x) {
    return Calls.run(this, "tanh_shrink", x, ActivationRules::tanhShrink);
  }

  /** x where it is above the threshold, and else the default. */
  default Tensor threshold(Tensor x, double threshold, double defaultValue) {
    return Calls.run(
        this, "threshold", x, value -> ActivationRules.threshold(value, threshold, defaultValue));
  }

  /** {@code log(1 + exp(x))}, without overflow. */
  default Tensor softplus(Tensor x) {
    return Calls.run(this, "softplus", x, ActivationRules::softplus);
  }

  /** {@code -softplus(-x)}. */
  default Tensor logSigmoid(Tensor x) {
    return Calls.run(this, "log_sigmoid", x, ActivationRules::logSigmoid);
  }

  /** {@code x / (1 + abs(x))}. */
  default Tensor softsign(Tensor x) {
    return Calls.run(this, "softsign", x, ActivationRules::softsign);
  }

  /** {@link #squareplus(Tensor, double)} with {@code b} 4.0. */
  default Tensor squareplus(Tensor x) {
    return squareplus(x, 4.0);
  }

  /** {@code (x + sqrt(x² + b)) / 2}. */
  default Tensor squareplus(Tensor x, double b) {
    return Calls.run(this, "squareplus", x, value -> ActivationRules.squareplus(value, b));
  }

  /** 0 up to -1, then {@code (x + 1)² / 4}, and x from 1 on. */
  default Tensor sparsePlus(Tensor x) {
    return Calls.run(this, "sparse_plus", x, ActivationRules::sparsePlus);
  }

  /** {@code (x + 1) / 2}, clipped to [0, 1]. */
  default Tensor sparseSigmoid(Tensor x) {
    return Calls.run(this, "sparse_sigmoid", x, ActivationRules::sparseSigmoid);
  }

  /** {@link #glu(Tensor, int)} with {@code axis} -1. */
  default Tensor glu(Tensor x) {
    return glu(x, -1);
  }

  /** The first half of an axis, times the sigmoid of the second. */
  default Tensor glu(Tensor x, int axis) {
    return Calls.run(this, "glu", x, value -> ActivationRules.glu(value, axis));
  }

  /** {@link #sparsemax(Tensor, int)} with {@code axis} -1. */
  default Tensor sparsemax(Tensor x) {
    return sparsemax(x, -1);
  }

  /** The nearest point along an axis that is not negative and adds up to 1. */
  default Tensor sparsemax(Tensor x, int axis) {
    return Calls.run(this, "sparsemax", x, value -> ActivationRules.sparsemax(value, axis));
  }
}
