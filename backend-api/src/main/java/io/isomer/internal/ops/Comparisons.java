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

  @Op
  public static Value equal(Input x1, Input x2) {
    return Relation.EQUAL.apply(Operands.of(x1, x2));
  }

  @Op
  public static Value notEqual(Input x1, Input x2) {
    return Relation.NOT_EQUAL.apply(Operands.of(x1, x2));
  }

  @Op
  public static Value less(Input x1, Input x2) {
    return Relation.LESS.apply(Operands.of(x1, x2));
  }

  @Op
  public static Value lessEqual(Input x1, Input x2) {
    return Relation.LESS_EQUAL.apply(Operands.of(x1, x2));
  }

  @Op
  public static Value greater(Input x1, Input x2) {
    return Relation.GREATER.apply(Operands.of(x1, x2));
  }

  @Op
  public static Value greaterEqual(Input x1, Input x2) {
    return Relation.GREATER_EQUAL.apply(Operands.of(x1, x2));
  }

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
