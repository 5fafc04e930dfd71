package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.roundedOnce;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.autodiff.Pullbacks;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Determinants, inverses and systems of equations. */
@Ops(Family.LINALG)
public final class Solvers {

  private Solvers() {}

  /**
   * The results of {@code LU}.
   *
   * @param matrices what was factorised: the input, with its rows scaled
   * @param shifts the exponents of those scales, if there are any
   * @param lu the factors and the order of the rows
   * @param subtracted for each pivot, the sizes that elimination took from it
   */
  private record Elimination(
      Value matrices, @Nullable Value shifts, List<Value> lu, Value subtracted) {
    static Elimination of(Value x) {
      Value shifts = Scales.ofRows(x);
      Value scaled = Scales.rowsShifted(x, shifts);
      List<Value> lu = Matrices.factors(OpCode.LU, scaled);
      Value sizes = Signs.abs(lu.get(0).detached());
      return new Elimination(
          scaled, shifts, lu, Matrices.strictlyLower(sizes).times(sizes.transposed()).sum(-1));
    }

    Value pivots() {
      return Matrices.diagonal(lu.get(0));
    }

    /** Whether elimination has cancelled some pivot of a matrix to this share. */
    Value cancelledTo(double share) {
      Value lost = Signs.abs(pivots().detached()).isAtMost(subtracted.times(share));
      return Reductions.any(lost, new int[] {-1}, false);
    }

    /** A pivot within rounding of 0 counts as 0, since backends would differ on whether it is. */
    Value singular() {
      return cancelledTo(4 * Promotion.epsilon(matrices.dtype()));
    }

    /** The determinant of the input is that of the scaled matrix, times 2 to this. */
    @Nullable Value exponent() {
      return shifts == null ? null : shifts.sum(-1).sum(-1).negative();
    }

    Value determinant() {
      Value pivots = pivots().unless(singular().withAxis(-1), 0);
      return Scales.product(pivots, exponent()).cast(pivots.dtype()).times(sign());
    }

    Value sign() {
      Value order = lu.get(1);
      Value inversions =
          Matrices.upper(order.withAxis(-2).isLess(order.withAxis(-1)).cast(DType.INT32))
              .sum(-1)
              .sum(-1);
      return inversions.mod(inversions.constant(2)).times(-2).plus(1).cast(lu.get(0).dtype());
    }
  }

  /**
   * Computes the determinant of each matrix.
   *
   * <p>It is 0 for a singular matrix, one in which elimination cancels a pivot to within rounding.
   * The gradient is the matrix of cofactors, for a singular matrix too. A matrix that holds NaN or
   * an infinity gives NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @return a tensor of shape {@code [...]}, in x's dtype (float64 for 64-bit integers, float32 for
   *     other integers and bools)
   * @throws IllegalArgumentException if x is not a square matrix or a batch of them, or holds
   *     strings or float8
   */
  @Op
  public static Value det(Value x) {
    // The gradient of the factors divides by the pivots. So a matrix that is nearly singular takes
    // only its value from them.
    Batch batch = Batch.ofSquares(x);
    Elimination done = Elimination.of(batch.matrices());
    Value det = done.determinant();
    if (x.size() > 0 && (x.context().trace() != null || Pullbacks.isRecorded(List.of(x)))) {
      Value near = done.cancelledTo(Math.sqrt(Promotion.epsilon(det.dtype())));
      if (!Batch.isNever(near)) {
        Value flagged = batch.matrices().onlyWhere(near.withAxis(-1).withAxis(-1));
        det = near.select(det.detached().plus(expansion(flagged).cast(det.dtype())), det);
      }
    }
    return batch.finish(det, 0);
  }

  /**
   * Zero, with the first two derivatives of the determinant, and NaN for the next. Between its
   * singular vectors, held fixed, a matrix is diag(s) + E with E = 0. The coefficients of E are
   * products of all but one or two of s.
   */
  private static Value expansion(Value matrices) {
    Value x = matrices.cast(Matrices.widest(matrices.dtype()));
    // Singular values are right only beside the largest, so all rows and columns get one size.
    Value sizes = Scales.exponents(x);
    Value rows = Scales.whole(Scales.largest(sizes, -1));
    Value both = rows.plus(Scales.whole(Scales.largest(sizes.minus(rows), -2)));
    x = Scales.shifted(x, both.negative());
    long n = x.dim(-1);
    List<Value> svd = Matrices.factors(OpCode.SVD, x.detached());
    Value s = ComplexNumbers.real(svd.get(0));
    Value left = Matrices.adjoint(svd.get(1));
    Value e = left.matmul(x.minus(x.detached())).matmul(svd.get(2));
    Value diagonal = Matrices.diagonal(e);

    Value last = ratio(s.part(-1, n - 1, 1), s).cast(x.dtype());
    Value terms = diagonal.times(last);
    if (n > 1) {
      Value second = s.part(-1, n - 2, 1);
      Value minors =
          diagonal.withAxis(-1).times(diagonal.withAxis(-2)).minus(e.times(e.transposed()));
      Value weights =
          Matrices.strictlyLower(
              last.withAxis(-1).times(ratio(second, s).cast(x.dtype()).withAxis(-2)));
      terms = terms.times(second.cast(x.dtype())).plus(minors.times(weights).sum(-1));
    }
    Value common =
        Scales.product(s.part(-1, 0, Math.max(0, n - 2)), Matrices.diagonal(both).sum(-1));
    Value phase = Elimination.of(svd.get(1).matmul(Matrices.adjoint(svd.get(2)))).determinant();
    Value zero = ComplexNumbers.real(e.sum(-1).sum(-1));
    return terms
        .sum(-1)
        .times(common.minimum(common.constant(Double.MAX_VALUE)).cast(x.dtype()).times(phase))
        .plus(zero.binary(OpCode.POWER, zero.constant(2.5)).cast(x.dtype()));
  }

  /** At most 1, which 0 / 0 is too. */
  private static Value ratio(Value smaller, Value larger) {
    return smaller.dividedBy(larger).unless(larger.isAtMost(smaller), 1);
  }

  /**
   * Computes the sign of each determinant and the logarithm of its absolute value, which stays
   * finite where {@code det} would overflow.
   *
   * <p>A singular matrix gives 0 and -inf, and a NaN gradient if that logarithm is used. A matrix
   * that holds NaN or an infinity gives NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @return two tensors of shape {@code [...]}: the sign, which has modulus 1 for a complex matrix,
   *     in x's dtype (float64 for 64-bit integers, float32 for other integers and bools); and then
   *     the logarithm, in the real dtype of that precision
   * @throws IllegalArgumentException if x is not a square matrix or a batch of them, or holds
   *     strings or float8
   */
  @Op
  public static List<Value> slogdet(Value x) {
    Batch batch = Batch.ofSquares(x);
    Elimination done = Elimination.of(batch.matrices());
    Value singular = done.singular();
    Value pivots = done.pivots().unless(singular.withAxis(-1), 1);
    Value sign =
        Reductions.prod(Decompositions.direction(pivots), new int[] {-1}, false, null)
            .times(done.sign());
    Value log = Signs.abs(pivots).log().sum(-1);
    Value exponent = done.exponent();
    log = exponent == null ? log : log.plus(exponent.times(Math.log(2)).cast(log.dtype()));
    if (!Batch.isNever(singular)) {
      Value none = Batch.withoutGradient(done.matrices, singular).plus(Double.NEGATIVE_INFINITY);
      log = singular.select(none, log);
    }
    return List.of(batch.finish(sign.unless(singular, 0), 0), batch.finish(log, 0));
  }

  /**
   * Computes the logarithm of the absolute value of each determinant.
   *
   * <p>A negative determinant gives a finite result, where PyTorch gives NaN; {@code slogdet} also
   * returns the sign. A singular matrix gives -inf. A matrix that holds NaN or an infinity gives
   * NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @return a real tensor of shape {@code [...]}, in the precision of x's dtype (float64 for 64-bit
   *     integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if x is not a square matrix or a batch of them, or holds
   *     strings or float8
   */
  @Op
  public static Value logdet(Value x) {
    return slogdet(x).get(1);
  }

  /**
   * Computes the inverse of each matrix.
   *
   * <p>To apply an inverse to something, {@code solve} is more accurate. A matrix counts as
   * singular if elimination cancels a pivot to within rounding. A matrix that holds NaN or an
   * infinity gives NaN throughout its own results.
   *
   * @param x real or complex matrices of shape {@code [..., n, n]}
   * @return a tensor of x's shape, in x's dtype (float64 for 64-bit integers, float32 for other
   *     integers and bools)
   * @throws IllegalArgumentException if a matrix is singular, or x is not a square matrix or a
   *     batch of them, or holds strings or float8
   */
  @Op
  public static Value inv(Value x) {
    Batch batch = Batch.ofSquares(x);
    return batch.finish(solved(batch.matrices(), Matrices.identityLike(batch.matrices())), 2);
  }

  /**
   * Solves the linear system {@code matmul(a, x) = b} for x.
   *
   * <p>A matrix counts as singular if elimination cancels a pivot to within rounding. A matrix that
   * holds NaN or an infinity gives NaN throughout its own results.
   *
   * <pre>{@code
   * Tensor a = k.array(new float[][] {{2, 0}, {1, 1}});
   * k.linalg().solve(a, k.array(new float[] {4, 5})); // [2, 3]
   * }</pre>
   *
   * @param a real or complex matrices of shape {@code [..., n, n]}
   * @param b the right-hand sides: vectors {@code [..., n]} if b has rank 1 or one axis fewer than
   *     a, and else matrices {@code [..., n, k]}; leading axes broadcast with a's
   * @return the solutions, of shape {@code [..., n]} or {@code [..., n, k]} and the promoted dtype,
   *     where 64-bit integers give float64, and other integers and bools float32
   * @throws IllegalArgumentException if a matrix is singular or not square, the shapes do not
   *     match, or an operand holds strings or float8
   */
  @Op
  public static Value solve(Value a, Value b) {
    return system(a, b, UnaryOperator.identity(), Solvers::solved);
  }

  private static Value solved(Value a, Value b) {
    Elimination done = Elimination.of(a);
    Guards.throwIfAny(done.singular(), "the matrix is singular");
    long[] batch =
        Arrays.copyOf(
            Objects.requireNonNull(Shapes.ofProduct(a.dims(), b.dims())),
            Math.max(a.rank(), b.rank()) - 2);
    return Matrices.solve(
        List.of(inBatch(done.lu.get(0), batch, 2), inBatch(done.lu.get(1), batch, 1)),
        inBatch(Scales.rowsShifted(b, done.shifts), batch, 2));
  }

  private static Value inBatch(Value x, long[] batch, int ownAxes) {
    return x.broadcastTo(Shapes.splice(x.dims(), 0, x.rank() - ownAxes, batch));
  }

  /**
   * Solves {@code matmul(a, x) = b} for x, where a is triangular.
   *
   * <p>Only that triangle of a is read, with its diagonal.
   *
   * @param a real or complex matrices of shape {@code [..., n, n]}
   * @param b the right-hand sides: vectors {@code [..., n]} if b has rank 1 or one axis fewer than
   *     a, and else matrices {@code [..., n, k]}; leading axes broadcast with a's
   * @param lower whether to read the lower triangle; false, for the upper one, by default
   * @return the solutions, of shape {@code [..., n]} or {@code [..., n, k]} and the promoted dtype,
   *     where 64-bit integers give float64, and other integers and bools float32
   * @throws IllegalArgumentException if a has a 0 on its diagonal or is not square, the shapes do
   *     not match, or an operand holds strings or float8
   */
  @Op
  public static Value solveTriangular(Value a, Value b, @Default("false") boolean lower) {
    return system(
        a,
        b,
        x -> lower ? Diagonals.tril(x, 0) : Diagonals.triu(x, 0),
        (triangle, sides) -> {
          Guards.throwIfAny(Matrices.diagonal(triangle).isEqual(0), "the matrix is singular");
          long[] dims = Objects.requireNonNull(Shapes.ofProduct(triangle.dims(), sides.dims()));
          return Matrices.solveTriangle(
              inBatch(triangle, Arrays.copyOf(dims, dims.length - 2), 2),
              sides.broadcastTo(dims),
              lower);
        });
  }

  /** As in Keras, b is a vector for each matrix if it has one axis fewer. */
  private static Value system(
      Value a, Value b, UnaryOperator<Value> read, BinaryOperator<Value> solver) {
    DType dtype = Formulas.commonFloat(a, b);
    Batch batch = Batch.ofSquares(a.rank() < 2 ? a : read.apply(a.cast(dtype)));
    boolean vectors = b.rank() == 1 || b.rank() == a.rank() - 1;
    Value sides = vectors ? b.withAxis(-1) : b;
    if (sides.rank() < 2
        || sides.dim(-2) != a.dim(-1)
        || Shapes.ofProduct(a.dims(), sides.dims()) == null) {
      throw invalid("cannot solve " + a.type() + " for " + b.type());
    }
    Value x =
        batch.finish(
            solver.apply(batch.matrices(), sides.cast(dtype).cast(batch.matrices().dtype())), 2);
    return vectors ? x.reshape(Arrays.copyOf(x.dims(), x.rank() - 1)) : x;
  }

  /**
   * Computes the inverse of a positive definite matrix from its Cholesky factor.
   *
   * @param x the factors, as {@code cholesky} returns them: real or complex matrices of shape
   *     {@code [..., n, n]}, of which only one triangle is read
   * @param upper whether the factors are upper triangular; false by default
   * @return the inverse of x x<sup>H</sup>, or of x<sup>H</sup> x if upper, with x's shape and in
   *     x's dtype (float64 for 64-bit integers, float32 for other integers and bools)
   * @throws IllegalArgumentException if a factor has a 0 on its diagonal, or x is not a square
   *     matrix or a batch of them, or holds strings or float8
   */
  @Op
  public static Value choleskyInverse(Value x, @Default("false") boolean upper) {
    Batch.ofSquares(x);
    return roundedOnce(
        x.cast(Formulas.commonFloat(x)),
        factor -> {
          Value inverse =
              solveTriangular(
                  upper ? Matrices.adjoint(factor) : factor,
                  Matrices.identityLike(factor).broadcastTo(x.dims()),
                  true);
          return Matrices.adjoint(inverse).matmul(inverse);
        });
  }
}
