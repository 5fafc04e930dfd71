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

  @Op
  public static Value diag(Value x, @Default("0") long k) {
    Formulas.requireRank(x, 1, 2, "x");
    return x.rank() == 2 ? diagonal(x, k, 0, 1) : diagflat(x, k);
  }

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

  @Op
  public static Value tril(Value x, @Default("0") long k) {
    return triangle(x, k, true);
  }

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
        Constants.counting(context, Math.max(-rows, Math.min(k, columns)), rows).reshape(rows, 1);
    return Constants.counting(context, 0, columns).binary(comparison, diagonal);
  }
}
