package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of the operations on bits. */
public final class BitwiseRules {
  private BitwiseRules() {}

  private static Value bitwise(Operands operands, OpCode code, UnaryOperator<DType> check) {
    return operands.run(code, check.apply(operands.promoted()));
  }

  private static DType integers(DType dtype) {
    return Checks.integer(dtype, "the promoted operands");
  }

  private static DType bits(DType dtype) {
    return dtype == DType.BOOL ? dtype : integers(dtype);
  }

  public static Value bitwiseAnd(Operands operands) {
    return bitwise(operands, OpCode.AND, BitwiseRules::bits);
  }

  public static Value bitwiseOr(Operands operands) {
    return bitwise(operands, OpCode.OR, BitwiseRules::bits);
  }

  public static Value bitwiseXor(Operands operands) {
    return bitwise(operands, OpCode.XOR, BitwiseRules::bits);
  }

  public static Value bitwiseInvert(Value x) {
    bits(x.dtype());
    return x.unary(OpCode.NOT);
  }

  public static Value leftShift(Operands operands) {
    return bitwise(operands, OpCode.LEFT_SHIFT, BitwiseRules::integers);
  }

  public static Value rightShift(Operands operands) {
    return bitwise(operands, OpCode.RIGHT_SHIFT, BitwiseRules::integers);
  }
}
