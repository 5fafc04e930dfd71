package io.isomer;

/**
 * Comparisons, logic and selection. Part of {@link Backend}.
 *
 * <p>A literal is never refused. Against integers it is exact, so a uint8 is greater than -1.
 * Against floats it is first rounded to their dtype, so a float32 0.1 equals {@code 0.1}; one past
 * that dtype's range stays exact. Logical operations read any non-zero number as true.
 */
public interface ComparisonOps {
  /** True where the operands are equal. NaN equals nothing. Takes strings too. */
  Tensor equal(Operand x1, Operand x2);

  /** {@link #equal(Operand, Operand)} with a literal on the right. */
  default Tensor equal(Tensor x1, Number x2) {
    return equal(x1, Literal.of(x2));
  }

  /** {@link #equal(Operand, Operand)} with a literal on the left. */
  default Tensor equal(Number x1, Tensor x2) {
    return equal(Literal.of(x1), x2);
  }

  /** True where the operands differ. NaN differs from everything. Takes strings too. */
  Tensor notEqual(Operand x1, Operand x2);

  /** {@link #notEqual(Operand, Operand)} with a literal on the right. */
  default Tensor notEqual(Tensor x1, Number x2) {
    return notEqual(x1, Literal.of(x2));
  }

  /** {@link #notEqual(Operand, Operand)} with a literal on the left. */
  default Tensor notEqual(Number x1, Tensor x2) {
    return notEqual(Literal.of(x1), x2);
  }

  /** True where {@code x1 < x2}; false where either is NaN. */
  Tensor less(Operand x1, Operand x2);

  /** {@link #less(Operand, Operand)} with a literal on the right. */
  default Tensor less(Tensor x1, Number x2) {
    return less(x1, Literal.of(x2));
  }

  /** {@link #less(Operand, Operand)} with a literal on the left. */
  default Tensor less(Number x1, Tensor x2) {
    return less(Literal.of(x1), x2);
  }

  /** True where {@code x1 <= x2}; false where either is NaN. */
  Tensor lessEqual(Operand x1, Operand x2);

  /** {@link #lessEqual(Operand, Operand)} with a literal on the right. */
  default Tensor lessEqual(Tensor x1, Number x2) {
    return lessEqual(x1, Literal.of(x2));
  }

  /** {@link #lessEqual(Operand, Operand)} with a literal on the left. */
  default Tensor lessEqual(Number x1, Tensor x2) {
    return lessEqual(Literal.of(x1), x2);
  }

  /** True where {@code x1 > x2}; false where either is NaN. */
  Tensor greater(Operand x1, Operand x2);

  /** {@link #greater(Operand, Operand)} with a literal on the right. */
  default Tensor greater(Tensor x1, Number x2) {
    return greater(x1, Literal.of(x2));
  }

  /** {@link #greater(Operand, Operand)} with a literal on the left. */
  default Tensor greater(Number x1, Tensor x2) {
    return greater(Literal.of(x1), x2);
  }

  /** True where {@code x1 >= x2}; false where either is NaN. */
  Tensor greaterEqual(Operand x1, Operand x2);

  /** {@link #greaterEqual(Operand, Operand)} with a literal on the right. */
  default Tensor greaterEqual(Tensor x1, Number x2) {
    return greaterEqual(x1, Literal.of(x2));
  }

  /** {@link #greaterEqual(Operand, Operand)} with a literal on the left. */
  default Tensor greaterEqual(Number x1, Tensor x2) {
    return greaterEqual(Literal.of(x1), x2);
  }

  /** True where a value, or either part of it, is NaN. */
  Tensor isnan(Tensor x);

  /** True where a value, or either part of it, is infinite. */
  Tensor isinf(Tensor x);

  /** True where a value is neither NaN nor infinite. */
  Tensor isfinite(Tensor x);

  /** True where both operands are. */
  Tensor logicalAnd(Operand x1, Operand x2);

  /** True where either operand is. */
  Tensor logicalOr(Operand x1, Operand x2);

  /** True where {@code x} is zero. */
  Tensor logicalNot(Tensor x);

  /** Takes {@code x1} where the condition holds and {@code x2} elsewhere. All three broadcast. */
  Tensor where(Tensor condition, Operand x1, Operand x2);

  /** {@link #where(Tensor, Operand, Operand)} with a literal for the false places. */
  default Tensor where(Tensor condition, Tensor x1, Number x2) {
    return where(condition, x1, Literal.of(x2));
  }

  /** {@link #where(Tensor, Operand, Operand)} with a literal for the true places. */
  default Tensor where(Tensor condition, Number x1, Tensor x2) {
    return where(condition, Literal.of(x1), x2);
  }

  /** {@link #where(Tensor, Operand, Operand)} with two literals. */
  default Tensor where(Tensor condition, Number x1, Number x2) {
    return where(condition, Literal.of(x1), Literal.of(x2));
  }
}
