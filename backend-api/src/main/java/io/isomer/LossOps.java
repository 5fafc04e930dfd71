package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.CtcRules;
import io.isomer.internal.ops.LossRules;
import java.util.List;

/**
 * Losses. Part of {@link Backend}.
 *
 * <p>None takes a mean over the batch. Probabilities are kept 1e-7 away from 0 and 1; logits are
 * not clipped, and may be masked with -inf.
 */
public interface LossOps {
  /** {@link #binaryCrossentropy(Tensor, Tensor, boolean)} with {@code fromLogits} false. */
  default Tensor binaryCrossentropy(Tensor target, Tensor output) {
    return binaryCrossentropy(target, output, false);
  }

  /** The cross-entropy of each element. */
  default Tensor binaryCrossentropy(Tensor target, Tensor output, boolean fromLogits) {
    return Calls.run(
        this,
        "binary_crossentropy",
        context ->
            LossRules.binaryCrossentropy(
                context.use(target, "target"), context.use(output, "output"), fromLogits));
  }

  /**
   * {@link #categoricalCrossentropy(Tensor, Tensor, boolean, int)} with {@code fromLogits} false
   * and {@code axis} -1.
   */
  default Tensor categoricalCrossentropy(Tensor target, Tensor output) {
    return categoricalCrossentropy(target, output, false, -1);
  }

  /** {@link #categoricalCrossentropy(Tensor, Tensor, boolean, int)} with {@code axis} -1. */
  default Tensor categoricalCrossentropy(Tensor target, Tensor output, boolean fromLogits) {
    return categoricalCrossentropy(target, output, fromLogits, -1);
  }

  /** The cross-entropy over an axis of classes. Probabilities are first scaled to add up to 1. */
  default Tensor categoricalCrossentropy(
      Tensor target, Tensor output, boolean fromLogits, int axis) {
    return Calls.run(
        this,
        "categorical_crossentropy",
        context ->
            LossRules.categoricalCrossentropy(
                context.use(target, "target"), context.use(output, "output"), fromLogits, axis));
  }

  /**
   * {@link #sparseCategoricalCrossentropy(Tensor, Tensor, boolean, int)} with {@code fromLogits}
   * false and {@code axis} -1.
   */
  default Tensor sparseCategoricalCrossentropy(Tensor target, Tensor output) {
    return sparseCategoricalCrossentropy(target, output, false, -1);
  }

  /** {@link #sparseCategoricalCrossentropy(Tensor, Tensor, boolean, int)} with {@code axis} -1. */
  default Tensor sparseCategoricalCrossentropy(Tensor target, Tensor output, boolean fromLogits) {
    return sparseCategoricalCrossentropy(target, output, fromLogits, -1);
  }

  /**
   * The same, with the number of each class as the target. A negative label is ignored: its row
   * costs 0 and gets no gradient. One past the classes throws.
   */
  default Tensor sparseCategoricalCrossentropy(
      Tensor target, Tensor output, boolean fromLogits, int axis) {
    return Calls.run(
        this,
        "sparse_categorical_crossentropy",
        context ->
            LossRules.sparseCategoricalCrossentropy(
                context.use(target, "target"), context.use(output, "output"), fromLogits, axis));
  }

  /** The peak signal-to-noise ratio, in decibels, over all elements. */
  default Tensor psnr(Tensor x1, Tensor x2, double maxVal) {
    return Calls.run(
        this,
        "psnr",
        context -> LossRules.psnr(context.use(x1, "x1"), context.use(x2, "x2"), maxVal));
  }

  /** {@link #ctcLoss(Tensor, Tensor, Tensor, Tensor, int)} with {@code maskIndex} 0. */
  default Tensor ctcLoss(Tensor target, Tensor output, Tensor targetLength, Tensor outputLength) {
    return ctcLoss(target, output, targetLength, outputLength, 0);
  }

  /**
   * For logits of (batch, steps, classes), the negative log-likelihood of each row of labels over
   * all its alignments. An impossible one, such as one that needs more steps than it has, costs
   * about 1e5. Steps past a length may hold anything. Halves give float32.
   */
  default Tensor ctcLoss(
      Tensor target, Tensor output, Tensor targetLength, Tensor outputLength, int maskIndex) {
    return Calls.run(
        this,
        "ctc_loss",
        context ->
            CtcRules.ctcLoss(
                context.use(target, "target"),
                context.use(output, "output"),
                context.use(targetLength, "target_length"),
                context.use(outputLength, "output_length"),
                maskIndex));
  }

  /** {@link #ctcDecode(Tensor, Tensor, CtcOptions)} with {@code options} CtcOptions.defaults(). */
  default List<Tensor> ctcDecode(Tensor inputs, Tensor sequenceLengths) {
    return ctcDecode(inputs, sequenceLengths, CtcOptions.defaults());
  }

  /**
   * The labels, as int32 of (paths, batch, steps) padded with -1, and the scores, as (batch,
   * paths). A score is the negated sum of the best logits or, in a beam search, a log-probability.
   */
  default List<Tensor> ctcDecode(Tensor inputs, Tensor sequenceLengths, CtcOptions options) {
    return Calls.runForMany(
        this,
        "ctc_decode",
        context ->
            CtcRules.ctcDecode(
                context.use(inputs, "inputs"),
                context.use(sequenceLengths, "sequence_lengths"),
                options));
  }
}
