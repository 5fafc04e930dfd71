package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** Operations on the bits of integers and bools. */
@Ops(Family.LOGIC)
public final class Bitwise {

  private Bitwise() {}

  @Op
  public static Value bitwiseAnd(Input x, Input y) {
    return bitwise(x, y, OpCode.AND, Bitwise::bits);
  }

  @Op
  public static Value bitwiseOr(Input x, Input y) {
    return bitwise(x, y, OpCode.OR, Bitwise::bits);
  }

  @Op
  public static Value bitwiseXor(Input x, Input y) {
    return bitwise(x, y, OpCode.XOR, Bitwise::bits);
  }

  @Op
  public static Value bitwiseInvert(Value x) {
    bits(x.dtype());
    return x.unary(OpCode.NOT);
  }

  @Op
  public static Value bitwiseNot(Value x) {
    return bitwiseInvert(x);
  }

  @Op
  public static Value leftShift(Input x, Input y) {
    return bitwise(x, y, OpCode.LEFT_SHIFT, Bitwise::integers);
  }

  @Op
  public static Value rightShift(Input x, Input y) {
    return bitwise(x, y, OpCode.RIGHT_SHIFT, Bitwise::integers);
  }

  @Op
  public static Value bitwiseLeftShift(Input x, Input y) {
    return leftShift(x, y);
  }

  @Op
  public static Value bitwiseRightShift(Input x, Input y) {
    return rightShift(x, y);
  }

  private static Value bitwise(Input x1, Input x2, OpCode code, UnaryOperator<DType> check) {
    Operands operands = Operands.of(x1, x2);
    return operands.run(code, check.apply(operands.promoted()));
  }

  private static DType integers(DType dtype) {
    return Checks.integer(dtype, "the promoted operands");
  }

  private static DType bits(DType dtype) {
    return dtype == DType.BOOL ? dtype : integers(dtype);
  }
}
