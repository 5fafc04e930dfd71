package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.FactorRules;
import io.isomer.internal.ops.NormRules;
import io.isomer.internal.ops.SolvingRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Linear algebra, on the matrices in the last two axes. Get it from {@link Backend#linalg()}. Do
 * not implement this interface: it grows.
 *
 * <p>It takes real and complex numbers. Where the result must be a float, integers give float32, or
 * float64 from 64 bits. A matrix that holds NaN or an infinity gives NaN throughout. It is singular
 * if elimination cancels a pivot to within rounding. Each eigenvector and column of U has its first
 * large element positive.
 *
 * <p>The vectors of equal singular values or eigenvalues have no derivative. A matrix gets a NaN
 * gradient if those are used; its values and its other vectors are not affected.
 */
public interface LinalgOps {
  /**
   * The determinant, which is 0 for a singular matrix. Its gradient is the cofactors, there too.
   */
  default Tensor det(Tensor x) {
    return Calls.run(this, "det", x, SolvingRules::det);
  }

  /**
   * The sign of the determinant, and the logarithm of its size: 0 and -inf for a singular matrix.
   */
  default List<Tensor> slogdet(Tensor x) {
    return Calls.runForMany(this, "slogdet", context -> SolvingRules.slogdet(context.use(x, "x")));
  }

  /** The logarithm of the size of the determinant. */
  default Tensor logdet(Tensor x) {
    return Calls.run(this, "logdet", x, SolvingRules::logdet);
  }

  /** The inverse. A singular matrix is refused. */
  default Tensor inv(Tensor x) {
    return Calls.run(this, "inv", x, SolvingRules::inv);
  }

  /**
   * The x with {@code a @ x = b}, where b is matrices or, with one axis fewer than a, vectors. A
   * singular matrix is refused.
   */
  default Tensor solve(Tensor a, Tensor b) {
    return Calls.run(
        this, "solve", context -> SolvingRules.solve(context.use(a, "a"), context.use(b, "b")));
  }

  /** {@link #solveTriangular(Tensor, Tensor, boolean)} with {@code lower} false. */
  default Tensor solveTriangular(Tensor a, Tensor b) {
    return solveTriangular(a, b, false);
  }

  /** As {@link #solve}, reading only one triangle of a. */
  default Tensor solveTriangular(Tensor a, Tensor b, boolean lower) {
    return Calls.run(
        this,
        "solve_triangular",
        context -> SolvingRules.solveTriangular(context.use(a, "a"), context.use(b, "b"), lower));
  }

  /** {@link #cholesky(Tensor, boolean)} with {@code upper} false. */
  default Tensor cholesky(Tensor x) {
    return cholesky(x, false);
  }

  /**
   * The lower L with {@code L @ Lᴴ} the Hermitian part of x, or else Lᴴ. One that is not positive
   * definite is refused.
   */
  default Tensor cholesky(Tensor x, boolean upper) {
    return Calls.run(this, "cholesky", x, value -> SolvingRules.cholesky(value, upper));
  }

  /** {@link #choleskyInverse(Tensor, boolean)} with {@code upper} false. */
  default Tensor choleskyInverse(Tensor x) {
    return choleskyInverse(x, false);
  }

  /** The inverse of the matrix whose Cholesky factor this is. */
  default Tensor choleskyInverse(Tensor x, boolean upper) {
    return Calls.run(
        this, "cholesky_inverse", x, value -> SolvingRules.choleskyInverse(value, upper));
  }

  /**
   * LAPACK's factors with partial pivoting, in one matrix, and for each row the one that it was
   * swapped with, from 0.
   */
  default List<Tensor> luFactor(Tensor x) {
    return Calls.runForMany(
        this, "lu_factor", context -> SolvingRules.luFactor(context.use(x, "x")));
  }

  /** {@link #qr(Tensor, QrMode)} with {@code mode} REDUCED. */
  default List<Tensor> qr(Tensor x) {
    return qr(x, QrMode.REDUCED);
  }

  /** Orthonormal columns Q and an upper triangle R, whose diagonal is not negative. */
  default List<Tensor> qr(Tensor x, QrMode mode) {
    return Calls.runForMany(this, "qr", context -> FactorRules.qr(context.use(x, "x"), mode));
  }

  /**
   * {@link #svd(Tensor, boolean, boolean)} with {@code fullMatrices} true and {@code computeUv}
   * true.
   */
  default List<Tensor> svd(Tensor x) {
    return svd(x, true, true);
  }

  /** U, the descending singular values, and Vᴴ; or without {@code computeUv}, the values alone. */
  default List<Tensor> svd(Tensor x, boolean fullMatrices, boolean computeUv) {
    return Calls.runForMany(
        this, "svd", context -> FactorRules.svd(context.use(x, "x"), fullMatrices, computeUv));
  }

  /** The ascending eigenvalues of the Hermitian part of x, and its eigenvectors as columns. */
  default List<Tensor> eigh(Tensor x) {
    return Calls.runForMany(this, "eigh", context -> FactorRules.eigh(context.use(x, "x")));
  }

  /**
   * The complex eigenvalues, ascending by their real parts unless those are close, and eigenvectors
   * of length 1 as columns.
   */
  default List<Tensor> eig(Tensor x) {
    return Calls.runForMany(this, "eig", context -> FactorRules.eig(context.use(x, "x")));
  }

  /** {@link #matrixRank(Tensor, Double)} with no {@code tol}. */
  default Tensor matrixRank(Tensor x) {
    return matrixRank(x, null);
  }

  /**
   * The number of singular values above tol, as int32. By default that is the largest, times eps
   * and the longer side, which counts up to twice the shorter.
   */
  default Tensor matrixRank(Tensor x, @Nullable Double tol) {
    return Calls.run(this, "matrix_rank", x, value -> FactorRules.matrixRank(value, tol));
  }

  /** {@link #pinv(Tensor, Double)} with no {@code rcond}. */
  default Tensor pinv(Tensor x) {
    return pinv(x, null);
  }

  /**
   * The pseudo-inverse, without the singular values up to rcond times the largest. By default that
   * is 10 eps times the longer side, which counts up to twice the shorter.
   */
  default Tensor pinv(Tensor x, @Nullable Double rcond) {
    return Calls.run(this, "pinv", x, value -> FactorRules.pinv(value, rcond));
  }

  /** {@link #lstsq(Tensor, Tensor, Double)} with no {@code rcond}. */
  default Tensor lstsq(Tensor a, Tensor b) {
    return lstsq(a, b, null);
  }

  /**
   * The shortest x that minimises the length of {@code a @ x - b}, for one matrix. By default rcond
   * is eps times the longer side, which counts up to twice the shorter.
   */
  default Tensor lstsq(Tensor a, Tensor b, @Nullable Double rcond) {
    return Calls.run(
        this,
        "lstsq",
        context -> FactorRules.lstsq(context.use(a, "a"), context.use(b, "b"), rcond));
  }

  /** The Euclidean length of all the elements. */
  default Tensor norm(Tensor x) {
    return norm(x, (Number) null, null, false);
  }

  /**
   * NumPy's norm of this order over one axis, or over two as a matrix: 1, 2, infinity or their
   * negatives. A null order is Euclidean.
   */
  default Tensor norm(Tensor x, @Nullable Number ord, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "norm", x, value -> NormRules.norm(value, ord, axis, keepdims));
  }

  /** The norm {@code "fro"} or {@code "nuc"} of matrices. */
  default Tensor norm(Tensor x, String ord, int @Nullable [] axis, boolean keepdims) {
    return Calls.run(this, "norm", x, value -> NormRules.norm(value, ord, axis, keepdims));
  }
}
