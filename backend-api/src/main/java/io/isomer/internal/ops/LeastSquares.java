package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ranks, pseudo-inverses and least squares, from singular values. */
@Ops(Family.LINALG)
public final class LeastSquares {

  private LeastSquares() {}

  /**
   * Computes the rank of each matrix, as the number of its singular values above a tolerance.
   *
   * <p>A matrix that holds NaN or an infinity has rank 0.
   *
   * @param x real or complex matrices of shape {@code [..., m, n]}
   * @param tol the absolute tolerance; null, the default, means the largest singular value times
   *     the dtype's machine epsilon times {@code min(max(m, n), 2 * min(m, n))}
   * @return an int32 tensor of shape {@code [...]}
   * @throws IllegalArgumentException if x's rank is below 2, or it holds strings or float8
   */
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
        * Promotion.epsilon(Formulas.commonFloat(x));
  }

  /** Whether the long sums of a kernel could leave more than {@link #noise}. */
  private static boolean isOblong(Value x) {
    return Math.max(x.dim(-2), x.dim(-1)) > Math.max(32, 2 * Math.min(x.dim(-2), x.dim(-1)));
  }

  /**
   * As {@code reducedSvd}, in float64. If x is that already, a second pass starts from columns that
   * are nearly orthogonal, where each one's error is in proportion to its own length.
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

  /**
   * Computes the Moore-Penrose pseudo-inverse of each matrix.
   *
   * <p>It has a gradient even where singular values are equal. A matrix that holds NaN or an
   * infinity gives NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., m, n]}
   * @param rcond singular values up to rcond times the largest count as 0; null, the default, means
   *     10 times the dtype's machine epsilon times {@code min(max(m, n), 2 * min(m, n))}
   * @return a tensor of shape {@code [..., n, m]}, in x's dtype (float64 for 64-bit integers,
   *     float32 for other integers and bools)
   * @throws IllegalArgumentException if x's rank is below 2, or it holds strings or float8
   */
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

  /**
   * Solves a linear least-squares problem: it finds the x of least norm that minimises the norm of
   * {@code matmul(a, x) - b}.
   *
   * <p>Unlike NumPy's, it returns only the solution. It takes one matrix, not a batch.
   *
   * @param a a real or complex matrix of shape {@code [m, n]}
   * @param b the right-hand sides, of shape {@code [m]} or {@code [m, k]}
   * @param rcond singular values up to rcond times the largest count as 0; a negative one means the
   *     dtype's machine epsilon, and null, the default, means the dtype's machine epsilon times
   *     {@code min(max(m, n), 2 * min(m, n))}
   * @return the solution, of shape {@code [n]} or {@code [n, k]} and the promoted dtype, where
   *     64-bit integers give float64, and other integers and bools float32
   * @throws IllegalArgumentException if a is not a matrix, b is not a vector or matrix with as many
   *     rows, or an operand holds strings or float8
   */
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
            rcond == null ? noise(batch.matrices()) : rcond < 0 ? Promotion.epsilon(dtype) : rcond);
    Value sides = b.cast(dtype).cast(inverse.dtype());
    Value x = TensorProducts.matmul(inverse, sides);
    // The inverse has errors in proportion to its condition. Solving for the residual takes most
    // out.
    Value residual = sides.minus(TensorProducts.matmul(batch.matrices().cast(x.dtype()), x));
    Value correction = TensorProducts.matmul(inverse, residual).detached();
    return batch.finish(x.plus(correction.onlyWhere(correction.isFinite())), b.rank());
  }
}
