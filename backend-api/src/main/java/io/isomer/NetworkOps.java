package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.AttentionRules;
import io.isomer.internal.ops.LayerRules;
import io.isomer.internal.ops.NormalizationRules;
import io.isomer.internal.ops.Patches;
import org.jspecify.annotations.Nullable;

/**
 * Convolutions, pooling, normalisation and attention, beside those of {@link LayerOps}. Part of
 * {@link Backend}.
 *
 * <p>Float16 and bfloat16 are computed in float32 and rounded once.
 */
public interface NetworkOps {
  /**
   * {@link #depthwiseConv(Tensor, Tensor, ConvOptions)} with {@code options}
   * ConvOptions.defaults().
   */
  default Tensor depthwiseConv(Tensor inputs, Tensor kernel) {
    return depthwiseConv(inputs, kernel, ConvOptions.defaults());
  }

  /** Convolves each channel by itself, with a kernel of (taps..., channels, multiplier). */
  default Tensor depthwiseConv(Tensor inputs, Tensor kernel, ConvOptions options) {
    return Calls.run(
        this,
        "depthwise_conv",
        context ->
            LayerRules.depthwiseConv(
                context.use(inputs, "inputs"), context.use(kernel, "kernel"), options));
  }

  /**
   * {@link #separableConv(Tensor, Tensor, Tensor, ConvOptions)} with {@code options}
   * ConvOptions.defaults().
   */
  default Tensor separableConv(Tensor inputs, Tensor depthwiseKernel, Tensor pointwiseKernel) {
    return separableConv(inputs, depthwiseKernel, pointwiseKernel, ConvOptions.defaults());
  }

  /** A {@code depthwiseConv} with these options, and then a {@code conv} of stride 1. */
  default Tensor separableConv(
      Tensor inputs, Tensor depthwiseKernel, Tensor pointwiseKernel, ConvOptions options) {
    return Calls.run(
        this,
        "separable_conv",
        context ->
            LayerRules.separableConv(
                context.use(inputs, "inputs"),
                context.use(depthwiseKernel, "depthwise_kernel"),
                context.use(pointwiseKernel, "pointwise_kernel"),
                options));
  }

  /**
   * {@link #convTranspose(Tensor, Tensor, ConvOptions, int[])} with {@code options}
   * ConvOptions.defaults() and no {@code outputPadding}.
   */
  default Tensor convTranspose(Tensor inputs, Tensor kernel) {
    return convTranspose(inputs, kernel, ConvOptions.defaults(), null);
  }

  /** {@link #convTranspose(Tensor, Tensor, ConvOptions, int[])} with no {@code outputPadding}. */
  default Tensor convTranspose(Tensor inputs, Tensor kernel, ConvOptions options) {
    return convTranspose(inputs, kernel, options, null);
  }

  /**
   * The transpose of {@code conv}, with a kernel of (taps..., filters, channels). The output
   * padding lengthens each axis from the shortest that fits; without it, same padding multiplies it
   * by the stride.
   */
  default Tensor convTranspose(
      Tensor inputs, Tensor kernel, ConvOptions options, int @Nullable [] outputPadding) {
    return Calls.run(
        this,
        "conv_transpose",
        context ->
            LayerRules.convTranspose(
                context.use(inputs, "inputs"),
                context.use(kernel, "kernel"),
                options,
                outputPadding));
  }

  /**
   * {@link #adaptiveAveragePool(Tensor, int[], DataFormat)} with {@code dataFormat} CHANNELS_LAST.
   */
  default Tensor adaptiveAveragePool(Tensor inputs, int[] outputSize) {
    return adaptiveAveragePool(inputs, outputSize, DataFormat.CHANNELS_LAST);
  }

  /**
   * The means of windows that cover each spatial axis in so many places. They overlap where that
   * does not divide it.
   */
  default Tensor adaptiveAveragePool(Tensor inputs, int[] outputSize, DataFormat dataFormat) {
    return Calls.run(
        this,
        "adaptive_average_pool",
        context ->
            LayerRules.adaptiveAveragePool(context.use(inputs, "inputs"), outputSize, dataFormat));
  }

  /** {@link #adaptiveMaxPool(Tensor, int[], DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor adaptiveMaxPool(Tensor inputs, int[] outputSize) {
    return adaptiveMaxPool(inputs, outputSize, DataFormat.CHANNELS_LAST);
  }

  /** The largest values of the same windows. */
  default Tensor adaptiveMaxPool(Tensor inputs, int[] outputSize, DataFormat dataFormat) {
    return Calls.run(
        this,
        "adaptive_max_pool",
        context ->
            LayerRules.adaptiveMaxPool(context.use(inputs, "inputs"), outputSize, dataFormat));
  }

  /** {@link #unfold(Tensor, int[], int[], int[], int[])} with Keras's defaults for the rest. */
  default Tensor unfold(Tensor x, int[] kernelSize) {
    return unfold(x, kernelSize, new int[] {1}, new int[] {0}, new int[] {1});
  }

  /**
   * The windows of channels-first images, as (batch, channels × taps, windows). Each option is one
   * number or two.
   */
  default Tensor unfold(Tensor x, int[] kernelSize, int[] dilation, int[] padding, int[] stride) {
    return Calls.run(
        this, "unfold", x, value -> Patches.unfold(value, kernelSize, dilation, padding, stride));
  }

  /**
   * {@link #fold(Tensor, int[], int[], int[], int[], int[])} with Keras's defaults for the rest.
   */
  default Tensor fold(Tensor x, int[] outputSize, int[] kernelSize) {
    return fold(x, outputSize, kernelSize, new int[] {1}, new int[] {0}, new int[] {1});
  }

  /** The transpose of {@code unfold}: it adds the windows back into images of this size. */
  default Tensor fold(
      Tensor x, int[] outputSize, int[] kernelSize, int[] dilation, int[] padding, int[] stride) {
    return Calls.run(
        this,
        "fold",
        x,
        value -> Patches.fold(value, outputSize, kernelSize, dilation, padding, stride));
  }

  /**
   * {@link #batchNormalization(Tensor, Tensor, Tensor, int, Tensor, Tensor, double)} with Keras's
   * defaults for the rest.
   */
  default Tensor batchNormalization(Tensor x, Tensor mean, Tensor variance, int axis) {
    return batchNormalization(x, mean, variance, axis, null, null, 1e-3);
  }

  /** {@code (x - mean) / sqrt(variance + epsilon) * scale + offset}, with vectors along an axis. */
  default Tensor batchNormalization(
      Tensor x,
      Tensor mean,
      Tensor variance,
      int axis,
      @Nullable Tensor offset,
      @Nullable Tensor scale,
      double epsilon) {
    return Calls.run(
        this,
        "batch_normalization",
        context ->
            NormalizationRules.batchNormalization(
                context.use(x, "x"),
                context.use(mean, "mean"),
                context.use(variance, "variance"),
                axis,
                context.useIfGiven(offset, "offset"),
                context.useIfGiven(scale, "scale"),
                epsilon));
  }

  /**
   * {@link #rmsNormalization(Tensor, Tensor, int[], double)} with Keras's defaults for the rest.
   */
  default Tensor rmsNormalization(Tensor x) {
    return rmsNormalization(x, null, new int[] {-1}, 1e-7);
  }

  /**
   * {@link #rmsNormalization(Tensor, Tensor, int[], double)} with {@code axis} -1 and {@code
   * epsilon} 1e-7.
   */
  default Tensor rmsNormalization(Tensor x, @Nullable Tensor scale) {
    return rmsNormalization(x, scale, new int[] {-1}, 1e-7);
  }

  /**
   * {@code x / sqrt(mean(x²) + epsilon) * scale}, where the scale has the shape of the axes. A null
   * axis means all.
   */
  default Tensor rmsNormalization(
      Tensor x, @Nullable Tensor scale, int @Nullable [] axis, double epsilon) {
    return Calls.run(
        this,
        "rms_normalization",
        context ->
            NormalizationRules.rmsNormalization(
                context.use(x, "x"), context.useIfGiven(scale, "scale"), axis, epsilon));
  }

  /** {@link #normalize(Tensor, int[], int, double)} with Keras's defaults for the rest. */
  default Tensor normalize(Tensor x) {
    return normalize(x, new int[] {-1}, 2, 1e-7);
  }

  /** x over its norm of this order, or over epsilon if that is larger. A null axis means all. */
  default Tensor normalize(Tensor x, int @Nullable [] axis, int order, double epsilon) {
    return Calls.run(
        this, "normalize", x, value -> NormalizationRules.normalize(value, axis, order, epsilon));
  }

  /**
   * {@link #dotProductAttention(Tensor, Tensor, Tensor, AttentionOptions)} with {@code options}
   * AttentionOptions.defaults().
   */
  default Tensor dotProductAttention(Tensor query, Tensor key, Tensor value) {
    return dotProductAttention(query, key, value, AttentionOptions.defaults());
  }

  /**
   * {@code softmax(query · key × scale) · value}, on tensors of (batch, places, heads, depth).
   * Several query heads may share a key head. A query that sees no key gets the mean of the values.
   * A key that the mask or the bias hides from every query may hold NaN, as may its value.
   */
  default Tensor dotProductAttention(
      Tensor query, Tensor key, Tensor value, AttentionOptions options) {
    return Calls.run(
        this,
        "dot_product_attention",
        context ->
            AttentionRules.dotProductAttention(
                context.use(query, "query"),
                context.use(key, "key"),
                context.use(value, "value"),
                options));
  }
}
