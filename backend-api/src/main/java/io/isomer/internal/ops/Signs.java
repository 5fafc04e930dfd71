package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.ofTwo;
import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.types.Checks.arithmetic;
import static io.isomer.internal.types.Checks.notBool;

import io.isomer.DType;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/** Absolute values and signs. */
@Ops(Family.MATH)
public final class Signs {

  private Signs() {}

  @Op
  public static Value abs(Value x) {
    DType dtype = arithmetic(x.dtype());
    return dtype == DType.BOOL || dtype.isUnsignedInteger() ? x : x.unary(OpCode.ABS);
  }

  @Op
  public static Value absolute(Value x) {
    return abs(x);
  }

  @Op
  public static Value fabs(Value x) {
    return realFloat(x).abs();
  }

  @Op
  public static Value sign(Value x) {
    notBool(arithmetic(x.dtype()));
    return x.unary(OpCode.SIGN);
  }

  @Op
  public static Value heaviside(Input x1, Input x2) {
    return ofTwo(
        x1,
        x2,
        (x, atZero) ->
            x.isEqual(0)
                .select(atZero, x.detached().unless(x.isLess(0), 0).unless(x.isGreater(0), 1)));
  }
}
