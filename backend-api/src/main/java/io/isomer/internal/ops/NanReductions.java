package io.isomer.internal.ops;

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

  /**
   * Computes the sum of the elements over some axes, counting NaN as 0.
   *
   * <p>The result is 0 if there are no elements, or only NaN. Integers wrap on overflow. A NaN gets
   * a gradient of 0.
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype; bool, int8 and int16 give
   *     int32, and uint8 and uint16 give uint32
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings or
   *     float8
   */
  @Op
  public static Value nansum(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return Reductions.sum(without(x, 0), axis, keepdims);
  }

  /**
   * Computes the product of the elements over some axes, counting NaN as 1.
   *
   * <p>The result is 1 if there are no elements, or only NaN. Integers wrap on overflow. A NaN gets
   * a gradient of 0.
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype; bool, int8 and int16 give
   *     int32, and uint8 and uint16 give uint32
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings or
   *     float8
   */
  @Op
  public static Value nanprod(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return Reductions.prod(without(x, 1), axis, keepdims, null);
  }

  /**
   * Computes the cumulative sum of the elements along an axis, counting NaN as 0.
   *
   * <p>Unlike in NumPy, narrow integers are not widened, and they wrap on overflow: pass a wider
   * dtype if they may.
   *
   * <pre>{@code
   * k.nancumsum(k.array(new float[] {1, Float.NaN, 3})); // [1, 1, 4]
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis to run along, where a negative one counts from the end; null, the default,
   *     flattens x first
   * @param dtype the dtype that x is cast to first; null, the default, keeps x's
   * @return a tensor of x's shape, or a vector if there is no axis, in the given dtype or else x's;
   *     bool gives int32
   * @throws IllegalArgumentException if the axis is out of range, or x or the dtype is string or
   *     float8
   */
  @Op
  public static Value nancumsum(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    return Accumulations.cumsum(without(x, 0), axis, dtype);
  }

  /**
   * Computes the cumulative product of the elements along an axis, counting NaN as 1.
   *
   * <p>Unlike in NumPy, narrow integers are not widened, and they wrap on overflow: pass a wider
   * dtype if they may.
   *
   * <pre>{@code
   * k.nancumprod(k.array(new float[] {2, Float.NaN, 3})); // [2, 2, 6]
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis to run along, where a negative one counts from the end; null, the default,
   *     flattens x first
   * @param dtype the dtype that x is cast to first; null, the default, keeps x's
   * @return a tensor of x's shape, or a vector if there is no axis, in the given dtype or else x's;
   *     bool gives int32
   * @throws IllegalArgumentException if the axis is out of range, or x or the dtype is string or
   *     float8
   */
  @Op
  public static Value nancumprod(
      Value x, @Default("null") @Nullable Integer axis, @Default("null") @Nullable DType dtype) {
    return Accumulations.cumprod(without(x, 1), axis, dtype);
  }

  /**
   * Finds the largest element over some axes, ignoring NaN.
   *
   * <p>The result is NaN only where all elements are. Elements that tie share the gradient evenly.
   *
   * @param x a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype
   * @throws IllegalArgumentException if an axis is out of range or repeated, a reduced axis is
   *     empty, or x holds complex numbers, strings or float8
   */
  @Op
  public static Value nanmax(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return orNaN(
        Reductions.amax(without(x, Double.NEGATIVE_INFINITY), axis, keepdims), x, axis, keepdims);
  }

  /**
   * Finds the smallest element over some axes, ignoring NaN.
   *
   * <p>The result is NaN only where all elements are. Elements that tie share the gradient evenly.
   *
   * @param x a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype
   * @throws IllegalArgumentException if an axis is out of range or repeated, a reduced axis is
   *     empty, or x holds complex numbers, strings or float8
   */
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

  /**
   * Finds the index of the largest element along an axis, ignoring NaN.
   *
   * <p>Ties go to the first. Where all elements are NaN the index is -1, whereas NumPy throws.
   *
   * @param x a real tensor of any shape
   * @param axis the axis to search, where a negative one counts from the end; null, the default,
   *     searches the flattened tensor
   * @param keepdims whether the searched axis stays, with length 1; false by default
   * @return the int32 indices, in x's shape without the axis; with no axis, one index into the
   *     flattened tensor
   * @throws IllegalArgumentException if the axis is out of range, empty or too long for int32
   *     indices, or x holds complex numbers, strings or float8
   */
  @Op
  public static Value nanargmax(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return position(x, nanmax(x, axis == null ? null : new int[] {axis}, true), axis, keepdims);
  }

  /**
   * Finds the index of the smallest element along an axis, ignoring NaN.
   *
   * <p>Ties go to the first. Where all elements are NaN the index is -1, whereas NumPy throws.
   *
   * @param x a real tensor of any shape
   * @param axis the axis to search, where a negative one counts from the end; null, the default,
   *     searches the flattened tensor
   * @param keepdims whether the searched axis stays, with length 1; false by default
   * @return the int32 indices, in x's shape without the axis; with no axis, one index into the
   *     flattened tensor
   * @throws IllegalArgumentException if the axis is out of range, empty or too long for int32
   *     indices, or x holds complex numbers, strings or float8
   */
  @Op
  public static Value nanargmin(
      Value x, @Default("null") @Nullable Integer axis, @Default("false") boolean keepdims) {
    return position(x, nanmin(x, axis == null ? null : new int[] {axis}, true), axis, keepdims);
  }

  private static Value position(Value x, Value extreme, @Nullable Integer axis, boolean keepdims) {
    Value first = Sorting.argmax(x.isEqual(extreme), axis, keepdims);
    return first.unless(extreme.isNaN().reshape(first.dims()), -1);
  }

  /**
   * Computes the arithmetic mean of the elements over some axes, ignoring NaN.
   *
   * <p>It divides by the number of elements that are not NaN. The result is NaN if there are no
   * elements, or only NaN. A NaN gets a gradient of 0.
   *
   * <pre>{@code
   * k.nanmean(k.array(new float[] {1, Float.NaN, 3})); // 2
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings or
   *     float8
   */
  @Op
  public static Value nanmean(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    Value wide = Formulas.working(x, dtype);
    return mean(wide, wide.isNaN(), axis, keepdims).cast(dtype);
  }

  /**
   * Computes the population variance of the elements over some axes, ignoring NaN.
   *
   * <p>It divides by the number n of elements that are not NaN, and not by n - 1. The result is NaN
   * if there are no elements, or only NaN. A NaN gets a gradient of 0.
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits, and complex numbers give the dtype of their parts
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings or
   *     float8
   */
  @Op
  public static Value nanvar(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return mean(Statistics.squaredSize(centred(x, axis)), x.isNaN(), axis, keepdims)
        .cast(Formulas.commonFloat(x).realPart());
  }

  /**
   * Computes the population standard deviation of the elements over some axes, ignoring NaN.
   *
   * <p>It divides by the number n of elements that are not NaN, and not by n - 1. The result is NaN
   * if there are no elements, or only NaN. The gradient is 0 where the result is 0.
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits, and complex numbers give the dtype of their parts
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings or
   *     float8
   */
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
