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

  /**
   * Computes the rectified linear unit, {@code max(x, 0)}, of each element.
   *
   * <p>NaN stays NaN. The gradient at 0 is 0.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value relu(Value x) {
    return Checks.real(x.dtype()) == DType.BOOL || x.dtype().isUnsignedInteger()
        ? x
        : x.unary(OpCode.RELU);
  }

  /**
   * Clips each element to the range from 0 to 6.
   *
   * <p>NaN stays NaN. The gradient is 0 at both 0 and 6. Unlike {@code relu}, it converts integers
   * to floats.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value relu6(Value x) {
    return rounded(x, a -> a.unary(OpCode.RELU).unless(a.constant(6).isAtMost(a), 6));
  }

  /**
   * Computes the leaky ReLU: {@code negativeSlope * x} where x is negative, and x elsewhere.
   *
   * <p>The gradient at 0 is 1.
   *
   * @param x a real tensor of any shape
   * @param negativeSlope the factor for negative elements; 0.2 by default, as in Keras, where
   *     PyTorch's is 0.01
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value leakyRelu(Value x, @Default("0.2") double negativeSlope) {
    return rounded(x, a -> a.isLess(0).select(a.times(negativeSlope), a));
  }

  /**
   * Computes the exponential linear unit: x where it is positive, and {@code alpha * (exp(x) - 1)}
   * elsewhere.
   *
   * <p>The gradient at 0 is alpha.
   *
   * @param x a real tensor of any shape
   * @param alpha the scale of the negative part, which tends to -alpha; 1 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value elu(Value x, @Default("1.0") double alpha) {
    return rounded(x, a -> belowZero(a, low -> low.expm1().times(alpha)));
  }

  /**
   * Computes the continuously differentiable ELU: x where it is positive, and {@code alpha * (exp(x
   * / alpha) - 1)} elsewhere.
   *
   * @param x a real tensor of any shape
   * @param alpha the scale of the negative part, which must not be 0; 1 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value celu(Value x, @Default("1.0") double alpha) {
    if (alpha == 0) {
      throw Checks.invalid("alpha must not be 0");
    }
    return rounded(x, a -> belowZero(a, low -> low.dividedBy(alpha).expm1().times(alpha)));
  }

  /**
   * Computes the scaled exponential linear unit, about {@code 1.0507 * elu(x, 1.6733)}.
   *
   * <p>The constants preserve a mean of 0 and a variance of 1 from layer to layer.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value selu(Value x) {
    return rounded(x, a -> elu(a, SELU_ALPHA).times(SELU_SCALE));
  }

  /** The formula sees nothing positive, where it might overflow and spoil the gradient. */
  private static Value belowZero(Value x, UnaryOperator<Value> formula) {
    Value positive = x.isGreater(0);
    return positive.select(x, formula.apply(x.unless(positive, 0)));
  }

  /**
   * Computes the Gaussian error linear unit, {@code x / 2 * (1 + erf(x / sqrt(2)))}, of each
   * element.
   *
   * <p>The default is the tanh approximation, as in {@code keras.ops.gelu}; PyTorch's default is
   * the exact form. An input of -inf gives NaN.
   *
   * @param x a real tensor of any shape
   * @param approximate whether to use {@code tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))} for the
   *     error function; true by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value gelu(Value x, @Default("true") boolean approximate) {
    return realFloat(x).unary(approximate ? OpCode.GELU_TANH : OpCode.GELU);
  }

  /**
   * Computes the logistic sigmoid, {@code 1 / (1 + exp(-x))}, of each element.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value sigmoid(Value x) {
    return realFloat(x).sigmoid();
  }

  /**
   * Computes the logarithm of the sigmoid as {@code -softplus(-x)}, which stays finite for very
   * negative x.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value logSigmoid(Value x) {
    return rounded(x, a -> softplus(a.negative()).negative());
  }

  /**
   * Computes the SiLU or swish activation, {@code x * sigmoid(x)}, of each element.
   *
   * <p>An input of -inf gives NaN.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value silu(Value x) {
    return roundedOnce(realFloat(x), wide -> wide.times(wide.sigmoid()));
  }

  /**
   * Computes {@code x * sigmoid(x)}; it is another name for {@code silu}.
   *
   * <p>An input of -inf gives NaN.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value swish(Value x) {
    return silu(x);
  }

  /**
   * Computes {@code log(1 + exp(x))} for each element, a smooth ReLU, without overflow.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value softplus(Value x) {
    return rounded(x, a -> Exponentials.logOfSum(a, a.constant(0)));
  }

  /**
   * Computes {@code x / (1 + abs(x))} for each element.
   *
   * <p>The infinities give -1 and 1.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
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

  /**
   * Computes {@code (x + sqrt(x * x + b)) / 2} for each element, a smooth ReLU.
   *
   * @param x a real tensor of any shape
   * @param b the smoothness, where 0 gives ReLU; 4 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if b is negative or NaN, or x holds complex numbers, strings
   *     or float8
   */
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

  /**
   * Computes the gated linear unit: the first half of an axis times the sigmoid of the second half.
   *
   * @param x a real tensor whose length along the axis is even
   * @param axis the axis to split, where a negative one counts from the end; -1 by default
   * @return a tensor of x's shape with that axis half as long, in x's dtype if that is a float,
   *     float64 for 64-bit integers and float32 for other integers and bools
   * @throws IllegalArgumentException if the axis is out of range or has an odd length, or x holds
   *     complex numbers, strings or float8
   */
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
