package io.isomer.internal.rules;

import static io.isomer.internal.rules.Formulas.ofTwo;
import static io.isomer.internal.rules.Formulas.rounded;
import static io.isomer.internal.types.Checks.refuse;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import java.util.Arrays;
import java.util.function.BinaryOperator;

/** The rules of the losses. */
public final class LossRules {

  /** How near a probability may come to 0 or 1, as in Keras. */
  private static final double MARGIN = 1e-7;

  private LossRules() {}

  private static Value ofBoth(Value target, Value output, BinaryOperator<Value> loss) {
    Formulas.requireSameShape(target, output);
    return ofTwo(Operands.of(target, output), loss);
  }

  public static Value binaryCrossentropy(Value target, Value output, boolean fromLogits) {
    return ofBoth(
        target,
        output,
        (t, p) -> {
          Value yes =
              fromLogits ? ActivationRules.logSigmoid(p) : logOfClipped(p, p.negative().plus(1));
          Value no =
              fromLogits
                  ? ActivationRules.logSigmoid(p.negative())
                  : logOfClipped(p.negative().plus(1), p);
          return t.plus(-1).times(no).minus(t.times(yes));
        });
  }

  /** Near 1 it starts from the complement, which still has its digits. */
  private static Value logOfClipped(Value p, Value complement) {
    return p.isGreater(0.5)
        .select(complement.clamped(MARGIN, 0.75).negative().log1p(), p.clamped(MARGIN, 0.75).log());
  }

  public static Value categoricalCrossentropy(
      Value target, Value output, boolean fromLogits, int axis) {
    return ofBoth(
        target,
        output,
        (t, p) -> t.times(logProbabilities(p, fromLogits, axis)).sum(axis).negative());
  }

  public static Value sparseCategoricalCrossentropy(
      Value target, Value output, boolean fromLogits, int axis) {
    int at = Shapes.axis(axis, output.rank());
    long[] dims = Shapes.splice(output.dims(), at, 1);
    if (!Arrays.equals(target.dims(), dims)
        && !Arrays.equals(target.dims(), Shapes.splice(dims, dims.length, 0, 1))) {
      throw refuse(
          "the target "
              + target.type()
              + " must have the shape of the output "
              + output.type()
              + " without axis "
              + at);
    }
    Checks.real(target.dtype());
    Value labels = Guards.asLongs(target).reshape(dims).withAxis(at);
    Value outside = Guards.outside(labels, 0, ReductionRules.comparable(output, at).dim(at) - 1);
    return rounded(
        output,
        p ->
            logProbabilities(p, fromLogits, at)
                .takeAlongAxis(labels.unless(outside, 0), at)
                .negative()
                .unless(outside, 0)
                .reshape(dims));
  }

  private static Value logProbabilities(Value output, boolean fromLogits, int axis) {
    if (fromLogits) {
      return LayerRules.logSoftmax(output, axis);
    }
    Value p = output.dividedBy(output.sum(axis).withAxis(axis));
    return logOfClipped(p, p.negative().plus(1));
  }

  public static Value psnr(Value x1, Value x2, double maxVal) {
    return ofBoth(
        x1,
        x2,
        (a, b) ->
            SpecialRules.log10(
                    ReductionRules.meanSquare(a.minus(b), Shapes.axes(null, a.rank()), false))
                .times(-10)
                .plus(20 * Math.log10(maxVal)));
  }
}
