package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.List;

/** Helpers for linear algebra on batches of matrices. */
public final class Matrices {
  private Matrices() {}

  public static Value conj(Value x) {
    return x.dtype().isComplex()
        ? x.unary(OpCode.REAL).binary(OpCode.COMPLEX, x.unary(OpCode.IMAG).negative())
        : x;
  }

  public static Value adjoint(Value x) {
    return conj(x).transposed();
  }

  /** Float64, or complex128 for a complex dtype. */
  public static DType widest(DType dtype) {
    return dtype.isComplex() ? DType.COMPLEX128 : DType.FLOAT64;
  }

  /**
   * For a derivative that does not exist: NaN for each matrix in which x has a flagged element that
   * is not 0, and else 0. It is linear, by way of an overflow, so its gradient behaves alike: NaN
   * in the flagged elements unless the cotangent is 0. The last two axes of the result are 1.
   */
  public static Value nanUnlessZero(Value x, Value flags) {
    Value huge = Constants.scalar(x.context(), DType.FLOAT64, Double.MAX_VALUE).onlyWhere(flags);
    Value wide = x.onlyWhere(flags).cast(widest(x.dtype()));
    Value parts =
        x.dtype().isComplex()
            ? wide.unary(OpCode.REAL).plus(wide.unary(OpCode.IMAG).times(Math.E))
            : wide;
    int[] axes = {parts.rank() - 2, parts.rank() - 1};
    Value total = parts.times(huge).times(huge).reduce(OpCode.SUM, axes, true);
    Value any = huge.broadcastTo(parts.dims()).reduce(OpCode.MAX, axes, true);
    return total.minus(total).times(any).times(any).cast(x.dtype());
  }

  private static Value indices(Value x, int axis) {
    return Constants.iota(x.context(), 0, x.dim(axis));
  }

  private static Value belowDiagonal(Value x) {
    return indices(x, -1).isLess(indices(x, -2).withAxis(1));
  }

  static Value onDiagonal(Value x) {
    return indices(x, -1).isEqual(indices(x, -2).withAxis(1));
  }

  public static Value upper(Value x) {
    return x.unless(belowDiagonal(x), 0);
  }

  public static Value strictlyLower(Value x) {
    return x.onlyWhere(belowDiagonal(x));
  }

  public static Value unitLower(Value x) {
    return strictlyLower(x).unless(onDiagonal(x), 1);
  }

  public static Value identityLike(Value x) {
    return onDiagonal(x).cast(x.dtype());
  }

  /** Of square matrices. */
  public static Value diagonal(Value x) {
    return flat(x).slice(x.rank() - 2, 0, x.dim(-1), x.dim(-1) + 1);
  }

  private static Value flat(Value x) {
    return x.reshape(Shapes.splice(x.dims(), x.rank() - 2, 2, x.dim(-2) * x.dim(-1)));
  }

  /** Runs a factorization. The values of {@code EIGH} and {@code SVD} have the dtype of x. */
  public static List<Value> factors(OpCode code, Value x) {
    return x.context().applyAll(code, OpContext.NONE, x);
  }

  /** The leading axes of both are the same. */
  public static Value solveTriangle(Value a, Value b, boolean lower) {
    return b.context().apply(OpCode.TRIANGULAR_SOLVE, new Attributes.Triangle(lower), a, b);
  }

  /** Solves by the results of {@code LU}. */
  public static Value solve(List<Value> lu, Value b) {
    Value factors = lu.get(0);
    Value ones = factors.unless(onDiagonal(factors), 1);
    return solveTriangle(factors, solveTriangle(ones, rows(b, lu.get(1)), true), false);
  }

  /** Picks each matrix's rows from the batch as a whole, which needs no index for each element. */
  public static Value rows(Value x, Value order) {
    long count = x.type().size(0, x.rank() - 2);
    Value flat =
        order
            .cast(DType.INT64)
            .reshape(count, order.dim(-1))
            .plus(Constants.iota(x.context(), 0, count).times(x.dim(-2)).withAxis(1));
    return x.reshape(count * x.dim(-2), x.dim(-1))
        .take(flat, 0)
        .reshape(Shapes.splice(x.dims(), x.rank() - 2, 1, order.dim(-1)));
  }
}
