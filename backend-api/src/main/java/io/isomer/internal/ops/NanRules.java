package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import org.jspecify.annotations.Nullable;

/** The rules of the reductions that skip NaN. */
public final class NanRules {
  private NanRules() {}

  private static Value without(Value x, Number neutral) {
    return Checks.arithmetic(x.dtype()).isFloat() || x.dtype().isComplex()
        ? x.unless(x.isNaN(), neutral)
        : x;
  }

  public static Value nansum(Value x, int @Nullable [] axis, boolean keepdims) {
    return ReductionRules.sum(without(x, 0), axis, keepdims);
  }

  public static Value nanprod(Value x, int @Nullable [] axis, boolean keepdims) {
    return ReductionRules.prod(without(x, 1), axis, keepdims, null);
  }

  public static Value nancumsum(Value x, @Nullable Integer axis, @Nullable DType dtype) {
    return ReductionRules.cumsum(without(x, 0), axis, dtype);
  }

  public static Value nancumprod(Value x, @Nullable Integer axis, @Nullable DType dtype) {
    return StatisticsRules.cumprod(without(x, 1), axis, dtype);
  }

  public static Value nanmax(Value x, int @Nullable [] axis, boolean keepdims) {
    return orNaN(
        ReductionRules.max(without(x, Double.NEGATIVE_INFINITY), axis, keepdims),
        x,
        axis,
        keepdims);
  }

  public static Value nanmin(Value x, int @Nullable [] axis, boolean keepdims) {
    return orNaN(
        ReductionRules.min(without(x, Double.POSITIVE_INFINITY), axis, keepdims),
        x,
        axis,
        keepdims);
  }

  private static Value orNaN(Value extreme, Value x, int @Nullable [] axis, boolean keepdims) {
    return x.dtype().isFloat()
        ? extreme.unless(ReductionRules.all(x.isNaN(), axis, keepdims), Double.NaN)
        : extreme;
  }

  public static Value nanargmax(Value x, @Nullable Integer axis, boolean keepdims) {
    return place(x, nanmax(x, axis == null ? null : new int[] {axis}, true), axis, keepdims);
  }

  public static Value nanargmin(Value x, @Nullable Integer axis, boolean keepdims) {
    return place(x, nanmin(x, axis == null ? null : new int[] {axis}, true), axis, keepdims);
  }

  private static Value place(Value x, Value extreme, @Nullable Integer axis, boolean keepdims) {
    Value first = OrderRules.argmax(x.isEqual(extreme), axis, keepdims);
    return first.unless(extreme.isNaN().reshape(first.dims()), -1);
  }

  public static Value nanmean(Value x, int @Nullable [] axis, boolean keepdims) {
    return MathRules.roundedOnce(
        x.cast(Formulas.commonFloat(x)), a -> mean(a, a.isNaN(), axis, keepdims));
  }

  public static Value nanvar(Value x, int @Nullable [] axis, boolean keepdims) {
    return mean(ReductionRules.squaredSize(centred(x, axis)), x.isNaN(), axis, keepdims)
        .cast(Formulas.commonFloat(x).realPart());
  }

  public static Value nanstd(Value x, int @Nullable [] axis, boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    Value centred = centred(x, axis);
    Value count = present(x.isNaN(), axis, true).cast(centred.dtype().realPart());
    return Formulas.rootMeanSquare(centred, axes, count)
        .reshape(Shapes.reduced(x.dims(), axes, keepdims))
        .cast(Formulas.commonFloat(x).realPart());
  }

  /** The distances from the mean, with 0 for NaN. */
  private static Value centred(Value x, int @Nullable [] axis) {
    Value wide = Formulas.working(x, Formulas.commonFloat(x));
    Value missing = wide.isNaN();
    return wide.minus(mean(wide, missing, axis, true)).unless(missing, 0);
  }

  private static Value present(Value missing, int @Nullable [] axis, boolean keepdims) {
    return ReductionRules.sum(missing.not().cast(DType.INT64), axis, keepdims);
  }

  private static Value mean(Value x, Value missing, int @Nullable [] axis, boolean keepdims) {
    Value count = present(missing, axis, keepdims);
    return ReductionRules.sum(x.unless(missing, 0), axis, keepdims)
        .dividedBy(count.cast(x.dtype()));
  }
}
