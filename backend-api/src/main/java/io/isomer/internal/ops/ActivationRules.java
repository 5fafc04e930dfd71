package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of the activations that are composed. Their kinks follow JAX. */
public final class ActivationRules {

  private static final double SELU_ALPHA = 1.6732632423543772;
  private static final double SELU_SCALE = 1.0507009873554805;

  private ActivationRules() {}

  public static Value elu(Value x, double alpha) {
    return rounded(x, a -> belowZero(a, low -> low.expm1().times(alpha)));
  }

  public static Value celu(Value x, double alpha) {
    return rounded(x, a -> belowZero(a, low -> low.dividedBy(alpha).expm1().times(alpha)));
  }

  public static Value selu(Value x) {
    return rounded(x, a -> elu(a, SELU_ALPHA).times(SELU_SCALE));
  }

  /** The formula sees nothing positive, where it might overflow and spoil the gradient. */
  private static Value belowZero(Value x, UnaryOperator<Value> formula) {
    Value positive = x.isGreater(0);
    return positive.select(x, formula.apply(x.unless(positive, 0)));
  }

  public static Value leakyRelu(Value x, double negativeSlope) {
    return rounded(x, a -> a.isLess(0).select(a.times(negativeSlope), a));
  }

  public static Value relu6(Value x) {
    return rounded(x, a -> a.unary(OpCode.RELU).unless(a.constant(6).isAtMost(a), 6));
  }

  public static Value hardSigmoid(Value x) {
    return rounded(x, a -> relu6(a.plus(3)).dividedBy(6));
  }

  public static Value hardSilu(Value x) {
    return rounded(
        x,
        a -> {
          Value outside = a.abs().isGreater(3);
          return outside.select(a.unary(OpCode.RELU), a.unless(outside, 0).times(hardSigmoid(a)));
        });
  }

  public static Value hardTanh(Value x) {
    return rounded(x, a -> a.unless(a.isGreater(1), 1).unless(a.isLess(-1), -1));
  }

  public static Value hardShrink(Value x, double threshold) {
    return rounded(x, a -> a.unless(a.abs().isAtMost(a.constant(threshold)), 0));
  }

  public static Value softShrink(Value x, double threshold) {
    return rounded(
        x,
        a ->
            a.isGreater(threshold)
                .select(
                    a.plus(-threshold),
                    a.plus(threshold).unless(a.constant(-threshold).isAtMost(a), 0)));
  }

  /**
   * Near 0 the difference would cancel, so Lambert's continued fraction for tanh gives it there.
   */
  public static Value tanhShrink(Value x) {
    return rounded(
        x,
        a -> {
          Value small = a.abs().isLess(1);
          Value near = a.onlyWhere(small);
          Value square = near.times(near);
          int terms = a.dtype() == DType.FLOAT64 ? 10 : 6;
          Value rest =
              a.context()
                  .fold(
                      a.constant(0),
                      0,
                      terms,
                      (below, i) -> square.dividedBy(below.plus(2 * (terms - i) + 1)));
          return small.select(
              near.times(rest.dividedBy(rest.plus(1))), a.minus(a.unary(OpCode.TANH)));
        });
  }

  public static Value threshold(Value x, double threshold, double defaultValue) {
    return rounded(x, a -> a.unless(a.isAtMost(a.constant(threshold)), defaultValue));
  }

  public static Value softplus(Value x) {
    return rounded(x, a -> SpecialRules.logOfSum(a, a.constant(0)));
  }

  public static Value logSigmoid(Value x) {
    return rounded(x, a -> softplus(a.negative()).negative());
  }

  /** Far from 0 the gradient of the plain quotient would cancel. */
  public static Value softsign(Value x) {
    return rounded(
        x,
        a -> {
          Value far = a.abs().isGreater(1);
          Value inverse = SpecialRules.reciprocal(a.abs().plus(1));
          return far.select(
              a.unary(OpCode.SIGN).times(a.constant(1).minus(inverse)),
              a.unless(far, 0).times(inverse));
        });
  }

  /** Below 0 the sum would cancel, so it is a quotient there. */
  public static Value squareplus(Value x, double b) {
    if (!(b >= 0)) {
      throw invalid("b is " + b + ", but must be at least 0");
    }
    return rounded(
        x,
        a -> {
          Value half =
              TrigonometryRules.length(a, a.constant(Math.sqrt(b)))
                  .times(0.5)
                  .plus(a.abs().times(0.5));
          Value negative = a.isLess(0);
          return negative.select(a.constant(b / 4).dividedBy(half.unless(negative.not(), 1)), half);
        });
  }

  public static Value sparsePlus(Value x) {
    return rounded(
        x,
        a -> {
          Value rise = hardTanh(a).plus(1);
          return a.isGreater(1).select(a, rise.times(rise).times(0.25));
        });
  }

  public static Value sparseSigmoid(Value x) {
    return rounded(x, a -> a.plus(1).clamped(0, 2).times(0.5));
  }

  public static Value glu(Value x, int axis) {
    long length = x.dim(Shapes.axis(axis, x.rank()));
    if (length % 2 != 0) {
      throw invalid("axis " + axis + " of " + x.type() + " does not divide into two halves");
    }
    return rounded(
        x, a -> a.part(axis, 0, length / 2).times(a.part(axis, length / 2, length / 2).sigmoid()));
  }

  /** The level that is taken off is the largest of (the sum of the top k, less 1) / k. */
  public static Value sparsemax(Value x, int axis) {
    int at = Shapes.axis(axis, x.rank());
    int[] axes = {at};
    return rounded(
        x,
        a -> {
          if (a.size() == 0) {
            return a;
          }
          // What lies 1 or more below the top gets nothing, so -inf may stand at -2.
          Value shifted =
              a.minus(a.detached().reduce(OpCode.MAX, axes, true)).maximum(a.constant(-2));
          Value sums = ReductionRules.cumsum(OrderRules.sort(shifted, at).flip(at), at, null);
          Value counts =
              Formulas.counting(a.context(), a.dim(at), a.dtype())
                  .plus(1)
                  .reshape(Shapes.splice(Shapes.withRank(new long[0], a.rank()), at, 1, a.dim(at)));
          return shifted
              .minus(sums.plus(-1).dividedBy(counts).reduce(OpCode.MAX, axes, true))
              .unary(OpCode.RELU);
        });
  }
}
