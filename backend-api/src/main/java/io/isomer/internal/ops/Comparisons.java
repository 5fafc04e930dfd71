package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import java.util.stream.Stream;

/** Element-wise comparisons. */
@Ops(Family.LOGIC)
public final class Comparisons {

  private Comparisons() {}

  /**
   * Tests element-wise whether two tensors are equal.
   *
   * <p>NaN equals nothing, not even itself, and -0.0 equals 0. Strings can be compared too. To
   * compare floats within a tolerance, use {@code isclose}.
   *
   * <p>Two tensors are promoted to a common dtype first. A number need not fit the dtype. It is
   * compared exactly with integers, so every uint8 is greater than -1. Against floats it is first
   * rounded to their dtype, unless it would overflow, so a float32 0.1 equals {@code 0.1}.
   *
   * @param x1 the first operand: a tensor or a number
   * @param x2 the second operand: a tensor that broadcasts with x1, or a number
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, strings are compared with
   *     numbers, or a float8 tensor with a tensor of another dtype
   */
  @Op
  public static Value equal(Input x1, Input x2) {
    return Relation.EQUAL.apply(Operands.of(x1, x2));
  }

  /**
   * Tests element-wise whether two tensors differ.
   *
   * <p>NaN differs from everything, even from itself, and -0.0 equals 0. Strings can be compared
   * too. To compare floats within a tolerance, use {@code isclose}.
   *
   * <p>Two tensors are promoted to a common dtype first. A number need not fit the dtype. It is
   * compared exactly with integers, so every uint8 is greater than -1. Against floats it is first
   * rounded to their dtype, unless it would overflow, so a float32 0.1 equals {@code 0.1}.
   *
   * @param x1 the first operand: a tensor or a number
   * @param x2 the second operand: a tensor that broadcasts with x1, or a number
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, strings are compared with
   *     numbers, or a float8 tensor with a tensor of another dtype
   */
  @Op
  public static Value notEqual(Input x1, Input x2) {
    return Relation.NOT_EQUAL.apply(Operands.of(x1, x2));
  }

  /**
   * Tests element-wise whether x1 is less than x2.
   *
   * <p>The result is false where either operand is NaN.
   *
   * <p>Two tensors are promoted to a common dtype first. A number need not fit the dtype. It is
   * compared exactly with integers, so every uint8 is greater than -1. Against floats it is first
   * rounded to their dtype, unless it would overflow, so a float32 0.1 equals {@code 0.1}.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, an operand holds complex
   *     numbers or strings, or a float8 tensor is compared with a tensor of another dtype
   */
  @Op
  public static Value less(Input x1, Input x2) {
    return Relation.LESS.apply(Operands.of(x1, x2));
  }

  /**
   * Tests element-wise whether x1 is less than or equal to x2.
   *
   * <p>The result is false where either operand is NaN.
   *
   * <p>Two tensors are promoted to a common dtype first. A number need not fit the dtype. It is
   * compared exactly with integers, so every uint8 is greater than -1. Against floats it is first
   * rounded to their dtype, unless it would overflow, so a float32 0.1 equals {@code 0.1}.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, an operand holds complex
   *     numbers or strings, or a float8 tensor is compared with a tensor of another dtype
   */
  @Op
  public static Value lessEqual(Input x1, Input x2) {
    return Relation.LESS_EQUAL.apply(Operands.of(x1, x2));
  }

  /**
   * Tests element-wise whether x1 is greater than x2.
   *
   * <p>The result is false where either operand is NaN.
   *
   * <p>Two tensors are promoted to a common dtype first. A number need not fit the dtype. It is
   * compared exactly with integers, so every uint8 is greater than -1. Against floats it is first
   * rounded to their dtype, unless it would overflow, so a float32 0.1 equals {@code 0.1}.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, an operand holds complex
   *     numbers or strings, or a float8 tensor is compared with a tensor of another dtype
   */
  @Op
  public static Value greater(Input x1, Input x2) {
    return Relation.GREATER.apply(Operands.of(x1, x2));
  }

  /**
   * Tests element-wise whether x1 is greater than or equal to x2.
   *
   * <p>The result is false where either operand is NaN.
   *
   * <p>Two tensors are promoted to a common dtype first. A number need not fit the dtype. It is
   * compared exactly with integers, so every uint8 is greater than -1. Against floats it is first
   * rounded to their dtype, unless it would overflow, so a float32 0.1 equals {@code 0.1}.
   *
   * @param x1 the first operand: a real tensor or a number
   * @param x2 the second operand: a real tensor that broadcasts with x1, or a number
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, an operand holds complex
   *     numbers or strings, or a float8 tensor is compared with a tensor of another dtype
   */
  @Op
  public static Value greaterEqual(Input x1, Input x2) {
    return Relation.GREATER_EQUAL.apply(Operands.of(x1, x2));
  }

  /**
   * Tests element-wise whether two tensors are equal within a tolerance.
   *
   * <p>Two elements are close if {@code abs(x1 - x2) <= atol + rtol * abs(x2)}, computed in
   * float64, or if they are the same infinity. The test is not symmetric in x1 and x2.
   *
   * @param x1 the values to test: a numeric tensor, or a number in {@code Literal.of}
   * @param x2 the reference values, which broadcast with x1
   * @param rtol the tolerance relative to {@code abs(x2)}; 1e-5 by default
   * @param atol the absolute tolerance; 1e-8 by default
   * @param equalNan whether NaN is close to NaN; false by default
   * @return a bool tensor of the broadcast shape
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings or
   *     float8
   */
  @Op
  public static Value isclose(
      Input x1,
      Input x2,
      @Default("1e-5") double rtol,
      @Default("1e-8") double atol,
      @Default("false") boolean equalNan) {
    Operands operands = Operands.of(x1, x2);
    DType dtype = Promotion.inexact(Checks.arithmetic(operands.promoted()));
    DType wide = dtype.isComplex() ? DType.COMPLEX128 : DType.FLOAT64;
    boolean hasIntegers =
        Stream.of(operands.get(0), operands.get(1))
            .anyMatch(x -> x instanceof Value tensor && tensor.dtype().isInteger());
    Value[] both = operands.as(hasIntegers || operands.promoted().isInteger() ? wide : dtype);
    Value a = both[0].cast(wide);
    Value b = both[1].cast(wide);
    Value near =
        a.context()
            .in(
                OpFlag.EXACT,
                () -> Signs.abs(a.minus(b)).isAtMost(Signs.abs(b).times(rtol).plus(atol)));
    Value close = near.and(a.isFinite()).and(b.isFinite()).or(a.isEqual(b));
    return equalNan ? close.or(a.isNaN().and(b.isNaN())) : close;
  }

  /**
   * Tests whether all elements of two tensors are equal within a tolerance.
   *
   * <p>Two elements are close if {@code abs(x1 - x2) <= atol + rtol * abs(x2)}, computed in
   * float64, or if they are the same infinity. The test is not symmetric in x1 and x2. Empty
   * tensors give true.
   *
   * @param x1 the values to test: a numeric tensor, or a number in {@code Literal.of}
   * @param x2 the reference values, which broadcast with x1
   * @param rtol the tolerance relative to {@code abs(x2)}; 1e-5 by default
   * @param atol the absolute tolerance; 1e-8 by default
   * @param equalNan whether NaN is close to NaN; false by default
   * @return a bool scalar tensor
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings or
   *     float8
   */
  @Op
  public static Value allclose(
      Input x1,
      Input x2,
      @Default("1e-5") double rtol,
      @Default("1e-8") double atol,
      @Default("false") boolean equalNan) {
    return Reductions.all(isclose(x1, x2, rtol, atol, equalNan), null, false);
  }
}
