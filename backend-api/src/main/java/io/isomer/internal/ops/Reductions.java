package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.ops.Formulas.roundedOnce;
import static io.isomer.internal.types.Checks.arithmetic;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sums, products and extremes over axes. */
@Ops(Family.STATISTICS)
public final class Reductions {

  private Reductions() {}

  @Op
  public static Value sum(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return x.cast(Promotion.accumulated(arithmetic(x.dtype()))).reduce(OpCode.SUM, axes, keepdims);
  }

  @Op
  public static Value prod(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims,
      @Default("null") @Nullable DType dtype) {
    int[] axes = Shapes.axes(axis, x.rank());

    DType result = arithmetic(dtype != null ? dtype : Promotion.accumulated(x.dtype()));
    arithmetic(x.dtype());
    return x.cast(result).reduce(OpCode.PROD, axes, keepdims);
  }

  @Op
  public static Value max(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims,
      @Default("null") @Nullable Number initial) {
    return initial == null
        ? amax(x, axis, keepdims)
        : withInitial(x, OpCode.MAX, Shapes.axes(axis, x.rank()), keepdims, initial);
  }

  @Op
  public static Value min(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims,
      @Default("null") @Nullable Number initial) {
    return initial == null
        ? amin(x, axis, keepdims)
        : withInitial(x, OpCode.MIN, Shapes.axes(axis, x.rank()), keepdims, initial);
  }

  private static Value withInitial(
      Value x, OpCode code, int[] axes, boolean keepdims, Number initial) {
    Checks.real(x.dtype());
    Value start = x.constant(initial);
    return x.size() == 0
        ? start.broadcastTo(Shapes.reduced(x.dims(), axes, keepdims))
        : x.reduce(code, axes, keepdims)
            .binary(code == OpCode.MAX ? OpCode.MAXIMUM : OpCode.MINIMUM, start);
  }

  @Op
  public static Value amax(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return comparable(x, axes).reduce(OpCode.MAX, axes, keepdims);
  }

  @Op
  public static Value amin(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return comparable(x, axes).reduce(OpCode.MIN, axes, keepdims);
  }

  @Op
  public static Value ptp(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    Checks.notBool(x.dtype());
    return amax(x, axis, keepdims).minus(amin(x, axis, keepdims));
  }

  @Op
  public static Value all(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return Logic.truth(x).reduce(x.size() == 0 ? OpCode.PROD : OpCode.MIN, axes, keepdims);
  }

  @Op
  public static Value any(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return Logic.truth(x).reduce(x.size() == 0 ? OpCode.SUM : OpCode.MAX, axes, keepdims);
  }

  @Op
  public static Value countNonzero(Value x, @Default("null") int @Nullable [] axis) {
    Checks.indexable(Shapes.count(x.type(), Shapes.axes(axis, x.rank())));
    return sum(Logic.truth(x), axis, false);
  }

  @Op
  public static Value logsumexp(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return roundedOnce(
        realFloat(x),
        wide -> {
          // The shift cancels, so no gradient need go through it.
          Value largest = wide.detached().reduce(OpCode.MAX, axes, true);
          // Subtracting an infinite maximum would turn an infinite result into NaN.
          Value shift = largest.unary(OpCode.IS_FINITE).select(largest, wide.constant(0));
          Value total = wide.minus(shift).exp().reduce(OpCode.SUM, axes, true);
          // The logarithm of a masked row's 0 would make its gradient NaN.
          Value masked = total.isEqual(0);
          return total
              .unless(masked, 1)
              .log()
              .plus(shift)
              .unless(masked, Double.NEGATIVE_INFINITY)
              .reshape(Shapes.reduced(wide.dims(), axes, keepdims));
        });
  }

  /** Checks that every group along these axes has a largest and a smallest value. */
  static Value comparable(Value x, int... axes) {
    Checks.real(x.dtype());
    if (Shapes.count(x.type(), axes) == 0) {
      throw Checks.invalid(x.type() + " is empty along the axes " + Arrays.toString(axes));
    }
    return x;
  }

  /** The greatest or the least value of a real dtype. */
  static Number extreme(DType dtype, boolean greatest) {
    if (Checks.real(dtype).isInteger()) {
      return greatest ? Literals.highest(dtype) : Literals.lowest(dtype);
    }
    return greatest ? Double.POSITIVE_INFINITY : dtype == DType.BOOL ? 0 : Double.NEGATIVE_INFINITY;
  }
}
