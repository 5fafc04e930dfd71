package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.DType;
import io.isomer.internal.data.Reader;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.steps.Matrices;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;

/**
 * The matrices of a factorisation, in a dtype that engines take. One that is not finite is replaced
 * by the identity, so that no kernel fails or hangs on it, and all its results are NaN.
 *
 * @param matrices what is factorised
 * @param spoilt a bool for each matrix
 * @param allFinite whether it is known that none is spoilt
 * @param dtype the dtype of the results
 */
record Batch(Value matrices, Value spoilt, boolean allFinite, DType dtype) {
  static Batch of(Value x) {
    Formulas.requireRank(x, 2, TensorType.MAX_RANK, "the matrices");
    DType dtype = Formulas.commonFloat(x);
    Value given = Formulas.working(x.cast(dtype));
    Value spoilt = ReductionRules.all(given.isFinite(), new int[] {-2, -1}, false).not();
    boolean allFinite = isNever(spoilt);
    Value safe =
        allFinite
            ? given
            : spoilt.withAxis(-1).withAxis(-1).select(Matrices.identityLike(given), given);
    return new Batch(safe, spoilt, allFinite, dtype);
  }

  static Batch ofSquares(Value x) {
    if (x.rank() < 2 || x.dim(-1) != x.dim(-2)) {
      throw refuse("needs square matrices, not " + x.type());
    }
    return of(x);
  }

  /** Eager code looks, which costs less than the passes that it saves. */
  private static boolean isNever(Value flags) {
    return flags.frame().trace() == null
        && !new Reader(ReductionRules.any(flags, null, false)).booleans()[0];
  }

  Value hermitian() {
    Value half = matrices.times(0.5);
    return half.plus(Matrices.adjoint(half));
  }

  /** A result whose leading axes end in those of the batch, before its own. */
  Value finish(Value result, int ownAxes) {
    Value flags =
        spoilt.reshape(
            Shapes.splice(spoilt.dims(), spoilt.rank(), 0, Shapes.withRank(new long[0], ownAxes)));
    DType part = dtype.realPart();
    return (allFinite ? result : result.unless(flags, Double.NaN))
        .cast(result.dtype().isComplex() ? Promotion.complexOf(part) : part);
  }
}
