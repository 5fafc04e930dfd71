package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.roundedOnce;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import org.jspecify.annotations.Nullable;

/** The reductions that skip NaN. */
@Ops(Family.STATISTICS)
public final class NanReductions {

  private NanReductions() {}

  private static Value without(Value x, Number neutral) {
    return Checks.arithmetic(x.dtype()).isFloat() || x.dtype().isComplex()
        ? x.unless(x.isNaN(), neutral)
        : x;
  }

  @Op
  public static Value nansum(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return Reductions.sum(without(x, 0), axis, keepdims);
  }

  @Op
  public static Value nanprod(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return Reductions.prod(without(x, 1), axis, keepdims, null);
  }

  @Op
  public static Value nancumsum(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    return Accumulations.cumsum(without(x, 0), axis, dtype);
  }

  @Op
  public static Value nancumprod(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    return Accumulations.cumprod(without(x, 1), axis, dtype);
  }

  @Op
  public static Value nanmax(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return orNaN(
        Reductions.amax(without(x, Double.NEGATIVE_INFINITY), axis, keepdims), x, axis, keepdims);
  }

  @Op
  public static Value nanmin(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return orNaN(
        Reductions.amin(without(x, Double.POSITIVE_INFINITY), axis, keepdims), x, axis, keepdims);
  }

  private static Value orNaN(Value extreme, Value x, int @Nullable [] axis, boolean keepdims) {
    return x.dtype().isFloat()
        ? extreme.unless(Reductions.all(x.isNaN(), axis, keepdims), Double.NaN)
        : extreme;
  }

  @Op
  public static Value nanargmax(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return position(x, nanmax(x, axis == null ? null : new int[] {axis}, true), axis, keepdims);
  }

  @Op
  public static Value nanargmin(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return position(x, nanmin(x, axis == null ? null : new int[] {axis}, true), axis, keepdims);
  }

  private static Value position(Value x, Value extreme, @Nullable Integer axis, boolean keepdims) {
    Value first = Sorting.argmax(x.isEqual(extreme), axis, keepdims);
    return first.unless(extreme.isNaN().reshape(first.dims()), -1);
  }

  @Op
  public static Value nanmean(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return roundedOnce(x.cast(Formulas.commonFloat(x)), a -> mean(a, a.isNaN(), axis, keepdims));
  }

  @Op
  public static Value nanvar(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return mean(Statistics.squaredSize(centred(x, axis)), x.isNaN(), axis, keepdims)
        .cast(Formulas.commonFloat(x).realPart());
  }

  @Op
  public static Value nanstd(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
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
    return Reductions.sum(missing.not().cast(DType.INT64), axis, keepdims);
  }

  private static Value mean(Value x, Value missing, int @Nullable [] axis, boolean keepdims) {
    Value count = present(missing, axis, keepdims);
    return Reductions.sum(x.unless(missing, 0), axis, keepdims).dividedBy(count.cast(x.dtype()));
  }
}
