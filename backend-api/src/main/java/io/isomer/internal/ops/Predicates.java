package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;

/** Tests for NaN, infinities and signs. */
@Ops(Family.LOGIC)
public final class Predicates {

  private Predicates() {}

  @Op
  public static Value isnan(Value x) {
    return classify(x, OpCode.IS_NAN);
  }

  @Op
  public static Value isinf(Value x) {
    return classify(x, OpCode.IS_INF);
  }

  @Op
  public static Value isfinite(Value x) {
    return classify(x, OpCode.IS_FINITE);
  }

  private static Value classify(Value x, OpCode code) {
    DType dtype = Checks.numeric(x.dtype());
    if (!dtype.isFloat() && !dtype.isComplex()) {
      return Constants.full(x.context(), x.type().withDtype(DType.BOOL), code == OpCode.IS_FINITE);
    }
    return (dtype.isFloat8() ? x.cast(DType.FLOAT32) : x).unary(code);
  }

  @Op
  public static Value isneginf(Value x) {
    return realFloat(x).isEqual(Double.NEGATIVE_INFINITY);
  }

  @Op
  public static Value isposinf(Value x) {
    return realFloat(x).isEqual(Double.POSITIVE_INFINITY);
  }

  @Op
  public static Value isreal(Value x) {
    return ComplexNumbers.imag(x).isEqual(0);
  }

  @Op
  public static Value signbit(Value x) {
    return x.dtype().isFloat()
        ? FloatingPoint.bitsOf(x).isLess(0)
        : x.cast(Promotion.boolAsInt32(Checks.real(x.dtype()))).isLess(0);
  }
}
