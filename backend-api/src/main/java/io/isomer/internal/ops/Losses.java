package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.ofTwo;
import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The cross-entropies, and the peak signal-to-noise ratio. */
@Ops(Family.NETWORK)
public final class Losses {
  /** How near a probability may come to 0 or 1, as in Keras. */
  private static final double MARGIN = 1e-7;

  /** Stands for a float label that is NaN or has a fraction. */
  private static final long NO_LABEL = Long.MAX_VALUE;

  private Losses() {}

  private static Value ofBoth(Value target, Value output, BinaryOperator<Value> loss) {
    Formulas.requireSameShape(target, output);
    return ofTwo(target, output, loss);
  }

  /**
   * Computes the binary cross-entropy of each element, {@code -target * log(p) - (1 - target) *
   * log(1 - p)}.
   *
   * <p>No mean is taken, and the target comes first, unlike in PyTorch. Probabilities are clipped
   * to 1e-7 from 0 and 1; logits are not. An outcome with a weight of 0 costs 0, even if its logit
   * is infinite.
   *
   * @param target real labels from 0 to 1, of any shape
   * @param output the predicted probabilities or logits, with the shape of target
   * @param fromLogits whether output holds logits, which is more accurate, or probabilities; false,
   *     for probabilities, by default
   * @return the losses, with the same shape and in the promoted dtype, where 64-bit integers give
   *     float64, and other integers and bools float32
   * @throws IllegalArgumentException if the shapes differ, or a tensor holds complex numbers,
   *     strings or float8
   */
  @Op
  public static Value binaryCrossentropy(
      Value target, Value output, @Default("false") boolean fromLogits) {
    return ofBoth(
        target,
        output,
        (t, p) -> {
          Value yes =
              fromLogits ? Activations.logSigmoid(p) : logOfClipped(p, p.negative().plus(1));
          Value no =
              fromLogits
                  ? Activations.logSigmoid(p.negative())
                  : logOfClipped(p.negative().plus(1), p);
          return weighted(t.plus(-1), no).minus(weighted(t, yes));
        });
  }

  /** An outcome of weight 0 costs nothing, even if it is masked with -inf or its row is padding. */
  private static Value weighted(Value weight, Value logProbability) {
    return weight.times(
        logProbability
            .isFinite()
            .or(weight.binary(OpCode.NOT_EQUAL, weight.constant(0)))
            .select(logProbability, weight.constant(0)));
  }

  /** Near 1 it starts from the complement, which still has its digits. */
  private static Value logOfClipped(Value p, Value complement) {
    return p.isGreater(0.5)
        .select(complement.clamped(MARGIN, 0.75).negative().log1p(), p.clamped(MARGIN, 0.75).log());
  }

  /**
   * Computes the cross-entropy against one-hot or soft labels, {@code -sum(target * log(p))}, over
   * an axis of classes.
   *
   * <p>No mean is taken over the batch. Probabilities are first scaled to sum to 1. Probabilities
   * are clipped to 1e-7 from 0 and 1; logits are not. A class whose target is 0 may be masked with
   * a logit of -inf. A row whose targets are all 0 has a loss and a gradient of 0, whatever it
   * holds.
   *
   * @param target real labels, usually of shape {@code [batch, classes]}
   * @param output the predicted probabilities or logits, with the shape of target
   * @param fromLogits whether output holds logits, which is more accurate, or probabilities; false,
   *     for probabilities, by default
   * @param axis the axis of the classes, where a negative one counts from the end; -1 by default
   * @return the losses, with output's shape without that axis, in the promoted dtype, where 64-bit
   *     integers give float64, and other integers and bools float32
   * @throws IllegalArgumentException if the shapes differ, the axis is out of range, or a tensor
   *     holds complex numbers, strings or float8
   */
  @Op
  public static Value categoricalCrossentropy(
      Value target, Value output, @Default("false") boolean fromLogits, @Default("-1") int axis) {
    return ofBoth(
        target,
        output,
        (t, p) ->
            weighted(
                    t,
                    logProbabilities(
                        p,
                        fromLogits,
                        axis,
                        () -> Reductions.all(t.isEqual(0), new int[] {axis}, true)))
                .sum(axis)
                .negative());
  }

  /**
   * Computes the cross-entropy against class indices, {@code -log(p[target])}.
   *
   * <p>No mean is taken over the batch. A negative label marks a row to ignore: its loss and
   * gradient are 0, whatever it holds. Probabilities are first scaled to sum to 1. Probabilities
   * are clipped to 1e-7 from 0 and 1; logits are not. Other classes may be masked with a logit of
   * -inf.
   *
   * <pre>{@code
   * Tensor labels = k.array(new int[] {2, -1});
   * k.sparseCategoricalCrossentropy(labels, k.zeros(2, 4), true); // [1.386, 0]
   * }</pre>
   *
   * @param target class indices, as integers or whole floats, with output's shape without the class
   *     axis; a further last axis of length 1 is allowed
   * @param output the predicted probabilities or logits, usually of shape {@code [batch, classes]}
   * @param fromLogits whether output holds logits, which is more accurate, or probabilities; false,
   *     for probabilities, by default
   * @param axis the axis of the classes, where a negative one counts from the end; -1 by default
   * @return the losses, with output's shape without that axis, in output's dtype, or a float if
   *     that is not one
   * @throws IllegalArgumentException if a label is past the last class or not a whole number, the
   *     shapes do not match, the axis is out of range or empty, or a tensor holds complex numbers,
   *     strings or float8
   */
  @Op
  public static Value sparseCategoricalCrossentropy(
      Value target, Value output, @Default("false") boolean fromLogits, @Default("-1") int axis) {
    int at = Shapes.axis(axis, output.rank());
    long[] dims = Shapes.splice(output.dims(), at, 1);
    if (!Arrays.equals(target.dims(), dims)
        && !Arrays.equals(target.dims(), Shapes.splice(dims, dims.length, 0, 1))) {
      throw invalid(
          "the target "
              + target.type()
              + " must have the shape of the output "
              + output.type()
              + " without axis "
              + at);
    }
    long classes = Reductions.comparable(output, at).dim(at);
    Value labels = labels(target).reshape(dims).withAxis(at);
    Value ignored = labels.isLess(0);
    Value usable = labels.unless(ignored, 0);
    return rounded(
        output,
        p -> {
          Value logs = logProbabilities(p, fromLogits, at, () -> ignored);
          return p.context()
              .checked(
                  labels, labelCheck(classes), () -> logs.take(OpCode.TAKE_ALONG_AXIS, usable, at))
              .negative()
              .unless(ignored, 0)
              .reshape(dims);
        });
  }

  private static Value labels(Value target) {
    return Checks.real(target.dtype()).isFloat()
        ? target.asIndices().unless(target.isEqual(target.unary(OpCode.FLOOR)).not(), NO_LABEL)
        : target.asIndices();
  }

  private static Consumer<Value> labelCheck(long classes) {
    return labels ->
        new Reader(labels)
            .firstOutside(Long.MIN_VALUE, classes - 1)
            .ifPresent(
                label -> {
                  throw invalid(
                      (label.longValue() == NO_LABEL
                              ? "a label is not a whole number in range"
                              : "label " + label + " is out of range")
                          + " for "
                          + classes
                          + " classes: use 0 to "
                          + (classes - 1)
                          + ", or a negative label to ignore a row");
                });
  }

  /** The rows that are {@code ignored} may hold anything. */
  private static Value logProbabilities(
      Value output, boolean fromLogits, int axis, Supplier<Value> ignored) {
    if (fromLogits) {
      return Softmaxes.logSoftmax(output, axis);
    }
    Value given = Formulas.stopGradientWhere(output, ignored);
    Value p = given.dividedBy(given.sum(axis).withAxis(axis));
    return logOfClipped(p, p.negative().plus(1));
  }

  /**
   * Computes the peak signal-to-noise ratio in decibels, {@code 10 * log10(maxVal^2 / mean((x1 -
   * x2)^2))}.
   *
   * <p>The mean is over all elements, a batch axis included. Equal inputs give +inf.
   *
   * @param x1 a real tensor of any shape
   * @param x2 a real tensor of the same shape
   * @param maxVal the largest possible value of the signal, such as 1 or 255
   * @return a scalar of the promoted dtype, where 64-bit integers give float64, and other integers
   *     and bools float32
   * @throws IllegalArgumentException if the shapes differ, or a tensor holds complex numbers,
   *     strings or float8
   */
  @Op
  public static Value psnr(Value x1, Value x2, double maxVal) {
    Formulas.requireSameShape(x1, x2);
    DType dtype = Checks.real(Formulas.commonFloat(x1, x2));
    DType wide = Formulas.workingType(dtype, x1, x2);
    Value errors = x1.cast(wide).minus(x2.cast(wide));
    Value error =
        Formulas.rootMeanSquare(
            errors, Shapes.axes(null, errors.rank()), errors.constant(errors.size()));
    return Exponentials.log10(error.reshape()).times(-20).plus(20 * Math.log10(maxVal)).cast(dtype);
  }
}
