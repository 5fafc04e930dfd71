package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/** The diagonals and triangles of matrices. */
@Ops(Family.INDEXING)
public final class Diagonals {

  private Diagonals() {}

  /**
   * Extracts a diagonal of the matrices that two axes span.
   *
   * @param x a tensor of any dtype and of rank 2 or more
   * @param offset the diagonal: 0, the default, is the main one, a positive one is above it and a
   *     negative one below
   * @param axis1 the axis of the rows, where a negative one counts from the end; 0 by default
   * @param axis2 the axis of the columns; 1 by default
   * @return a tensor of x's dtype without the two axes, and with the diagonal as a new last axis,
   *     which is empty if the offset is outside the matrix
   * @throws IllegalArgumentException if an axis is out of range, or the two are the same
   */
  @Op
  public static Value diagonal(
      Value x, @Default("0") long offset, @Default("0") int axis1, @Default("1") int axis2) {
    Value matrices = Reshaping.moveaxis(x, new int[] {axis1, axis2}, new int[] {-2, -1});
    long rows = matrices.dim(-2);
    long columns = matrices.dim(-1);
    long k = Math.max(-rows, Math.min(offset, columns));
    long count = k < 0 ? Math.min(rows + k, columns) : Math.min(rows, columns - k);
    return matrices
        .reshape(Shapes.splice(matrices.dims(), x.rank() - 2, 2, rows * columns))
        .slice(x.rank() - 2, k < 0 ? -k * columns : k, count, columns + 1);
  }

  /**
   * Extracts a diagonal of a matrix, or builds a diagonal matrix from a vector.
   *
   * @param x a matrix or a vector, of any dtype
   * @param k the diagonal: 0, the default, is the main one, a positive one is above it and a
   *     negative one below
   * @return in x's dtype, the diagonal of a matrix as a vector; or, for a vector of length n, a
   *     square matrix of side {@code n + |k|} with zeros elsewhere
   * @throws IllegalArgumentException if x's rank is not 1 or 2
   */
  @Op
  public static Value diag(Value x, @Default("0") long k) {
    Formulas.requireRank(x, 1, 2, "x");
    return x.rank() == 2 ? diagonal(x, k, 0, 1) : diagflat(x, k);
  }

  /**
   * Builds a square matrix that has the flattened tensor on a diagonal and zeros elsewhere.
   *
   * @param x a tensor of any shape and dtype, with n elements
   * @param k the diagonal: 0, the default, is the main one, a positive one is above it and a
   *     negative one below
   * @return a matrix of x's dtype and shape {@code [n + |k|, n + |k|]}
   * @throws IllegalArgumentException if the result would exceed the backend's largest tensor
   */
  @Op
  public static Value diagflat(Value x, @Default("0") long k) {
    long side = Shapes.sum(x.size(), Math.abs(Math.max(k, -Long.MAX_VALUE)));
    OpContext context = x.context();
    TensorType result = context.withinLimit(TensorType.of(x.dtype(), side, side));
    if (x.size() == 0) {
      return Constants.zeros(context, result);
    }
    Value zero = Constants.zeros(context, TensorType.of(x.dtype()));
    return diagonalMask(context, side, side, k, OpCode.EQUAL)
        .select(x.flatten().pad(new long[] {Math.max(0, k)}, new long[] {side}, zero), zero);
  }

  /**
   * Keeps the lower triangle of each matrix, and sets the elements above it to zero.
   *
   * @param x a tensor of any dtype and of shape {@code [..., rows, columns]}; a vector {@code [n]}
   *     is first broadcast to a square
   * @param k the highest diagonal to keep: 0, the default, is the main one, a positive one is above
   *     it and a negative one below
   * @return a tensor of x's shape and dtype, or {@code [n, n]} for a vector
   * @throws IllegalArgumentException if x is a scalar
   */
  @Op
  public static Value tril(Value x, @Default("0") long k) {
    return triangle(x, k, true);
  }

  /**
   * Keeps the upper triangle of each matrix, and sets the elements below it to zero.
   *
   * @param x a tensor of any dtype and of shape {@code [..., rows, columns]}; a vector {@code [n]}
   *     is first broadcast to a square
   * @param k the lowest diagonal to keep: 0, the default, is the main one, a positive one is above
   *     it and a negative one below
   * @return a tensor of x's shape and dtype, or {@code [n, n]} for a vector
   * @throws IllegalArgumentException if x is a scalar
   */
  @Op
  public static Value triu(Value x, @Default("0") long k) {
    return triangle(x, k, false);
  }

  private static Value triangle(Value x, long k, boolean lower) {
    if (x.rank() == 0) {
      throw invalid("needs a matrix, not " + x.type());
    }
    OpContext context = x.context();
    long rows = x.dim(x.rank() == 1 ? -1 : -2);
    TensorType result =
        context.withinLimit(x.rank() == 1 ? TensorType.of(x.dtype(), rows, rows) : x.type());
    if (result.size() == 0) {
      return Constants.zeros(context, result);
    }
    Value mask = diagonalMask(context, rows, x.dim(-1), k, lower ? OpCode.LESS_EQUAL : OpCode.LESS);
    Value zero = Constants.zeros(context, TensorType.of(x.dtype()));
    return lower ? mask.select(x, zero) : mask.select(zero, x);
  }

  /** Compares each column with its row plus k, in a matrix that is not empty. */
  static Value diagonalMask(OpContext context, long rows, long columns, long k, OpCode comparison) {
    Value diagonal =
        Constants.iota(context, Math.max(-rows, Math.min(k, columns)), rows).reshape(rows, 1);
    return Constants.iota(context, 0, columns).binary(comparison, diagonal);
  }
}
