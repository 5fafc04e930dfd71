package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ComparisonRules;
import io.isomer.internal.ops.NumberRules;
import io.isomer.internal.ops.Operands;
import java.util.List;

/**
 * Comparisons, logic and selection. Part of {@link Backend}.
 *
 * <p>A literal is never refused. Against integers it is exact, so a uint8 is greater than -1.
 * Against floats it is first rounded to their dtype, so a float32 0.1 equals {@code 0.1}; one past
 * that dtype's range stays exact. Logical operations read any non-zero number as true.
 */
public interface ComparisonOps {
  /** True where the operands are equal. NaN equals nothing. Takes strings too. */
  default Tensor equal(Operand x1, Operand x2) {
    return Calls.elementwise(this, "equal", ComparisonRules::equal, x1, x2);
  }

  /** {@link #equal(Operand, Operand)} with a literal on the right. */
  default Tensor equal(Tensor x1, Number x2) {
    return equal(x1, Literal.of(x2));
  }

  /** {@link #equal(Operand, Operand)} with a literal on the left. */
  default Tensor equal(Number x1, Tensor x2) {
    return equal(Literal.of(x1), x2);
  }

  /** True where the operands differ. NaN differs from everything. Takes strings too. */
  default Tensor notEqual(Operand x1, Operand x2) {
    return Calls.elementwise(this, "not_equal", ComparisonRules::notEqual, x1, x2);
  }

  /** {@link #notEqual(Operand, Operand)} with a literal on the right. */
  default Tensor notEqual(Tensor x1, Number x2) {
    return notEqual(x1, Literal.of(x2));
  }

  /** {@link #notEqual(Operand, Operand)} with a literal on the left. */
  default Tensor notEqual(Number x1, Tensor x2) {
    return notEqual(Literal.of(x1), x2);
  }

  /** True where {@code x1 < x2}; false where either is NaN. */
  default Tensor less(Operand x1, Operand x2) {
    return Calls.elementwise(this, "less", ComparisonRules::less, x1, x2);
  }

  /** {@link #less(Operand, Operand)} with a literal on the right. */
  default Tensor less(Tensor x1, Number x2) {
    return less(x1, Literal.of(x2));
  }

  /** {@link #less(Operand, Operand)} with a literal on the left. */
  default Tensor less(Number x1, Tensor x2) {
    return less(Literal.of(x1), x2);
  }

  /** True where {@code x1 <= x2}; false where either is NaN. */
  default Tensor lessEqual(Operand x1, Operand x2) {
    return Calls.elementwise(this, "less_equal", ComparisonRules::lessEqual, x1, x2);
  }

  /** {@link #lessEqual(Operand, Operand)} with a literal on the right. */
  default Tensor lessEqual(Tensor x1, Number x2) {
    return lessEqual(x1, Literal.of(x2));
  }

  /** {@link #lessEqual(Operand, Operand)} with a literal on the left. */
  default Tensor lessEqual(Number x1, Tensor x2) {
    return lessEqual(Literal.of(x1), x2);
  }

  /** True where {@code x1 > x2}; false where either is NaN. */
  default Tensor greater(Operand x1, Operand x2) {
    return Calls.elementwise(this, "greater", ComparisonRules::greater, x1, x2);
  }

  /** {@link #greater(Operand, Operand)} with a literal on the right. */
  default Tensor greater(Tensor x1, Number x2) {
    return greater(x1, Literal.of(x2));
  }

  /** {@link #greater(Operand, Operand)} with a literal on the left. */
  default Tensor greater(Number x1, Tensor x2) {
    return greater(Literal.of(x1), x2);
  }

  /** True where {@code x1 >= x2}; false where either is NaN. */
  default Tensor greaterEqual(Operand x1, Operand x2) {
    return Calls.elementwise(this, "greater_equal", ComparisonRules::greaterEqual, x1, x2);
  }

  /** {@link #greaterEqual(Operand, Operand)} with a literal on the right. */
  default Tensor greaterEqual(Tensor x1, Number x2) {
    return greaterEqual(x1, Literal.of(x2));
  }

  /** {@link #greaterEqual(Operand, Operand)} with a literal on the left. */
  default Tensor greaterEqual(Number x1, Tensor x2) {
    return greaterEqual(Literal.of(x1), x2);
  }

  /** True where a value, or either part of it, is NaN. */
  default Tensor isnan(Tensor x) {
    return Calls.run(this, "isnan", x, ComparisonRules::isnan);
  }

  /** True where a value, or either part of it, is infinite. */
  default Tensor isinf(Tensor x) {
    return Calls.run(this, "isinf", x, ComparisonRules::isinf);
  }

  /** True where a value is neither NaN nor infinite. */
  default Tensor isfinite(Tensor x) {
    return Calls.run(this, "isfinite", x, ComparisonRules::isfinite);
  }

  /** True where both operands are. */
  default Tensor logicalAnd(Operand x1, Operand x2) {
    return Calls.elementwise(this, "logical_and", ComparisonRules::logicalAnd, x1, x2);
  }

  /** True where either operand is. */
  default Tensor logicalOr(Operand x1, Operand x2) {
    return Calls.elementwise(this, "logical_or", ComparisonRules::logicalOr, x1, x2);
  }

  /** True where {@code x} is zero. */
  default Tensor logicalNot(Tensor x) {
    return Calls.run(this, "logical_not", x, ComparisonRules::logicalNot);
  }

  /** Takes {@code x1} where the condition holds and {@code x2} elsewhere. All three broadcast. */
  default Tensor where(Tensor condition, Operand x1, Operand x2) {
    return Calls.run(
        this,
        "where",
        context ->
            ComparisonRules.where(
                context.use(condition, "condition"), Operands.of(context, x1, x2)));
  }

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

  /** Whether each real is -inf. */
  default Tensor isneginf(Tensor x) {
    return Calls.run(this, "isneginf", x, NumberRules::isneginf);
  }

  /** Whether each real is +inf. */
  default Tensor isposinf(Tensor x) {
    return Calls.run(this, "isposinf", x, NumberRules::isposinf);
  }

  /** Whether the imaginary part is 0. */
  default Tensor isreal(Tensor x) {
    return Calls.run(this, "isreal", x, NumberRules::isreal);
  }

  /** Whether the sign bit is set, as it is in -0. */
  default Tensor signbit(Tensor x) {
    return Calls.run(this, "signbit", x, NumberRules::signbit);
  }

  /** Whether exactly one is not zero. */
  default Tensor logicalXor(Operand x1, Operand x2) {
    return Calls.elementwise(this, "logical_xor", ComparisonRules::logicalXor, x1, x2);
  }

  /** {@link #logicalXor(Operand, Operand)} with a literal on the right. */
  default Tensor logicalXor(Tensor x1, Number x2) {
    return logicalXor(x1, Literal.of(x2));
  }

  /**
   * {@link #isclose(Operand, Operand, double, double, boolean)} with Keras's defaults for the rest.
   */
  default Tensor isclose(Operand x1, Operand x2) {
    return isclose(x1, x2, 1e-5, 1e-8, false);
  }

  /** Whether {@code abs(x1 - x2) <= atol + rtol * abs(x2)}, or they are the same infinity. */
  default Tensor isclose(Operand x1, Operand x2, double rtol, double atol, boolean equalNan) {
    return Calls.elementwise(
        this, "isclose", operands -> NumberRules.isclose(operands, rtol, atol, equalNan), x1, x2);
  }

  /**
   * {@link #allclose(Operand, Operand, double, double, boolean)} with Keras's defaults for the
   * rest.
   */
  default Tensor allclose(Operand x1, Operand x2) {
    return allclose(x1, x2, 1e-5, 1e-8, false);
  }

  /** Whether all are close, as {@link #isclose} has it. */
  default Tensor allclose(Operand x1, Operand x2, double rtol, double atol, boolean equalNan) {
    return Calls.elementwise(
        this, "allclose", operands -> NumberRules.allclose(operands, rtol, atol, equalNan), x1, x2);
  }

  /** {@link #select(List, List, Number)} with {@code otherwise} 0. */
  default Tensor select(List<Tensor> condlist, List<Tensor> choicelist) {
    return select(condlist, choicelist, 0);
  }

  /** At each place, the choice whose condition is the first to hold. They all broadcast. */
  default Tensor select(List<Tensor> condlist, List<Tensor> choicelist, Number otherwise) {
    return Calls.run(
        this,
        "select",
        context ->
            ComparisonRules.select(
                context.useAll(condlist), context.useAll(choicelist), otherwise));
  }
}
