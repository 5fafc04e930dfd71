package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.QuantileMethod;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Medians, quantiles and percentiles. */
@Ops(Family.STATISTICS)
public final class Quantiles {

  private Quantiles() {}

  /**
   * Computes the median of the elements over some axes.
   *
   * <p>An even number of elements gives the mean of the middle two, as in NumPy. The result is NaN
   * if there are no elements or any is NaN; {@code nanmedian} skips NaN.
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
  public static Value median(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return quantile(x, scalar(x, 0.5), axis, QuantileMethod.LINEAR, keepdims);
  }

  /**
   * Computes the median of the elements over some axes, ignoring NaN.
   *
   * <p>An even number of elements gives the mean of the middle two. The result is NaN if there are
   * no elements, or only NaN.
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
  public static Value nanmedian(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return nanquantile(x, scalar(x, 0.5), axis, QuantileMethod.LINEAR, keepdims);
  }

  /**
   * Computes the q-th quantiles of the elements over some axes.
   *
   * <p>A quantile lies at index {@code q * (n - 1)} of the n sorted elements. The result is NaN if
   * there are no elements or any is NaN; {@code nanquantile} skips NaN.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {1, 2, 3});
   * k.quantile(x, k.array(new double[] {0.25, 0.5})); // [1.5, 2]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param q the quantiles to compute, from 0 to 1: a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param method what to return for a quantile that falls between two elements: {@code LINEAR},
   *     the default, interpolates, and the others are {@code LOWER}, {@code HIGHER}, {@code
   *     MIDPOINT} and {@code NEAREST}
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of q's shape followed by x's shape without the reduced axes, in x's dtype;
   *     with every method, bools and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an element of q is NaN or not from 0 to 1, an axis is out
   *     of range or repeated, or x or q holds complex numbers, strings or float8
   */
  @Op
  public static Value quantile(
      Value x,
      Value q,
      @Default("null") int @Nullable [] axis,
      @Default("QuantileMethod.LINEAR") QuantileMethod method,
      @Default("false") boolean keepdims) {
    return of(x, q, 1, axis, method, keepdims, false);
  }

  /**
   * Computes the q-th quantile of all elements.
   *
   * <p>A quantile that falls between two elements is interpolated linearly. The result is NaN if
   * there are no elements or any is NaN; {@code nanquantile} skips NaN.
   *
   * @param x a real tensor of any shape
   * @param q the quantile to compute, from 0 to 1, where 0.5 gives the median
   * @return a tensor of q's shape, so a scalar for a number, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if q is NaN or not from 0 to 1, or x holds complex numbers,
   *     strings or float8
   */
  @Op(byName = false)
  public static Value quantile(Value x, double q) {
    return quantile(x, scalar(x, q), null, QuantileMethod.LINEAR, false);
  }

  /**
   * Computes the q-th quantiles of the elements over some axes, ignoring NaN.
   *
   * <p>A quantile lies at index {@code q * (n - 1)} of the n sorted elements that are not NaN. The
   * result is NaN if there are no elements, or only NaN.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {1, 2, 3, Float.NaN});
   * k.nanquantile(x, k.array(new double[] {0.25, 0.5})); // [1.5, 2]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param q the quantiles to compute, from 0 to 1: a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param method what to return for a quantile that falls between two elements: {@code LINEAR},
   *     the default, interpolates, and the others are {@code LOWER}, {@code HIGHER}, {@code
   *     MIDPOINT} and {@code NEAREST}
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of q's shape followed by x's shape without the reduced axes, in x's dtype;
   *     with every method, bools and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an element of q is NaN or not from 0 to 1, an axis is out
   *     of range or repeated, or x or q holds complex numbers, strings or float8
   */
  @Op
  public static Value nanquantile(
      Value x,
      Value q,
      @Default("null") int @Nullable [] axis,
      @Default("QuantileMethod.LINEAR") QuantileMethod method,
      @Default("false") boolean keepdims) {
    return of(x, q, 1, axis, method, keepdims, true);
  }

  /**
   * Computes the q-th quantile of all elements, ignoring NaN.
   *
   * <p>A quantile that falls between two elements is interpolated linearly. The result is NaN if
   * there are no elements, or only NaN.
   *
   * @param x a real tensor of any shape
   * @param q the quantile to compute, from 0 to 1, where 0.5 gives the median
   * @return a tensor of q's shape, so a scalar for a number, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if q is NaN or not from 0 to 1, or x holds complex numbers,
   *     strings or float8
   */
  @Op(byName = false)
  public static Value nanquantile(Value x, double q) {
    return nanquantile(x, scalar(x, q), null, QuantileMethod.LINEAR, false);
  }

  /**
   * Computes the q-th percentiles of the elements over some axes.
   *
   * <p>A percentile lies at index {@code q / 100 * (n - 1)} of the n sorted elements. The result is
   * NaN if there are no elements or any is NaN; {@code nanpercentile} skips NaN.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {1, 2, 3});
   * k.percentile(x, k.array(new double[] {25, 50})); // [1.5, 2]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param q the percentiles to compute, from 0 to 100: a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param method what to return for a percentile that falls between two elements: {@code LINEAR},
   *     the default, interpolates, and the others are {@code LOWER}, {@code HIGHER}, {@code
   *     MIDPOINT} and {@code NEAREST}
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of q's shape followed by x's shape without the reduced axes, in x's dtype;
   *     with every method, bools and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an element of q is NaN or not from 0 to 100, an axis is out
   *     of range or repeated, or x or q holds complex numbers, strings or float8
   */
  @Op
  public static Value percentile(
      Value x,
      Value q,
      @Default("null") int @Nullable [] axis,
      @Default("QuantileMethod.LINEAR") QuantileMethod method,
      @Default("false") boolean keepdims) {
    return of(x, q, 100, axis, method, keepdims, false);
  }

  /**
   * Computes the q-th percentile of all elements.
   *
   * <p>A percentile that falls between two elements is interpolated linearly. The result is NaN if
   * there are no elements or any is NaN; {@code nanpercentile} skips NaN.
   *
   * @param x a real tensor of any shape
   * @param q the percentile to compute, from 0 to 100, where 50 gives the median
   * @return a tensor of q's shape, so a scalar for a number, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if q is NaN or not from 0 to 100, or x holds complex numbers,
   *     strings or float8
   */
  @Op(byName = false)
  public static Value percentile(Value x, double q) {
    return percentile(x, scalar(x, q), null, QuantileMethod.LINEAR, false);
  }

  /**
   * Computes the q-th percentiles of the elements over some axes, ignoring NaN.
   *
   * <p>A percentile lies at index {@code q / 100 * (n - 1)} of the n sorted elements that are not
   * NaN. The result is NaN if there are no elements, or only NaN.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {1, 2, 3, Float.NaN});
   * k.nanpercentile(x, k.array(new double[] {25, 50})); // [1.5, 2]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param q the percentiles to compute, from 0 to 100: a real tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param method what to return for a percentile that falls between two elements: {@code LINEAR},
   *     the default, interpolates, and the others are {@code LOWER}, {@code HIGHER}, {@code
   *     MIDPOINT} and {@code NEAREST}
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a tensor of q's shape followed by x's shape without the reduced axes, in x's dtype;
   *     with every method, bools and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an element of q is NaN or not from 0 to 100, an axis is out
   *     of range or repeated, or x or q holds complex numbers, strings or float8
   */
  @Op
  public static Value nanpercentile(
      Value x,
      Value q,
      @Default("null") int @Nullable [] axis,
      @Default("QuantileMethod.LINEAR") QuantileMethod method,
      @Default("false") boolean keepdims) {
    return of(x, q, 100, axis, method, keepdims, true);
  }

  /**
   * Computes the q-th percentile of all elements, ignoring NaN.
   *
   * <p>A percentile that falls between two elements is interpolated linearly. The result is NaN if
   * there are no elements, or only NaN.
   *
   * @param x a real tensor of any shape
   * @param q the percentile to compute, from 0 to 100, where 50 gives the median
   * @return a tensor of q's shape, so a scalar for a number, in x's dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if q is NaN or not from 0 to 100, or x holds complex numbers,
   *     strings or float8
   */
  @Op(byName = false)
  public static Value nanpercentile(Value x, double q) {
    return nanpercentile(x, scalar(x, q), null, QuantileMethod.LINEAR, false);
  }

  private static Value scalar(Value x, double q) {
    return Constants.scalar(x.context(), DType.FLOAT64, q);
  }

  private static Value share(Value q, int whole) {
    Checks.real(q.dtype());
    Value given = q.cast(DType.FLOAT64);
    Value inside =
        given.unless(given.isNaN(), 0).unless(given.isLess(0), 0).unless(given.isGreater(whole), 0);
    Guards.throwIfAny(inside.isEqual(given).not(), "q must be from 0 to " + whole);
    return inside.dividedBy(whole);
  }

  private static Value of(
      Value x,
      Value q,
      int whole,
      int @Nullable [] axis,
      QuantileMethod method,
      boolean keepdims,
      boolean skipsNaN) {
    Value shares = share(q, whole);
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = Promotion.inexact(Checks.real(x.dtype()));
    long[] dims = Shapes.splice(Shapes.reduced(x.dims(), axes, keepdims), 0, 0, q.dims());
    if (x.size() == 0 || q.size() == 0) {
      return Constants.full(x.context(), TensorType.of(dtype, dims), Double.NaN);
    }
    long length = Shapes.count(x.type(), axes);
    int[] order =
        IntStream.concat(
                IntStream.range(0, x.rank()).filter(i -> Arrays.binarySearch(axes, i) < 0),
                Arrays.stream(axes))
            .toArray();
    Value sorted = Sorting.sort(x.transpose(order).reshape(x.size() / length, length), 1);
    Value present = sorted.isNaN().not().cast(DType.FLOAT64).sum(1).withAxis(1);
    Value exact = shares.reshape(1, q.size()).times(present.plus(-1).maximum(shares.constant(0)));
    Value position = method == QuantileMethod.LINEAR ? exact : intended(exact, q.dtype());
    Function<OpCode, Value> at =
        rounding ->
            sorted.takeAlongAxis(position.unary(rounding).cast(DType.INT64), 1).cast(DType.FLOAT64);
    Value values =
        switch (method) {
          case LOWER -> at.apply(OpCode.FLOOR);
          case HIGHER -> at.apply(OpCode.CEIL);
          case NEAREST -> at.apply(OpCode.ROUND);
          case MIDPOINT -> between(at.apply(OpCode.FLOOR), at.apply(OpCode.CEIL), scalar(x, 0.5));
          case LINEAR ->
              between(
                  at.apply(OpCode.FLOOR),
                  at.apply(OpCode.CEIL),
                  position.minus(position.unary(OpCode.FLOOR)));
        };
    return (skipsNaN ? values : values.unless(present.isLess(length), Double.NaN))
        .cast(dtype)
        .transposed()
        .reshape(dims);
  }

  /**
   * A float32 0.7 is a little under seven tenths, which must not pick the element before. A
   * position that is within q's rounding of an element, or of the middle between two, is taken to
   * be there.
   */
  private static Value intended(Value position, DType q) {
    if (!q.isFloat() || q == DType.FLOAT64) {
      return position;
    }
    double rounding = q == DType.FLOAT32 ? 0x1p-24 : q == DType.FLOAT16 ? 0x1p-11 : 0x1p-8;
    Value nearest = position.times(2).unary(OpCode.ROUND).times(0.5);
    Value slack = position.times(rounding).minimum(position.constant(0.125));
    return position.minus(nearest).abs().isAtMost(slack).select(nearest, position);
  }

  /**
   * The difference keeps equal neighbours exact; the weighted sum serves where that is not finite.
   */
  private static Value between(Value low, Value high, Value share) {
    Value rise = high.minus(low);
    Value weighted = low.times(share.negative().plus(1)).plus(high.times(share));
    return rise.isFinite()
        .select(low.plus(rise.times(share)), low.isEqual(high).select(low, weighted));
  }
}
