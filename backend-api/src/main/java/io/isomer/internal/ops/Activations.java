package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.ops.Formulas.roundedOnce;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rectifiers and sigmoids. Their gradients at kinks follow JAX. */
@Ops(Family.NETWORK)
public final class Activations {
  private static final double SELU_ALPHA = 1.6732632423543772;
  private static final double SELU_SCALE = 1.0507009873554805;

  private Activations() {}

  @Op
  public static Value relu(Value x) {
    return Checks.real(x.dtype()) == DType.BOOL || x.dtype().isUnsignedInteger()
        ? x
        : x.unary(OpCode.RELU);
  }

  @Op
  public static Value relu6(Value x) {
    return rounded(x, a -> a.unary(OpCode.RELU).unless(a.constant(6).isAtMost(a), 6));
  }

  @Op
  public static Value leakyRelu(Value x, @Default("0.2") double negativeSlope) {
    return rounded(x, a -> a.isLess(0).select(a.times(negativeSlope), a));
  }

  @Op
  public static Value elu(Value x, @Default("1.0") double alpha) {
    return rounded(x, a -> belowZero(a, low -> low.expm1().times(alpha)));
  }

  @Op
  public static Value celu(Value x, @Default("1.0") double alpha) {
    return rounded(x, a -> belowZero(a, low -> low.dividedBy(alpha).expm1().times(alpha)));
  }

  @Op
  public static Value selu(Value x) {
    return rounded(x, a -> elu(a, SELU_ALPHA).times(SELU_SCALE));
  }

  /** The formula sees nothing positive, where it might overflow and spoil the gradient. */
  private static Value belowZero(Value x, UnaryOperator<Value> formula) {
    Value positive = x.isGreater(0);
    return positive.select(x, formula.apply(x.unless(positive, 0)));
  }

  @Op
  public static Value gelu(Value x, @Default("true") boolean approximate) {
    return realFloat(x).unary(approximate ? OpCode.GELU_TANH : OpCode.GELU);
  }

  @Op
  public static Value sigmoid(Value x) {
    return realFloat(x).sigmoid();
  }

  @Op
  public static Value logSigmoid(Value x) {
    return rounded(x, a -> softplus(a.negative()).negative());
  }

  @Op
  public static Value silu(Value x) {
    return roundedOnce(realFloat(x), wide -> wide.times(wide.sigmoid()));
  }

  @Op
  public static Value swish(Value x) {
    return silu(x);
  }

  @Op
  public static Value softplus(Value x) {
    return rounded(x, a -> Exponentials.logOfSum(a, a.constant(0)));
  }

  @Op
  public static Value softsign(Value x) {
    // Far from 0 the gradient of the plain quotient would cancel.
    return rounded(
        x,
        a -> {
          Value far = a.abs().isGreater(1);
          Value inverse = Arithmetic.reciprocal(a.abs().plus(1));
          return far.select(
              a.unary(OpCode.SIGN).times(a.constant(1).minus(inverse)),
              a.unless(far, 0).times(inverse));
        });
  }

  @Op
  public static Value squareplus(Value x, @Default("4.0") double b) {
    // Below 0 the sum would cancel, so it is a quotient there.
    if (!(b >= 0)) {
      throw invalid("b is " + b + ", but must be at least 0");
    }
    return rounded(
        x,
        a -> {
          Value half =
              Trigonometry.length(a, a.constant(Math.sqrt(b))).times(0.5).plus(a.abs().times(0.5));
          Value negative = a.isLess(0);
          return negative.select(a.constant(b / 4).dividedBy(half.unless(negative.not(), 1)), half);
        });
  }

  @Op
  public static Value glu(Value x, @Default("-1") int axis) {
    long length = x.dim(Shapes.axis(axis, x.rank()));
    if (length % 2 != 0) {
      throw invalid("axis " + axis + " of " + x.type() + " does not divide into two halves");
    }
    return rounded(
        x, a -> a.part(axis, 0, length / 2).times(a.part(axis, length / 2, length / 2).sigmoid()));
  }
}
