package io.isomer.internal.ops;

import io.isomer.BitwiseOps;
import io.isomer.DType;
import io.isomer.Operand;
import io.isomer.Tensor;
import io.isomer.internal.rules.Checks;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of the operations on bits. */
interface BitwiseRules extends BitwiseOps, Dispatcher {
  private Tensor bitwise(
      String name, Operand x, Operand y, OpCode code, UnaryOperator<DType> check) {
    return call(
        name,
        frame -> {
          Operands operands = new Operands(frame, x, y);
          return operands.run(code, check.apply(operands.promoted()));
        });
  }

  private static DType integers(DType dtype) {
    return Checks.integer(dtype, "the promoted operands");
  }

  private static DType bits(DType dtype) {
    return dtype == DType.BOOL ? dtype : integers(dtype);
  }

  @Override
  default Tensor bitwiseAnd(Operand x, Operand y) {
    return bitwise("bitwise_and", x, y, OpCode.AND, BitwiseRules::bits);
  }

  @Override
  default Tensor bitwiseOr(Operand x, Operand y) {
    return bitwise("bitwise_or", x, y, OpCode.OR, BitwiseRules::bits);
  }

  @Override
  default Tensor bitwiseXor(Operand x, Operand y) {
    return bitwise("bitwise_xor", x, y, OpCode.XOR, BitwiseRules::bits);
  }

  @Override
  default Tensor bitwiseInvert(Tensor x) {
    return call("bitwise_invert", x, value -> value.map(OpCode.NOT, bits(value.dtype())));
  }

  @Override
  default Tensor leftShift(Operand x, Operand y) {
    return bitwise("left_shift", x, y, OpCode.LEFT_SHIFT, BitwiseRules::integers);
  }

  @Override
  default Tensor rightShift(Operand x, Operand y) {
    return bitwise("right_shift", x, y, OpCode.RIGHT_SHIFT, BitwiseRules::integers);
  }
}
