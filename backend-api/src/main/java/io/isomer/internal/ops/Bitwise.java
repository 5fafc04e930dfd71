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

  /**
   * Computes the bitwise and of two tensors element-wise.
   *
   * <p>Signed integers are in two's complement. Two bools give their logical and.
   *
   * @param x the first operand: an integer or bool tensor or an integer
   * @param y the second operand: an integer or bool tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer or bool, as for floats or for uint64 with a
   *     signed integer
   */
  @Op
  public static Value bitwiseAnd(Input x, Input y) {
    return bitwise(x, y, OpCode.AND, Bitwise::bits);
  }

  /**
   * Computes the bitwise or of two tensors element-wise.
   *
   * <p>Signed integers are in two's complement. Two bools give their logical or.
   *
   * @param x the first operand: an integer or bool tensor or an integer
   * @param y the second operand: an integer or bool tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer or bool, as for floats or for uint64 with a
   *     signed integer
   */
  @Op
  public static Value bitwiseOr(Input x, Input y) {
    return bitwise(x, y, OpCode.OR, Bitwise::bits);
  }

  /**
   * Computes the bitwise exclusive or of two tensors element-wise.
   *
   * <p>Signed integers are in two's complement. Two bools give their logical exclusive or.
   *
   * @param x the first operand: an integer or bool tensor or an integer
   * @param y the second operand: an integer or bool tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer or bool, as for floats or for uint64 with a
   *     signed integer
   */
  @Op
  public static Value bitwiseXor(Input x, Input y) {
    return bitwise(x, y, OpCode.XOR, Bitwise::bits);
  }

  /**
   * Flips every bit of each element.
   *
   * <p>A signed integer gives {@code -x - 1}, and a bool its negation.
   *
   * @param x an integer or bool tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds neither integers nor bools
   */
  @Op
  public static Value bitwiseInvert(Value x) {
    bits(x.dtype());
    return x.unary(OpCode.NOT);
  }

  /**
   * Flips every bit of each element. This is another name for {@code bitwiseInvert}.
   *
   * <p>A signed integer gives {@code -x - 1}, and a bool its negation.
   *
   * @param x an integer or bool tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds neither integers nor bools
   */
  @Op
  public static Value bitwiseNot(Value x) {
    return bitwiseInvert(x);
  }

  /**
   * Shifts the bits of x to the left by y, element-wise.
   *
   * <p>Bits that leave the dtype are lost. A count that is negative, or at least the dtype's width,
   * gives 0, whereas Java wraps the count.
   *
   * @param x the values to shift: an integer tensor or an integer
   * @param y the counts of bits: an integer tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer, as for floats or for uint64 with a signed
   *     integer
   */
  @Op
  public static Value leftShift(Input x, Input y) {
    return bitwise(x, y, OpCode.LEFT_SHIFT, Bitwise::integers);
  }

  /**
   * Shifts the bits of x to the right by y, element-wise.
   *
   * <p>Signed integers keep their sign, and unsigned ones are filled with zeros. A count that is
   * negative, or at least the dtype's width, gives 0, or -1 for a negative x, whereas Java wraps
   * the count.
   *
   * @param x the values to shift: an integer tensor or an integer
   * @param y the counts of bits: an integer tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer, as for floats or for uint64 with a signed
   *     integer
   */
  @Op
  public static Value rightShift(Input x, Input y) {
    return bitwise(x, y, OpCode.RIGHT_SHIFT, Bitwise::integers);
  }

  /**
   * Shifts the bits of x to the left by y, element-wise. This is another name for {@code
   * leftShift}.
   *
   * <p>Bits that leave the dtype are lost. A count that is negative, or at least the dtype's width,
   * gives 0, whereas Java wraps the count.
   *
   * @param x the values to shift: an integer tensor or an integer
   * @param y the counts of bits: an integer tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer, as for floats or for uint64 with a signed
   *     integer
   */
  @Op
  public static Value bitwiseLeftShift(Input x, Input y) {
    return leftShift(x, y);
  }

  /**
   * Shifts the bits of x to the right by y, element-wise. This is another name for {@code
   * rightShift}.
   *
   * <p>Signed integers keep their sign, and unsigned ones are filled with zeros. A count that is
   * negative, or at least the dtype's width, gives 0, or -1 for a negative x, whereas Java wraps
   * the count.
   *
   * @param x the values to shift: an integer tensor or an integer
   * @param y the counts of bits: an integer tensor that broadcasts with x, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer, as for floats or for uint64 with a signed
   *     integer
   */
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
