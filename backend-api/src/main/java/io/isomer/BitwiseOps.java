package io.isomer;

/** Operations on the bits of integers and, but for the shifts, bools. Part of {@link Backend}. */
public interface BitwiseOps {
  /** The bitwise and. */
  Tensor bitwiseAnd(Operand x, Operand y);

  /** {@link #bitwiseAnd(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseAnd(Tensor x, Number y) {
    return bitwiseAnd(x, Literal.of(y));
  }

  /** {@link #bitwiseAnd(Operand, Operand)} with a literal on the left. */
  default Tensor bitwiseAnd(Number x, Tensor y) {
    return bitwiseAnd(Literal.of(x), y);
  }

  /** The bitwise or. */
  Tensor bitwiseOr(Operand x, Operand y);

  /** {@link #bitwiseOr(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseOr(Tensor x, Number y) {
    return bitwiseOr(x, Literal.of(y));
  }

  /** {@link #bitwiseOr(Operand, Operand)} with a literal on the left. */
  default Tensor bitwiseOr(Number x, Tensor y) {
    return bitwiseOr(Literal.of(x), y);
  }

  /** The bitwise exclusive or. */
  Tensor bitwiseXor(Operand x, Operand y);

  /** {@link #bitwiseXor(Operand, Operand)} with a literal on the right. */
  default Tensor bitwiseXor(Tensor x, Number y) {
    return bitwiseXor(x, Literal.of(y));
  }

  /** {@link #bitwiseXor(Operand, Operand)} with a literal on the left. */
  default Tensor bitwiseXor(Number x, Tensor y) {
    return bitwiseXor(Literal.of(x), y);
  }

  /** Flips every bit; for a bool, its negation. */
  Tensor bitwiseInvert(Tensor x);

  /** Shifts left. A negative count, or one of the width or more, gives 0. */
  Tensor leftShift(Operand x, Operand y);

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
  Tensor rightShift(Operand x, Operand y);

  /** {@link #rightShift(Operand, Operand)} with a literal on the right. */
  default Tensor rightShift(Tensor x, Number y) {
    return rightShift(x, Literal.of(y));
  }

  /** {@link #rightShift(Operand, Operand)} with a literal on the left. */
  default Tensor rightShift(Number x, Tensor y) {
    return rightShift(Literal.of(x), y);
  }
}
