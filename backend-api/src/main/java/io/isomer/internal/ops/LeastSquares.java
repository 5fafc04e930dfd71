package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranks, pseudo-inverses and least squares, from singular values. */
@Ops(Family.LINALG)
public final class LeastSquares {

  private LeastSquares() {}

  @Op
  public static Value matrixRank(Value x, @Default("null") @Nullable Double tol) {
    Batch batch = Batch.of(x);
    Value a = batch.matrices().detached();
    Value values = isOblong(a) ? preciseSvd(a).get(0) : Decompositions.singularValues(a);
    Value least = tol != null ? values.constant(tol) : largest(values).times(noise(a));
    return least.isLess(values).cast(DType.INT32).sum(-1).unless(batch.spoilt(), 0);
  }

  /**
   * The share of the largest singular value that rounding may leave of a value of 0. Rounding the
   * elements moves the values by no more as rows are added.
   */
  private static double noise(Value x) {
    long shorter = Math.min(x.dim(-2), x.dim(-1));
    return (double) Math.min(Math.max(x.dim(-2), x.dim(-1)), 2 * shorter)
        * Formulas.epsilon(Formulas.commonFloat(x));
  }

  /** Whether the long sums of a kernel could leave more than {@link #noise}. */
  private static boolean isOblong(Value x) {
    return Math.max(x.dim(-2), x.dim(-1)) > Math.max(32, 2 * Math.min(x.dim(-2), x.dim(-1)));
  }

  /**
   * As {@link #reducedSvd}, in float64. If x is that already, a second pass starts from columns
   * that are nearly orthogonal, where each one's error is in proportion to its own length.
   */
  private static List<Value> preciseSvd(Value x) {
    if (x.dim(-2) < x.dim(-1)) {
      List<Value> swapped = preciseSvd(Matrices.adjoint(x));
      return List.of(swapped.get(0), swapped.get(2), swapped.get(1));
    }
    List<Value> first = Decompositions.reducedSvd(x.cast(Matrices.widest(x.dtype())));
    if (first.get(2).dtype() != x.dtype()) {
      return first;
    }
    List<Value> second = Decompositions.reducedSvd(x.matmul(first.get(2)));
    return List.of(second.get(0), second.get(1), first.get(2).matmul(second.get(2)));
  }

  private static Value largest(Value descending) {
    return descending.part(-1, 0, Math.min(1, descending.dim(-1)));
  }

  @Op
  public static Value pinv(Value x, @Default("null") @Nullable Double rcond) {
    Batch batch = Batch.of(x);
    return batch.finish(pseudoInverse(batch.matrices(), rcond != null ? rcond : 10 * noise(x)), 2);
  }

  /**
   * With the singular vectors held fixed, x is exactly B M⁻¹ C for B = x V, C = Uᴴ x and M = Uᴴ x
   * V. The inverse of that has a gradient even where singular values coincide, as the vectors do
   * not.
   */
  private static Value pseudoInverse(Value x, double rcond) {
    List<Value> factors =
        isOblong(x) ? preciseSvd(x.detached()) : Decompositions.reducedSvd(x.detached());
    Value a = x.cast(factors.get(1).dtype());
    Value values = factors.get(0);
    Value dropped = values.isAtMost(largest(values).times(Math.max(0, rcond))).withAxis(-2);
    Value inverse = Arithmetic.reciprocal(values.withAxis(-2)).unless(dropped, 0).cast(a.dtype());
    Value u = factors.get(1).times(inverse);
    Value b = a.matmul(factors.get(2).times(inverse));
    Value c = Matrices.adjoint(a).matmul(u);
    Value middle = Matrices.adjoint(u).matmul(b);
    return Matrices.adjoint(leftInverse(c, dropped)).matmul(middle).matmul(leftInverse(b, dropped));
  }

  /** Of columns that are nearly orthonormal, but for those that are 0. */
  private static Value leftInverse(Value columns, Value zero) {
    Value gram = Matrices.adjoint(columns).matmul(columns);
    return Matrices.solve(
        Matrices.factors(OpCode.LU, gram.plus(Matrices.identityLike(gram).onlyWhere(zero))),
        Matrices.adjoint(columns));
  }

  @Op
  public static Value lstsq(Value a, Value b, @Default("null") @Nullable Double rcond) {
    if (a.rank() != 2 || b.rank() < 1 || b.rank() > 2 || b.dim(0) != a.dim(0)) {
      throw invalid("cannot solve " + a.type() + " for " + b.type());
    }
    DType dtype = Formulas.commonFloat(a, b);
    Batch batch = Batch.of(a.cast(dtype));
    Value inverse =
        pseudoInverse(
            batch.matrices(),
            rcond == null ? noise(batch.matrices()) : rcond < 0 ? Formulas.epsilon(dtype) : rcond);
    Value sides = b.cast(dtype).cast(inverse.dtype());
    Value x = TensorProducts.matmul(inverse, sides);
    // The inverse has errors in proportion to its condition. Solving for the residual takes most
    // out.
    Value residual = sides.minus(TensorProducts.matmul(batch.matrices().cast(x.dtype()), x));
    Value correction = TensorProducts.matmul(inverse, residual).detached();
    return batch.finish(x.plus(correction.onlyWhere(correction.isFinite())), b.rank());
  }
}
