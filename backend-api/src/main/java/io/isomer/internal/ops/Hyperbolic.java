package io.isomer.internal.ops;

import static io.isomer.internal.ops.ComplexNumbers.conj;
import static io.isomer.internal.ops.ComplexNumbers.imag;
import static io.isomer.internal.ops.ComplexNumbers.ofParts;
import static io.isomer.internal.ops.ComplexNumbers.real;
import static io.isomer.internal.ops.Formulas.rounded;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The hyperbolic functions and their inverses. */
@Ops(Family.MATH)
public final class Hyperbolic {
  /** From here on, 1 is nothing beside a square, which float32 still holds. */
  private static final double LARGE = 1e9;

  private Hyperbolic() {}

  /**
   * Computes the hyperbolic sine of each element.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value sinh(Value x) {
    return Trigonometry.either(
        x,
        real ->
            rounded(
                real,
                a ->
                    hyperbolic(
                        a, -1, small -> small.expm1().minus(small.negative().expm1()).times(0.5))),
        z -> Trigonometry.overI(Trigonometry.timesI(z).sin()));
  }

  /**
   * Computes the hyperbolic cosine of each element.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value cosh(Value x) {
    return Trigonometry.either(
        x,
        real ->
            rounded(
                real,
                a ->
                    hyperbolic(
                        a,
                        1,
                        small ->
                            small.expm1().times(small.negative().expm1()).times(-0.5).plus(1))),
        z -> Trigonometry.timesI(z).cos());
  }

  /**
   * {@code (exp(x) + sign * exp(-x)) / 2}. Near 0 that or its gradient would cancel, so another
   * formula serves there. It takes 1 off the exponent, since exp overflows before the result does.
   */
  private static Value hyperbolic(Value x, int sign, UnaryOperator<Value> nearZero) {
    Value small = x.abs().isLess(1);
    Value size =
        x.abs().plus(-1).exp().times(Math.E / 2).plus(x.abs().negative().exp().times(0.5 * sign));
    return small.select(
        nearZero.apply(x.onlyWhere(small)), sign > 0 ? size : size.times(x.unary(OpCode.SIGN)));
  }

  /**
   * Computes the hyperbolic tangent of each element.
   *
   * <p>A real gives a value from -1 to 1.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value tanh(Value x) {
    return Formulas.elementary(x, OpCode.TANH);
  }

  /**
   * Computes the inverse hyperbolic sine of each element.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value arcsinh(Value x) {
    return Trigonometry.either(
        x,
        real ->
            rounded(
                real,
                a -> {
                  Value size =
                      logarithmicWhenLarge(
                          a.abs(),
                          b ->
                              b.plus(b.times(b).dividedBy(b.times(b).plus(1).sqrt().plus(1)))
                                  .log1p());
                  return a.isLess(0).select(size.negative(), size);
                }),
        z -> Trigonometry.overI(Trigonometry.complexArcsin(Trigonometry.timesI(z))));
  }

  /**
   * Computes the inverse hyperbolic cosine of each element.
   *
   * <p>A real below 1 gives NaN.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value arccosh(Value x) {
    return Trigonometry.either(
        x,
        real ->
            rounded(
                real,
                a ->
                    logarithmicWhenLarge(
                        a,
                        b -> b.plus(-1).plus(b.plus(-1).sqrt().times(b.plus(1).sqrt())).log1p())),
        z -> {
          Value below = ofParts(real(z).plus(-1), imag(z)).sqrt();
          Value above = Trigonometry.rootOfOnePlus(z);
          return ofParts(
              arcsinh(real(conj(below).times(above))),
              Trigonometry.atan2(imag(below), real(above)).times(2));
        });
  }

  private static Value logarithmicWhenLarge(Value x, UnaryOperator<Value> moderate) {
    Value large = x.constant(LARGE);
    return moderate.apply(x.minimum(large)).plus(x.maximum(large).dividedBy(large).log());
  }

  /**
   * Computes the inverse hyperbolic tangent of each element.
   *
   * <p>-1 and 1 give -inf and +inf, and a real beyond them gives NaN.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value arctanh(Value x) {
    UnaryOperator<Value> formula = a -> a.log1p().minus(a.negative().log1p()).times(0.5);
    return Trigonometry.either(x, real -> rounded(real, formula), formula);
  }
}
