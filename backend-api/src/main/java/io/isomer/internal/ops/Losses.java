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
