package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.host.Reader;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import org.jspecify.annotations.Nullable;

/**
 * The matrices of a factorisation, in a dtype that engines take. One that is not finite is replaced
 * by the identity, so that no kernel fails or hangs on it, and all its results are NaN. So is its
 * gradient, if they are used.
 *
 * @param matrices what is factorised
 * @param spoilt a bool for each matrix
 * @param nan a NaN for each matrix, whose gradient is NaN too; null if none is spoilt
 * @param dtype the dtype of the results
 */
record Batch(Value matrices, Value spoilt, @Nullable Value nan, DType dtype) {
  static Batch of(Value x) {
    Formulas.requireRank(x, 2, TensorType.MAX_RANK, "the matrices");
    DType dtype = Formulas.commonFloat(x);
    Value given = Formulas.working(x.cast(dtype));
    Value spoilt = Reductions.all(given.isFinite(), new int[] {-2, -1}, false).not();
    if (isNever(spoilt)) {
      return new Batch(given, spoilt, null, dtype);
    }
    Value safe = spoilt.withAxis(-1).withAxis(-1).select(Matrices.identityLike(given), given);
    return new Batch(safe, spoilt, withoutGradient(given, spoilt).plus(Double.NaN), dtype);
  }

  /**
   * A real number for each matrix: 0 if it is finite. If it is flagged, using that gives a NaN
   * gradient.
   */
  static Value withoutGradient(Value matrices, Value flags) {
    Value total =
        matrices.reduce(OpCode.SUM, new int[] {matrices.rank() - 2, matrices.rank() - 1}, true);
    Value none = Matrices.nanUnlessZero(total.minus(total.detached()), flags.reshape(total.dims()));
    return ComplexNumbers.real(none).reshape(flags.dims());
  }

  static Batch ofSquares(Value x) {
    if (x.rank() < 2 || x.dim(-1) != x.dim(-2)) {
      throw invalid("needs square matrices, not " + x.type());
    }
    return of(x);
  }

  /** Eager code looks, which costs less than the passes that it saves. */
  static boolean isNever(Value flags) {
    return flags.context().trace() == null
        && !new Reader(Reductions.any(flags, null, false)).booleans()[0];
  }

  Value hermitian() {
    Value half = matrices.times(0.5);
    return half.plus(Matrices.adjoint(half));
  }

  /** A result whose leading axes end in those of the batch, before its own. */
  Value finish(Value result, int ownAxes) {
    long[] dims =
        Shapes.splice(spoilt.dims(), spoilt.rank(), 0, Shapes.withRank(new long[0], ownAxes));
    DType part = dtype.realPart();
    return (nan == null
            ? result
            : spoilt.reshape(dims).select(nan.reshape(dims).cast(result.dtype()), result))
        .cast(result.dtype().isComplex() ? Promotion.complexOf(part) : part);
  }
}
