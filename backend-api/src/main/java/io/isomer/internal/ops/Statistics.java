package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.arithmetic;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Means, variances and correlations. */
@Ops(Family.STATISTICS)
public final class Statistics {

  private Statistics() {}

  /**
   * Computes the arithmetic mean of the elements over some axes.
   *
   * <p>16-bit floats are added in float32 and rounded once. The mean of no elements is NaN.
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
  public static Value mean(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = Promotion.inexact(arithmetic(x.dtype()));
    Value terms = x.dtype().isInteger() ? Formulas.working(x, dtype) : x.cast(dtype);
    return terms.reduce(OpCode.MEAN, axes, keepdims).cast(dtype);
  }

  /**
   * Computes the population variance of the elements over some axes.
   *
   * <p>It divides by the number of elements n, as NumPy and Keras do, and not by n - 1 as PyTorch
   * does. The variance of no elements is NaN.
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
  public static Value var(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = Formulas.commonFloat(x);
    return squaredSize(centred(Formulas.working(x, dtype), axes))
        .reduce(OpCode.MEAN, axes, keepdims)
        .cast(dtype.realPart());
  }

  /**
   * Computes the population standard deviation of the elements over some axes.
   *
   * <p>It divides by the number of elements n, as NumPy and Keras do, and not by n - 1 as PyTorch
   * does. The gradient is 0 where the result is 0. Over no elements the result is NaN.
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
  public static Value std(
      Value x,
      @OneOrMany @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    int[] axes = Shapes.axes(axis, x.rank());
    Value centred = centred(Formulas.working(x, dtype), axes);
    Value count =
        Constants.scalar(x.context(), centred.dtype().realPart(), Shapes.count(x.type(), axes));
    return Formulas.rootMeanSquare(centred, axes, count)
        .reshape(Shapes.reduced(x.dims(), axes, keepdims))
        .cast(dtype.realPart());
  }

  /**
   * Computes the mean and the population variance of the elements over some axes.
   *
   * <p>The variance divides by the number of elements n, as NumPy and Keras do, and not by n - 1 as
   * PyTorch does. Over no elements the result is NaN.
   *
   * <pre>{@code
   * k.moments(k.array(new float[] {1, 3}), new int[] {0}); // mean 2 and variance 1
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axes the axes to reduce, where a negative one counts from the end; null reduces all
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a list of the mean and the variance, each of x's shape without the reduced axes and in
   *     x's dtype; bools and integers give float32, or float64 if they have 64 bits, and the
   *     variance of complex numbers is real
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds strings or
   *     float8
   */
  @Op(keras = "synchronized=false|true")
  public static List<Value> moments(
      Value x, int @Nullable [] axes, @Default("false") boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    Value wide = Formulas.working(x, dtype);
    return List.of(
        mean(wide, axes, keepdims).cast(dtype), var(wide, axes, keepdims).cast(dtype.realPart()));
  }

  /**
   * Computes the weighted mean of the elements over some axes.
   *
   * <p>This is {@code sum(x * weights) / sum(weights)}. Weights that add up to 0 give NaN or an
   * infinity, where NumPy throws.
   *
   * <pre>{@code
   * k.average(k.array(new float[] {1, 5}), null, k.array(new float[] {3, 1})); // 2
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param axis the axis or axes to reduce, where a negative one counts from the end; null, the
   *     default, reduces all
   * @param weights a tensor of x's shape, or of the shape of the reduced axes in the order given;
   *     null, the default, weights all elements equally
   * @return a tensor of x's shape without the reduced axes, in the promoted dtype of x and the
   *     weights; bools and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if an axis is out of range or repeated, the weights have
   *     neither shape, or a tensor holds strings or float8
   */
  @Op
  public static Value average(
      Value x, @Default("null") int @Nullable [] axis, @Default("null") @Nullable Value weights) {
    if (weights == null) {
      return mean(x, axis, false);
    }
    DType dtype = Formulas.commonFloat(x, weights);
    int[] axes = Shapes.axes(axis, x.rank());
    Value shares = weights.cast(Formulas.workingType(dtype, x, weights));
    if (!weights.type().hasShapeOf(x.type())) {
      int[] asGiven = axis == null ? axes : Shapes.distinctAxes(axis, x.rank());
      shares = Formulas.alongAxes(shares, x, asGiven, "weights");
    }
    Value total = x.cast(shares.dtype()).times(shares).reduce(OpCode.SUM, axes, false);
    return total
        .dividedBy(shares.broadcastTo(x.dims()).reduce(OpCode.SUM, axes, false))
        .cast(dtype);
  }

  /**
   * Computes the Pearson correlation coefficients between the rows of a matrix.
   *
   * <p>The coefficients are clipped to the range from -1 to 1. A constant row has no defined
   * correlation: it gives NaN, or rounding noise if its mean is inexact, as in NumPy.
   *
   * @param x a real matrix of shape (variables, observations), or a vector for one variable
   * @return a matrix of shape (variables, variables), or a scalar for one variable, in x's dtype;
   *     bools and integers give float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if x is neither a vector nor a matrix, or holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value corrcoef(Value x) {
    Formulas.requireRank(x, 1, 2, "x");
    DType dtype = Checks.real(Formulas.commonFloat(x));
    int[] axes = {1};
    Value centred = centred(Formulas.working(x, dtype).reshape(Shapes.withRank(x.dims(), 2)), axes);
    Value rows = centred.dividedBy(Formulas.rootMeanSquare(centred, axes, centred.constant(1)));
    Value products = PiecewiseActivations.hardTanh(rows.matmul(rows.transposed())).cast(dtype);
    return products.size() == 1 ? products.reshape() : products;
  }

  private static Value centred(Value x, int[] axes) {
    return x.minus(x.reduce(OpCode.MEAN, axes, true));
  }

  static Value squaredSize(Value x) {
    return x.dtype().isComplex()
        ? squaredSize(x.unary(OpCode.REAL)).plus(squaredSize(x.unary(OpCode.IMAG)))
        : x.times(x);
  }
}
