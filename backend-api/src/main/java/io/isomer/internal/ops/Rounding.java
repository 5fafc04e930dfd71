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

/** Rounding to a number of decimal places, ties to even. */
final class Rounding {
  private static final int PAST_EVERY_FLOAT = 400;

  private Rounding() {}

  static Value toDecimals(Value x, int decimals) {
    DType dtype = Checks.arithmetic(x.dtype());
    if (!dtype.isFloat() && !dtype.isComplex() && decimals >= 0) {
      return x;
    }
    if (decimals == 0) {
      return x.unary(OpCode.ROUND);
    }
    BigInteger unit =
        BigInteger.TEN.pow((int) Math.min(Math.abs((long) decimals), PAST_EVERY_FLOAT));
    if (dtype.isComplex()) {
      return floats(x.view(dtype.realPart(), 2 * x.size()), unit, decimals > 0)
          .view(dtype, x.dims());
    }
    return dtype.isFloat()
        ? floats(x.cast(Promotion.working(dtype)), unit, decimals > 0).cast(dtype)
        : integers(x.cast(dtype == DType.UINT64 ? dtype : DType.INT64), unit).cast(dtype);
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
