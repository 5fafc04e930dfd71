package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.host.Elements;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.math.BigInteger;

/** Rounds to whole numbers, or to a number of decimals with ties to even. */
@Ops(Family.MATH)
public final class Rounding {
  private static final int PAST_EVERY_FLOAT = 400;

  private Rounding() {}

  /**
   * Rounds each element down to a whole number.
   *
   * <p>The gradient is 0.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value floor(Value x) {
    return toWhole(x, OpCode.FLOOR);
  }

  /**
   * Rounds each element up to a whole number.
   *
   * <p>The gradient is 0.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value ceil(Value x) {
    return toWhole(x, OpCode.CEIL);
  }

  private static Value toWhole(Value x, OpCode code) {
    return Checks.real(x.dtype()).isFloat() ? x.unary(code) : x.cast(Promotion.inexact(x.dtype()));
  }

  /**
   * Rounds each element towards 0, by dropping its fraction.
   *
   * <p>Integers and bools keep their values. The gradient is 0.
   *
   * @param x a real tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   */
  @Op
  public static Value trunc(Value x) {
    return Checks.real(x.dtype()).isFloat()
        ? x.isLess(0).select(x.unary(OpCode.CEIL), x.unary(OpCode.FLOOR))
        : x;
  }

  /**
   * Rounds each element to a number of decimals, with ties going to the even neighbour.
   *
   * <p>So 2.5 rounds to 2, unlike in {@code Math.round}. Integers round exactly, and wrap on
   * overflow. The two parts of a complex number are rounded separately. The gradient is 0.
   *
   * <pre>{@code
   * k.round(k.array(new int[] {15, 25, 26}), -1); // [20, 20, 30]
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param decimals the number of digits to keep after the point, where -1 rounds to tens and -2 to
   *     hundreds; 0 by default
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value round(Value x, @Default("0") int decimals) {
    Value values = x.detached();
    DType dtype = Checks.arithmetic(values.dtype());
    if (!dtype.isFloat() && !dtype.isComplex() && decimals >= 0) {
      return values;
    }
    if (decimals == 0) {
      return values.unary(OpCode.ROUND);
    }
    BigInteger unit =
        BigInteger.TEN.pow((int) Math.min(Math.abs((long) decimals), PAST_EVERY_FLOAT));
    if (dtype.isComplex()) {
      return floats(values.view(dtype.realPart(), 2 * values.size()), unit, decimals > 0)
          .view(dtype, values.dims());
    }
    return dtype.isFloat()
        ? floats(values.cast(Promotion.working(dtype)), unit, decimals > 0).cast(dtype)
        : integers(values.cast(dtype == DType.UINT64 ? dtype : DType.INT64), unit).cast(dtype);
  }

  private static Value floats(Value x, BigInteger unit, boolean afterPoint) {
    Value scale = x.constant(unit);
    Value rounded;
    if (afterPoint) {
      rounded = x.times(scale).unary(OpCode.ROUND).dividedBy(scale);
    } else if (Double.isInfinite(Elements.nearest(unit, x.dtype()))) {
      rounded = x.times(0);
    } else {
      rounded = x.dividedBy(scale).unary(OpCode.ROUND).times(scale);
    }
    return rounded.unary(OpCode.IS_FINITE).select(rounded, x);
  }

  private static Value integers(Value x, BigInteger unit) {
    BigInteger half = unit.shiftRight(1);
    if (half.compareTo(Literals.highest(x.dtype())) > 0) {
      return Constants.zeros(x.context(), x.type());
    }
    // Counting in halves of the unit also serves 10^19, which int64 cannot hold.
    Value step = x.constant(half);
    Value halves = x.binary(OpCode.FLOOR_DIVIDE, step);
    Value upperHalf = halves.and(x.constant(1));
    Value tieDown = x.mod(step).isEqual(0).and(halves.and(x.constant(2)).isEqual(0));
    return tieDown.select(halves.minus(upperHalf), halves.plus(upperHalf)).times(step);
  }
}
