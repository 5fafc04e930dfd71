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

  /**
   * Computes the sum of the elements over some axes.
   *
   * <p>Integers wrap on overflow, and 16-bit floats are added in float32 and rounded once. The sum
   * of no elements is 0.
   *
   * <pre>{@code
   * k.sum(k.array(new int[][] {{1, 2}, {3, 4}}), 0); // [4, 6]
   * }</pre>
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
  public static Value sum(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return x.cast(Promotion.accumulated(arithmetic(x.dtype()))).reduce(OpCode.SUM, axes, keepdims);
  }

  /**
   * Computes the product of the elements over some axes.
   *
   * <p>Integers wrap on overflow, and 16-bit floats are multiplied in float32 and rounded once. The
   * product of no elements is 1.
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @param dtype the dtype that x is cast to first, and that of the result; null, the default,
   *     chooses it from x's
   * @return a tensor of x's shape without the reduced axes, by default in x's dtype, where bool,
   *     int8 and int16 give int32, and uint8 and uint16 give uint32
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x or the dtype is
   *     string or float8
   */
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

  /**
   * Finds the largest of an initial value and the elements over some axes.
   *
   * <p>The initial value takes part in every result, so a reduced axis may be empty. The result is
   * NaN if any of the elements is.
   *
   * @param x a real tensor of any shape
   * @param axis the axes to reduce, where a negative one counts from the end; null reduces all
   * @param keepdims whether each reduced axis stays, with length 1
   * @param initial the lower bound of the result, converted to x's dtype, so an integer dtype drops
   *     its fraction
   * @return a tensor of x's shape without the reduced axes, in x's dtype
   * @throws IllegalArgumentException if an axis is out of range or repeated, initial does not fit
   *     x's dtype, or x holds complex numbers, strings or float8
   */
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

  /**
   * Finds the smallest of an initial value and the elements over some axes.
   *
   * <p>The initial value takes part in every result, so a reduced axis may be empty. The result is
   * NaN if any of the elements is.
   *
   * @param x a real tensor of any shape
   * @param axis the axes to reduce, where a negative one counts from the end; null reduces all
   * @param keepdims whether each reduced axis stays, with length 1
   * @param initial the upper bound of the result, converted to x's dtype, so an integer dtype drops
   *     its fraction
   * @return a tensor of x's shape without the reduced axes, in x's dtype
   * @throws IllegalArgumentException if an axis is out of range or repeated, initial does not fit
   *     x's dtype, or x holds complex numbers, strings or float8
   */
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

  /**
   * Finds the largest element over some axes. This is another name for {@code max}.
   *
   * <p>The result is NaN if any of the elements is; {@code nanmax} skips NaN. Elements that tie
   * share the gradient evenly.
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
  public static Value amax(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return comparable(x, axes).reduce(OpCode.MAX, axes, keepdims);
  }

  /**
   * Finds the smallest element over some axes. This is another name for {@code min}.
   *
   * <p>The result is NaN if any of the elements is; {@code nanmin} skips NaN. Elements that tie
   * share the gradient evenly.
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
  public static Value amin(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return comparable(x, axes).reduce(OpCode.MIN, axes, keepdims);
  }

  /**
   * Computes the range of the elements over some axes: the maximum minus the minimum ("peak to
   * peak").
   *
   * <p>The result is NaN if any of the elements is. A range too large for a signed integer dtype
   * wraps, as in NumPy.
   *
   * @param x a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype
   * @throws IllegalArgumentException if an axis is out of range or repeated, a reduced axis is
   *     empty, or x holds bools, complex numbers, strings or float8
   */
  @Op
  public static Value ptp(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    Checks.notBool(x.dtype());
    return amax(x, axis, keepdims).minus(amin(x, axis, keepdims));
  }

  /**
   * Tests whether all elements are true over some axes.
   *
   * <p>Any number but 0 counts as true, NaN included. Over no elements the result is true.
   *
   * @param x a bool or numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a bool tensor of x's shape without the reduced axes
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings
   */
  @Op
  public static Value all(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return Logic.truth(x).reduce(x.size() == 0 ? OpCode.PROD : OpCode.MIN, axes, keepdims);
  }

  /**
   * Tests whether any element is true over some axes.
   *
   * <p>Any number but 0 counts as true, NaN included. Over no elements the result is false.
   *
   * @param x a bool or numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a bool tensor of x's shape without the reduced axes
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings
   */
  @Op
  public static Value any(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    return Logic.truth(x).reduce(x.size() == 0 ? OpCode.SUM : OpCode.MAX, axes, keepdims);
  }

  /**
   * Counts the elements that are not 0 over some axes.
   *
   * <p>NaN and true are counted.
   *
   * @param x a bool or numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @return an int32 tensor of x's shape without the reduced axes
   * @throws IllegalArgumentException if an axis is out of range or repeated, the reduced axes hold
   *     more elements than an int32 can count, or x holds strings
   */
  @Op
  public static Value countNonzero(Value x, @Default("null") int @Nullable [] axis) {
    Checks.indexable(Shapes.count(x.type(), Shapes.axes(axis, x.rank())));
    return sum(Logic.truth(x), axis, false);
  }

  /**
   * Computes {@code log(sum(exp(x)))} over some axes, without overflow.
   *
   * <p>Over no elements, or only -inf, the result is -inf. An element of -inf gets a gradient of 0,
   * so it can serve as a mask.
   *
   * @param x a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of x's shape without the reduced axes, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds complex
   *     numbers, strings or float8
   */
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
