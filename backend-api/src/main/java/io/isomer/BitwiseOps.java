package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.BitwiseRules;

/** Operations on the bits of integers and, but for the shifts, bools. Part of {@link Backend}. */
public interface BitwiseOps {
  /** The bitwise and. */
  default Tensor bitwiseAnd(Operand x, Operand y) {
    return Calls.elementwise(this, "bitwise_and", BitwiseRules::bitwiseAnd, x, y);
  }

  /** {@link #bitwiseAnd(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseAnd(Tensor x, Number y) {
    return bitwiseAnd(x, Literal.of(y));
  }

  /** {@link #bitwiseAnd(Operand, Operand)} with a literal on the left. */
  default Tensor bitwiseAnd(Number x, Tensor y) {
    return bitwiseAnd(Literal.of(x), y);
  }

  /** The bitwise or. */
  default Tensor bitwiseOr(Operand x, Operand y) {
    return Calls.elementwise(this, "bitwise_or", BitwiseRules::bitwiseOr, x, y);
  }

  /** {@link #bitwiseOr(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseOr(Tensor x, Number y) {
    return bitwiseOr(x, Literal.of(y));
  }

  /** {@link #bitwiseOr(Operand, Operand)} with a literal on the left. */
  default Tensor bitwiseOr(Number x, Tensor y) {
    return bitwiseOr(Literal.of(x), y);
  }

  /** The bitwise exclusive or. */
  default Tensor bitwiseXor(Operand x, Operand y) {
    return Calls.elementwise(this, "bitwise_xor", BitwiseRules::bitwiseXor, x, y);
  }

  /** {@link #bitwiseXor(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseXor(Tensor x, Number y) {
    return bitwiseXor(x, Literal.of(y));
  }

  /** {@link #bitwiseXor(Operand, Operand)} with a literal on the left. */
  default Tensor bitwiseXor(Number x, Tensor y) {
    return bitwiseXor(Literal.of(x), y);
  }

  /** Flips every bit; for a bool, its negation. */
  default Tensor bitwiseInvert(Tensor x) {
    return Calls.run(this, "bitwise_invert", x, BitwiseRules::bitwiseInvert);
  }

  /** Shifts left. A negative count, or one of the width or more, gives 0. */
  default Tensor leftShift(Operand x, Operand y) {
    return Calls.elementwise(this, "left_shift", BitwiseRules::leftShift, x, y);
  }

  /** {@link #leftShift(Operand, Operand)} with a literal on the right. */
  default Tensor leftShift(Tensor x, Number y) {
    return leftShift(x, Literal.of(y));
  }

  /** {@link #leftShift(Operand, Operand)} with a literal on the left. */
  default Tensor leftShift(Number x, Tensor y) {
    return leftShift(Literal.of(x), y);
  }

  /**
   * Shifts right, keeping the sign. A negative count, or one of the width or more, gives 0, or -1
   * for a negative number.
   */
  default Tensor rightShift(Operand x, Operand y) {
    return Calls.elementwise(this, "right_shift", BitwiseRules::rightShift, x, y);
  }

  /** {@link #rightShift(Operand, Operand)} with a literal on the right. */
  default Tensor rightShift(Tensor x, Number y) {
    return rightShift(x, Literal.of(y));
  }

  /** {@link #rightShift(Operand, Operand)} with a literal on the left. */
  default Tensor rightShift(Number x, Tensor y) {
    return rightShift(Literal.of(x), y);
  }

  /** Another name for {@link #bitwiseInvert}. */
  default Tensor bitwiseNot(Tensor x) {
    return bitwiseInvert(x);
  }

  /** Another name for {@link #leftShift(Operand, Operand)}. */
  default Tensor bitwiseLeftShift(Operand x, Operand y) {
    return leftShift(x, y);
  }

  /** {@link #bitwiseLeftShift(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseLeftShift(Tensor x, Number y) {
    return bitwiseLeftShift(x, Literal.of(y));
  }

  /** Another name for {@link #rightShift(Operand, Operand)}. */
  default Tensor bitwiseRightShift(Operand x, Operand y) {
    return rightShift(x, y);
  }

  /** {@link #bitwiseRightShift(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseRightShift(Tensor x, Number y) {
    return bitwiseRightShift(x, Literal.of(y));
  }
}
