package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.arithmetic;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rules of reductions. */
public final class ReductionRules {
  private ReductionRules() {}

  public static Value sum(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return x.cast(Promotion.accumulated(arithmetic(x.dtype()))).reduce(OpCode.SUM, axes, keepdims);
  }

  public static Value prod(
      Value x, int @Nullable [] axis, boolean keepdims, @Nullable DType dtype) {
    int[] axes = Shapes.axes(axis, x.rank());

    DType result = arithmetic(dtype != null ? dtype : Promotion.accumulated(x.dtype()));
    arithmetic(x.dtype());
    return x.cast(result).reduce(OpCode.PROD, axes, keepdims);
  }

  private static Value inexact(Value x) {
    return x.cast(Promotion.inexact(arithmetic(x.dtype())));
  }

  public static Value mean(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return inexact(x).reduce(OpCode.MEAN, axes, keepdims);
  }

  public static Value var(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = Formulas.commonFloat(x);
    return meanSquare(centred(Formulas.working(x, dtype), axes), axes, keepdims)
        .cast(dtype.realPart());
  }

  static Value centred(Value x, int[] axes) {
    return x.minus(x.reduce(OpCode.MEAN, axes, true));
  }

  static Value meanSquare(Value x, int[] axes, boolean keepdims) {
    return squaredSize(x).reduce(OpCode.MEAN, axes, keepdims);
  }

  static Value squaredSize(Value x) {
    return x.dtype().isComplex()
        ? squaredSize(ArithmeticRules.part(x, OpCode.REAL))
            .plus(squaredSize(ArithmeticRules.part(x, OpCode.IMAG)))
        : x.times(x);
  }

  public static Value max(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return comparable(x, axes).reduce(OpCode.MAX, axes, keepdims);
  }

  public static Value min(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return comparable(x, axes).reduce(OpCode.MIN, axes, keepdims);
  }

  /** Checks that every group along these axes has a largest and a smallest value. */
  static Value comparable(Value x, int... axes) {
    Checks.real(x.dtype());
    if (Shapes.count(x.type(), axes) == 0) {
      throw Checks.invalid(x.type() + " is empty along the axes " + Arrays.toString(axes));
    }
    return x;
  }

  public static Value max(Value x, int @Nullable [] axis, boolean keepdims, Number initial) {
    int[] axes = Shapes.axes(axis, x.rank());
    return extreme(x, OpCode.MAX, axes, keepdims, initial);
  }

  public static Value min(Value x, int @Nullable [] axis, boolean keepdims, Number initial) {
    int[] axes = Shapes.axes(axis, x.rank());
    return extreme(x, OpCode.MIN, axes, keepdims, initial);
  }

  private static Value extreme(Value x, OpCode code, int[] axes, boolean keepdims, Number initial) {
    Checks.real(x.dtype());
    Value start = x.constant(Checks.required(initial, "initial"));
    return x.size() == 0
        ? start.broadcastTo(Shapes.reduced(x.dims(), axes, keepdims))
        : x.reduce(code, axes, keepdims)
            .binary(code == OpCode.MAX ? OpCode.MAXIMUM : OpCode.MINIMUM, start);
  }

  public static Value all(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return ComparisonRules.truth(x)
        .reduce(x.size() == 0 ? OpCode.PROD : OpCode.MIN, axes, keepdims);
  }

  public static Value any(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return ComparisonRules.truth(x).reduce(x.size() == 0 ? OpCode.SUM : OpCode.MAX, axes, keepdims);
  }

  public static Value logsumexp(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return MathRules.roundedOnce(
        MathRules.realFloat(x),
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

  public static Value cumsum(Value x, @Nullable Integer axis, @Nullable DType dtype) {
    DType summed = arithmetic(dtype != null ? dtype : x.dtype());
    arithmetic(x.dtype());
    Along along = Along.of(x, axis);
    Value terms = along.input().cast(summed).cast(Promotion.boolAsInt32(summed));
    return terms.shaped(OpCode.CUMSUM, terms.dims(), new Attributes.Axis(along.axis()), terms);
  }

  /** The greatest or the least value of a real dtype. */
  static Number extreme(DType dtype, boolean greatest) {
    if (Checks.real(dtype).isInteger()) {
      return greatest ? Literals.highest(dtype) : Literals.lowest(dtype);
    }
    return greatest ? Double.POSITIVE_INFINITY : dtype == DType.BOOL ? 0 : Double.NEGATIVE_INFINITY;
  }
}
