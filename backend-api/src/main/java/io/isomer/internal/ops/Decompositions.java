package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.QrMode;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Matrix factorisations. They fix the signs that kernels leave free. */
@Ops(Family.LINALG)
public final class Decompositions {

  private Decompositions() {}

  /**
   * Factors each matrix into Q, with orthonormal columns, times an upper triangular R.
   *
   * <p>The diagonal of R is real and never negative, so signs may differ from NumPy's and
   * PyTorch's. Where several columns complete Q, they are not unique and have no meaningful
   * gradient. A matrix that holds NaN or an infinity gives NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., m, n]}
   * @param mode {@code REDUCED}, the default, for {@code k = min(m, n)}, or {@code COMPLETE} for
   *     {@code k = m}
   * @return Q, of shape {@code [..., m, k]}, and then R, of shape {@code [..., k, n]}, both in x's
   *     dtype (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x's rank is below 2, or it holds strings or float8
   */
  @Op
  public static List<Value> qr(Value x, @Default("QrMode.REDUCED") QrMode mode) {
    Batch batch = Batch.of(x);
    Value a = batch.matrices();
    long rank = Math.min(x.dim(-2), x.dim(-1));
    List<Value> factors = Matrices.factors(OpCode.QR, a.part(-1, 0, rank));
    Value signs = direction(Matrices.diagonal(factors.get(1)));
    Value q = factors.get(0).times(signs.withAxis(-2));
    Value r =
        Value.concatenate(
            List.of(
                factors.get(1).times(Matrices.conj(signs).withAxis(-1)),
                Matrices.adjoint(q).matmul(a.part(-1, rank, x.dim(-1) - rank))),
            x.rank() - 1);
    boolean complete = mode == QrMode.COMPLETE;
    return List.of(
        batch.finish(complete ? completed(q) : q, 2),
        batch.finish(complete ? Pads.resized(r, x.rank() - 2, 0, x.dim(-2)) : r, 2));
  }

  /**
   * Orthonormal columns, with as many more as make a square. Projecting the new ones changes no
   * value, but makes a single one follow the others in a gradient. Several are tied, and have none.
   */
  private static Value completed(Value q) {
    long more = q.dim(-2) - q.dim(-1);
    if (more == 0) {
      return q;
    }
    Value others =
        Matrices.factors(OpCode.QR, Pads.resized(q.detached(), q.rank() - 1, 0, q.dim(-2)))
            .get(0)
            .part(-1, q.dim(-1), more);
    others = others.times(phases(others));
    Value kept =
        more == 1
            ? others.minus(q.matmul(Matrices.adjoint(q).matmul(others)))
            : others.plus(noGradient(q).withAxis(-1).withAxis(-1).cast(q.dtype()));
    return Value.concatenate(List.of(q, kept), q.rank() - 1);
  }

  private static Value noGradient(Value matrices) {
    TensorType batch =
        TensorType.of(DType.BOOL, Shapes.splice(matrices.dims(), matrices.rank() - 2, 2));
    return Batch.withoutGradient(matrices, Constants.full(matrices.context(), batch, true));
  }

  /** As a sign, but 1 at 0, and with the gradient of a complex phase. */
  static Value direction(Value x) {
    Value safe = x.unless(x.isEqual(0), 1);
    return x.dtype().isComplex()
        ? safe.dividedBy(Signs.abs(safe).cast(x.dtype()))
        : safe.unary(OpCode.SIGN);
  }

  /**
   * The factors that make each column's first large element positive. The very largest could be
   * decided by rounding.
   */
  private static Value phases(Value columns) {
    if (columns.size() == 0) {
      return columns.constant(1);
    }
    int axis = columns.rank() - 2;
    Value sizes = Signs.abs(columns.detached());
    Value first =
        Sorting.argmax(
            sizes.reduce(OpCode.MAX, new int[] {axis}, true).times(0.73).isLess(sizes), axis, true);
    return Matrices.conj(direction(columns.takeAlongAxis(first, axis)));
  }

  /**
   * Computes the singular value decomposition of each matrix, x = U diag(S) V<sup>H</sup>.
   *
   * <p>The first large element of each column of U is positive, so signs may differ from NumPy's. A
   * matrix that holds NaN or an infinity gives NaN throughout its own results.
   *
   * <p>The vectors of equal singular values have no derivative: using them gives that matrix a NaN
   * gradient, while using its values or its other vectors does not. Where several columns complete
   * a full matrix, they have no meaningful gradient either.
   *
   * @param x real or complex matrices of shape {@code [..., m, n]}; below, k is {@code min(m, n)}
   * @param fullMatrices whether U and V<sup>H</sup> are square, or cut to k columns and k rows;
   *     true by default
   * @param computeUv whether to return U and V<sup>H</sup>, or a list of S alone; true by default
   * @return U, of shape {@code [..., m, m]} or {@code [..., m, k]}; S, real and descending, of
   *     shape {@code [..., k]}; and V<sup>H</sup>, of shape {@code [..., n, n]} or {@code [..., k,
   *     n]}; all in the precision of x's dtype (float64 for 64-bit integers, float32 for other
   *     integers and bools)
   * @throws IllegalArgumentException if x's rank is below 2, or it holds strings or float8
   */
  @Op
  public static List<Value> svd(
      Value x, @Default("true") boolean fullMatrices, @Default("true") boolean computeUv) {
    Batch batch = Batch.of(x);
    if (!computeUv) {
      return List.of(batch.finish(singularValues(batch.matrices()), 1));
    }
    List<Value> factors = reducedSvd(batch.matrices());
    Value phases = phases(factors.get(1));
    UnaryOperator<Value> columns =
        each -> fullMatrices ? completed(each.times(phases)) : each.times(phases);
    return List.of(
        batch.finish(columns.apply(factors.get(1)), 2),
        batch.finish(factors.get(0), 1),
        batch.finish(Matrices.adjoint(columns.apply(factors.get(2))), 2));
  }

  static Value singularValues(Value x) {
    Value tall = x.dim(-2) < x.dim(-1) ? x.transposed() : x;
    return ComplexNumbers.real(tall.context().apply(OpCode.SVD, new Attributes.ValuesOnly(), tall));
  }

  /** The values, U and V. */
  static List<Value> reducedSvd(Value x) {
    boolean wide = x.dim(-2) < x.dim(-1);
    List<Value> factors = Matrices.factors(OpCode.SVD, wide ? Matrices.adjoint(x) : x);
    return List.of(
        ComplexNumbers.real(factors.get(0)), factors.get(wide ? 2 : 1), factors.get(wide ? 1 : 2));
  }

  /**
   * Computes the eigenvalues and eigenvectors of each symmetric or Hermitian matrix.
   *
   * <p>It uses the Hermitian part, (x + x<sup>H</sup>) / 2, whereas NumPy reads one triangle. The
   * first large element of each eigenvector is positive. A matrix that holds NaN or an infinity
   * gives NaN throughout its own results.
   *
   * <p>The vectors of equal eigenvalues have no derivative: using them gives that matrix a NaN
   * gradient, while using its values or its other vectors does not.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @return the eigenvalues, real and ascending, of shape {@code [..., n]}, and then the
   *     orthonormal eigenvectors, as the columns of {@code [..., n, n]}; both in the precision of
   *     x's dtype (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not a square matrix or a batch of them, or holds
   *     strings or float8
   */
  @Op
  public static List<Value> eigh(Value x) {
    Batch batch = Batch.ofSquares(x);
    List<Value> factors = Matrices.factors(OpCode.EIGH, batch.hermitian());
    return List.of(
        batch.finish(ComplexNumbers.real(factors.get(0)), 1),
        batch.finish(factors.get(1).times(phases(factors.get(1))), 2));
  }

  /**
   * Computes the complex eigenvalues and right eigenvectors of each square matrix.
   *
   * <p>Unlike in NumPy, the eigenvalues are sorted: ascending by real part, unless those are close
   * (the sort key adds 0.0137 times the imaginary part). The first large element of each
   * eigenvector is positive. A matrix that holds NaN or an infinity gives NaN throughout its own
   * results.
   *
   * <p>The vectors of equal eigenvalues have no derivative: using them gives that matrix a NaN
   * gradient, while using its values or its other vectors does not.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @return the eigenvalues, of shape {@code [..., n]}, and then the eigenvectors of length 1, as
   *     the columns of {@code [..., n, n]}; both complex128 for float64, complex128 and 64-bit
   *     integers, and else complex64
   * @throws IllegalArgumentException if x is not a square matrix or a batch of them, or holds
   *     strings or float8
   */
  @Op
  public static List<Value> eig(Value x) {
    // The order leans on the imaginary part, since the real parts of a conjugate pair differ by
    // rounding alone.
    Batch batch = Batch.ofSquares(x);
    Value a = batch.matrices();
    Value scales = Scales.balancing(a);
    a = scales == null ? a : Scales.shifted(a, scales.transposed().minus(scales));
    List<Value> factors =
        Matrices.factors(OpCode.EIG, a.cast(Promotion.complexOf(batch.dtype().realPart())));
    Value values = factors.get(0);
    Value order =
        Sorting.argsort(
            ComplexNumbers.real(values).plus(ComplexNumbers.imag(values).times(0.0137)), -1);
    Value vectors = Matrices.rows(factors.get(1).transposed(), order).transposed();
    if (scales != null) {
      Value largest = Scales.whole(Scales.largest(Scales.exponents(vectors).plus(scales), -2));
      vectors = Scales.shifted(vectors, scales.minus(largest));
    }
    vectors =
        vectors.dividedBy(
            Norms.ofVectors(vectors, 2, new int[] {x.rank() - 2}).cast(vectors.dtype()));
    return List.of(
        batch.finish(values.takeAlongAxis(order, order.rank() - 1), 1),
        batch.finish(vectors.times(phases(vectors)), 2));
  }

  /**
   * Computes the Cholesky factor of each positive definite matrix: the lower triangular L with L
   * L<sup>H</sup> = x.
   *
   * <p>It factors the Hermitian part, (x + x<sup>H</sup>) / 2, whereas NumPy reads one triangle. A
   * matrix that holds NaN or an infinity gives NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @param upper whether to return the upper triangular L<sup>H</sup>; false by default
   * @return a tensor of x's shape, in x's dtype (float64 for 64-bit integers, float32 for other
   *     integers and bools)
   * @throws IllegalArgumentException if a matrix is not positive definite, or x is not a square
   *     matrix or a batch of them, or holds strings or float8
   */
  @Op
  public static Value cholesky(Value x, @Default("false") boolean upper) {
    Batch batch = Batch.ofSquares(x);
    Value lower = batch.hermitian().unary(OpCode.CHOLESKY);
    Guards.throwIfAny(Matrices.diagonal(lower).isNaN(), "the matrix is not positive definite");
    return batch.finish(upper ? Matrices.adjoint(lower) : lower, 2);
  }

  /**
   * Computes the LU factorisation of each matrix with partial pivoting, in LAPACK's packed form.
   *
   * <p>The pivots count from 0, as in SciPy; PyTorch's count from 1. A singular matrix is allowed.
   *
   * @param x real or complex matrices of shape {@code [..., m, n]}
   * @return first the factors, with x's shape and in x's dtype (float64 for 64-bit integers,
   *     float32 for other integers and bools), holding U on and above the diagonal and L, without
   *     its unit diagonal, below; then the pivots, as int32 of shape {@code [..., min(m, n)]},
   *     where row i was swapped with row {@code pivots[i]}, in that order
   * @throws IllegalArgumentException if x's rank is below 2, or it holds strings or float8
   */
  @Op
  public static List<Value> luFactor(Value x) {
    Batch batch = Batch.of(x);
    if (Math.min(x.dim(-2), x.dim(-1)) == 0) {
      return List.of(
          batch.finish(batch.matrices(), 2),
          Constants.zeros(
              x.context(),
              TensorType.of(DType.INT32, Shapes.splice(x.dims(), x.rank() - 2, 2, 0))));
    }
    List<Value> factors = PivotedLu.of(batch.matrices());
    return List.of(batch.finish(factors.get(0), 2), factors.get(1));
  }
}
