package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import org.jspecify.annotations.Nullable;

/** The norms of vectors and matrices. */
@Ops(Family.LINALG)
public final class Norms {

  private Norms() {}

  /**
   * Computes a vector norm over one axis, or a matrix norm over two, as NumPy's does.
   *
   * <p>With neither an order nor an axis, it is the Euclidean norm of all the elements. The
   * Euclidean norm does not overflow before its result does, and its gradient is 0 where it is 0.
   *
   * <pre>{@code
   * k.linalg().norm(k.array(new float[][] {{3, 4}, {0, -2}}), 1, new int[] {-1}, false); // [7, 2]
   * }</pre>
   *
   * @param x a real or complex tensor
   * @param ord for vectors, any p, where 0 counts the non-zero elements and the infinities give the
   *     largest and smallest absolute value; for matrices, 1 (largest absolute column sum), 2
   *     (largest singular value), infinity (largest absolute row sum), their negatives for the
   *     smallest, {@code "fro"} or {@code "nuc"}; null, the default, is Euclidean or Frobenius
   * @param axis one axis of vectors, or the row and column axes of matrices, where a negative one
   *     counts from the end; null, the default, means all axes
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a real tensor of x's shape without the reduced axes, in the precision of x's dtype
   *     (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if an axis is out of range or repeated, there is no norm of
   *     that order over that many axes, or x holds strings or float8
   */
  @Op
  public static Value norm(
      Value x,
      @Default("null") @Nullable Number ord,
      @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return ofOrder(x, ord, axis, keepdims);
  }

  /**
   * Computes a vector norm over one axis, or a matrix norm over two, as NumPy's does.
   *
   * <p>With neither an order nor an axis, it is the Euclidean norm of all the elements. The
   * Euclidean norm does not overflow before its result does, and its gradient is 0 where it is 0.
   *
   * <pre>{@code
   * k.linalg().norm(k.array(new float[][] {{3, 4}, {0, -2}}), 1, new int[] {-1}, false); // [7, 2]
   * }</pre>
   *
   * @param x a real or complex tensor
   * @param ord for vectors, any p, where 0 counts the non-zero elements and the infinities give the
   *     largest and smallest absolute value; for matrices, 1 (largest absolute column sum), 2
   *     (largest singular value), infinity (largest absolute row sum), their negatives for the
   *     smallest, {@code "fro"} or {@code "nuc"}; null, the default, is Euclidean or Frobenius
   * @param axis one axis of vectors, or the row and column axes of matrices, where a negative one
   *     counts from the end; null, the default, means all axes
   * @param keepdims whether each reduced axis stays, with length 1; false by default
   * @return a real tensor of x's shape without the reduced axes, in the precision of x's dtype
   *     (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if an axis is out of range or repeated, there is no norm of
   *     that order over that many axes, or x holds strings or float8
   */
  @Op
  public static Value norm(
      Value x,
      String ord,
      @Default("null") int @Nullable [] axis,
      @Default("false") boolean keepdims) {
    return ofOrder(x, ord, axis, keepdims);
  }

  private static Value ofOrder(
      Value x, @Nullable Object ord, int @Nullable [] axis, boolean keepdims) {
    DType dtype = Formulas.commonFloat(x);
    Value wide = Formulas.working(x.cast(dtype));
    int[] given = axis == null ? Shapes.axes(null, x.rank()) : Shapes.distinctAxes(axis, x.rank());
    int[] axes = Shapes.axes(given, x.rank());
    Value kept;
    if ((ord == null && (axis == null || axes.length == 2))
        || (axes.length == 2 && "fro".equals(ord))) {
      kept = ofVectors(wide, 2, axes);
    } else if (axes.length == 1
        && (ord == null || (ord instanceof Number order && !Double.isNaN(order.doubleValue())))) {
      kept = ofVectors(wide, ord == null ? 2 : ((Number) ord).doubleValue(), axes);
    } else if (axes.length == 2 && ord != null) {
      kept = ofMatrices(Reshaping.moveaxis(wide, given, new int[] {-2, -1}), ord);
    } else {
      throw invalid("there is no norm of order " + ord + " over " + axes.length + " axes");
    }
    return kept.reshape(Shapes.reduced(x.dims(), axes, keepdims)).cast(dtype.realPart());
  }

  /** With the axes kept. Dividing by the largest element keeps the powers in range. */
  static Value ofVectors(Value x, double order, int[] axes) {
    Value sizes = Signs.abs(x);
    if (order == 0 || order == 1) {
      return (order == 1 ? sizes : Logic.truth(x).cast(sizes.dtype()))
          .reduce(OpCode.SUM, axes, true);
    }
    if (Double.isInfinite(order)) {
      return extreme(sizes, order, axes);
    }
    Value largest = sizes.size() == 0 ? sizes.constant(1) : extreme(sizes.detached(), order, axes);
    Value scale = largest.unless(largest.isGreater(0).and(largest.isFinite()).not(), 1);
    Value shares = sizes.dividedBy(scale);
    if (order == 2) {
      return Formulas.root(shares.times(shares).reduce(OpCode.SUM, axes, true)).times(scale);
    }
    Value total =
        shares.binary(OpCode.POWER, shares.constant(order)).reduce(OpCode.SUM, axes, true);
    Value zero = total.isEqual(0);
    return total
        .unless(zero, 1)
        .binary(OpCode.POWER, total.constant(1 / order))
        .times(scale)
        .unless(zero, order > 0 ? 0 : Double.POSITIVE_INFINITY);
  }

  private static Value extreme(Value sizes, double order, int[] axes) {
    return order < 0
        ? Reductions.amin(sizes, axes, true)
        : sizes.size() == 0
            ? sizes.reduce(OpCode.SUM, axes, true)
            : sizes.reduce(OpCode.MAX, axes, true);
  }

  private static Value ofMatrices(Value x, Object ord) {
    double order = ord instanceof Number number ? number.doubleValue() : Double.NaN;
    int[] last = {x.rank() - 2};
    if (ord.equals("nuc") || Math.abs(order) == 2) {
      Value values = Decompositions.svd(x, false, false).get(0);
      return ord.equals("nuc") ? values.sum(-1) : extreme(values, order, last);
    }
    if (Math.abs(order) != 1 && !Double.isInfinite(order)) {
      throw invalid("there is no norm of order " + ord + " for matrices");
    }
    return extreme(Signs.abs(x).sum(Double.isInfinite(order) ? -1 : -2), order, last);
  }
}
