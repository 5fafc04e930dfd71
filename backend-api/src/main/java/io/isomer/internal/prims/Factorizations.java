package io.isomer.internal.prims;

import static io.isomer.internal.prims.Matrices.adjoint;
import static io.isomer.internal.prims.Matrices.conj;
import static io.isomer.internal.prims.Matrices.identityLike;
import static io.isomer.internal.prims.Matrices.nanUnlessZero;
import static io.isomer.internal.prims.Matrices.solveTriangle;
import static io.isomer.internal.prims.Matrices.strictlyLower;
import static io.isomer.internal.prims.Matrices.unitLower;
import static io.isomer.internal.prims.Matrices.upper;
import static io.isomer.internal.prims.OpDefinition.Kind.DENSE;
import static io.isomer.internal.prims.Vjp.Saves.EVERYTHING;
import static io.isomer.internal.prims.Vjp.Saves.RESULT;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.dense.OnHost;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The factorizations. The gradients that are not holomorphic are written for the conjugate of the
 * cotangent, as in the literature. A matrix gets NaN if the cotangent reaches a factor that has no
 * derivative, such as the vector of a repeated value.
 */
final class Factorizations {
  /** Values this many roundings of the largest apart count as equal: kernels split ties so far. */
  private static final int TIED = 8;

  private Factorizations() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case LU ->
          dense(
              (none, x) -> List.of(x[0].type(), vector(x[0]).withDtype(DType.INT32)),
              vjp(RESULT, Factorizations::luVjp));
      case CHOLESKY ->
          dense(ResultTypes.LIKE_FIRST_INPUT, vjp(RESULT, Factorizations::choleskyVjp));
      case TRIANGULAR_SOLVE ->
          dense(
              (triangle, x) -> List.of(x[1].type()),
              vjp(EVERYTHING, Factorizations::triangularSolveVjp));
      case QR ->
          dense(
              (none, x) -> List.of(x[0].type(), square(x[0])), vjp(RESULT, Factorizations::qrVjp));
      case SVD ->
          dense(
              (wanted, x) ->
                  List.of(vector(x[0]), x[0].type(), square(x[0]))
                      .subList(0, wanted instanceof Attributes.ValuesOnly ? 1 : 3),
              vjp(EVERYTHING, Factorizations::svdVjp));
      case EIGH ->
          dense(
              (none, x) -> List.of(vector(x[0]), x[0].type()),
              vjp(RESULT, Factorizations::eighVjp));
      case EIG ->
          dense(
              (none, x) -> List.of(vector(x[0]), x[0].type()), vjp(RESULT, Factorizations::eigVjp));
      default -> throw new AssertionError(code);
    };
  }

  /** An op that is computed in Java, on the host, if an engine declines it. */
  static OpDefinition dense(ResultTypes types, Vjp vjp) {
    return new OpDefinition(DENSE, types, OnHost::run, vjp, Batcher::withLeadingAxis, -1);
  }

  /** One element for each column of each matrix. */
  private static TensorType vector(Value x) {
    return TensorType.of(x.dtype(), Shapes.splice(x.dims(), x.rank() - 2, 1));
  }

  private static TensorType square(Value x) {
    return TensorType.of(x.dtype(), Shapes.splice(x.dims(), x.rank() - 2, 1, x.dim(-1)));
  }

  private static Value triangularSolveVjp(VjpContext s, int input) {
    boolean lower = s.operation.attributes(Attributes.Triangle.class).lower();
    Value ofB = solveTriangle(s.x().transposed(), s.g(), !lower);
    if (input == 1) {
      return ofB;
    }
    Value ofA = ofB.matmul(s.y().transposed()).negative();
    return lower ? upper(ofA.transposed()).transposed() : upper(ofA);
  }

  /** The operations that run this op send no cotangent to a singular matrix. */
  private static Value luVjp(VjpContext s, int input) {
    Value g = s.g();
    Value l = unitLower(s.y(0)).transposed();
    Value u = upper(s.y(0));
    Value middle =
        strictlyLower(l.matmul(strictlyLower(g))).plus(upper(upper(g).matmul(u.transposed())));
    Value permuted =
        solveTriangle(
            l, solveTriangle(invertible(u), middle.transposed(), false).transposed(), false);
    return Matrices.rows(permuted, s.y(1).unary(OpCode.ARGSORT));
  }

  private static Value choleskyVjp(VjpContext s, int input) {
    Value u = adjoint(s.y());
    Value product = u.matmul(conj(s.g()));
    Value half = strictlyLower(product).plus(product.times(identityLike(u).times(0.5)));
    return conj(solveTriangle(u, timesInverseAdjoint(half, u), false));
  }

  /** A column that depends on those before it leaves the factors undetermined from there on. */
  private static Value qrVjp(VjpContext s, int input) {
    Value q = s.y(0);
    Value r = s.y(1);
    List<Value> g =
        IntStream.range(0, s.operation.results().size()).mapToObj(i -> conj(s.g(i))).toList();
    Value lengths = sizes(r).reduce(OpCode.MAX, new int[] {r.rank() - 2}, true);
    Value lost = Matrices.diagonal(sizes(r)).withAxis(-2).isAtMost(lengths.times(rounding(r)));
    Value counts = lost.cast(DType.INT32);
    Value open =
        counts
            .shaped(OpCode.CUMSUM, counts.dims(), new Attributes.Axis(r.rank() - 1), counts)
            .isGreater(0);
    Value ofQ = g.get(0);
    Value ofR = upper(g.get(1));
    Value half = upper(ofR.matmul(adjoint(r)).minus(adjoint(q).matmul(ofQ)));
    Value hermitian = half.plus(adjoint(half)).times(identityLike(r).times(-0.5).plus(1));
    return conj(timesInverseAdjoint(ofQ.plus(q.matmul(hermitian)), open.select(identityLike(r), r)))
        .plus(nanUnlessZero(ofQ, open))
        .plus(nanUnlessZero(ofR, open));
  }

  private static Value svdVjp(VjpContext s, int input) {
    if (s.operation.results().size() == 1) {
      List<Value> all = Matrices.factors(OpCode.SVD, s.x());
      return conj(all.get(1).times(conj(s.g()).withAxis(-2)).matmul(adjoint(all.get(2))));
    }
    List<Value> g =
        IntStream.range(0, s.operation.results().size()).mapToObj(i -> conj(s.g(i))).toList();
    Value values = s.y(0);
    Value u = s.y(1);
    Value v = s.y(2);
    Value ofU = adjoint(u).matmul(g.get(1));
    Value skewOfU = ofU.minus(adjoint(ofU));
    Value ofV = adjoint(v).matmul(g.get(2));
    Value skewOfV = ofV.minus(adjoint(ofV));
    Value row = values.withAxis(-2);
    Value ties = ties(row);
    Value zero = sizes(row).isAtMost(noise(row));
    Value skipped = ties.or(Matrices.onDiagonal(v));
    // Sums and differences of the values, since their squares may be out of range.
    Value rotations =
        over(skewOfU.plus(skewOfV), row.minus(row.transposed()), skipped)
            .plus(over(skewOfU.minus(skewOfV), row.plus(row.transposed()), skipped))
            .times(0.5);
    Value diagonal = g.get(0).withAxis(-2).plus(over(skewOfU, row, zero).times(0.5));
    Value left = u.matmul(rotations.plus(diagonal.onlyWhere(Matrices.onDiagonal(v))));
    boolean tall = u.dim(-2) > u.dim(-1);
    left = tall ? left.plus(over(g.get(1).minus(u.matmul(ofU)), row, zero)) : left;
    // A value of 0 ties with the rest of the left null space, and leaves a complex phase
    // undetermined.
    Value tied = any(ties, -2);
    Value open = tall || u.dtype().isComplex() ? tied.or(zero) : tied;
    Value usesVectors =
        largest(g.get(1)).plus(largest(g.get(2))).isGreater(0).or(noise(row).isEqual(0));
    return conj(left.matmul(adjoint(v)))
        .plus(nanUnlessZero(g.get(1), open))
        .plus(nanUnlessZero(g.get(2), tied))
        .plus(ofTiedValues(g.get(0), tied.or(open.and(row.isEqual(0))), usesVectors));
  }

  private static Value eighVjp(VjpContext s, int input) {
    Value v = s.y(1);
    return conj(v).matmul(inEigenbasis(s));
  }

  private static Value eigVjp(VjpContext s, int input) {
    List<Value> lu = Matrices.factors(OpCode.LU, s.y(1).transposed());
    Value right = inEigenbasis(s);
    // A defective matrix has too few eigenvectors.
    Value defective = any(Matrices.diagonal(lu.get(0)).withAxis(-2).isEqual(0), -1);
    return Matrices.solve(List.of(invertible(lu.get(0)), lu.get(1)), right)
        .plus(nanUnlessZero(right, defective));
  }

  /** The gradient, times the transposed eigenvectors on the left. */
  private static Value inEigenbasis(VjpContext s) {
    List<Value> g = List.of(s.g(0), s.g(1));
    Value v = s.y(1).transposed();
    Value row = s.y(0).withAxis(-2);
    Value ties = ties(row);
    Value tied = any(ties, -2);
    Value usesVectors = largest(g.get(1)).isGreater(0);
    return over(v.matmul(g.get(1)), row.minus(row.transposed()), ties.or(Matrices.onDiagonal(v)))
        .plus(g.get(0).withAxis(-2).onlyWhere(Matrices.onDiagonal(v)))
        .matmul(v)
        .plus(nanUnlessZero(g.get(1), tied))
        .plus(ofTiedValues(g.get(0), tied, usesVectors))
        .plus(ofUnequal(g.get(0), ties.and(noise(row).isEqual(0))));
  }

  /**
   * A function such as V f(w) Vᴴ uses tied vectors even where f(w) is 0, which hides their
   * cotangent. It shows in that of their values. Where no vector is used, that gives a subgradient.
   */
  private static Value ofTiedValues(Value ofValues, Value tied, Value usesVectors) {
    return nanUnlessZero(ofValues.withAxis(-2), tied.and(usesVectors));
  }

  /** A matrix of zeros hides the cotangent of every vector, so unequal ones of values must tell. */
  private static Value ofUnequal(Value ofValues, Value pairs) {
    Value g = ofValues.withAxis(-2);
    Value differences = g.minus(g.transposed());
    return nanUnlessZero(differences, pairs.and(largest(g).times(1e-3).isLess(sizes(differences))));
  }

  /**
   * For each pair of different positions in a row, whether their values are equal to within noise.
   */
  private static Value ties(Value row) {
    Value gaps = sizes(row.minus(row.transposed()));
    return gaps.isAtMost(noise(row)).and(Matrices.onDiagonal(gaps).not());
  }

  private static Value noise(Value row) {
    return largest(row).times(rounding(row));
  }

  private static double rounding(Value x) {
    return TIED * Promotion.epsilon(x.dtype());
  }

  private static Value sizes(Value x) {
    return x.detached().unary(OpCode.ABS);
  }

  private static Value largest(Value x) {
    return sizes(x).reduce(OpCode.MAX, new int[] {x.rank() - 2, x.rank() - 1}, true);
  }

  private static Value any(Value flags, int fromEnd) {
    return flags.reduce(OpCode.MAX, new int[] {flags.rank() + fromEnd}, true);
  }

  /** A quotient, with 0 where it is skipped. */
  private static Value over(Value x, Value divisor, Value skipped) {
    return x.dividedBy(divisor.unless(skipped, 1)).unless(skipped, 0);
  }

  /** With 1 for each 0 on the diagonal, which no engine need solve with. */
  private static Value invertible(Value triangle) {
    return triangle.unless(Matrices.onDiagonal(triangle).and(triangle.isEqual(0)), 1);
  }

  private static Value timesInverseAdjoint(Value x, Value upper) {
    return adjoint(solveTriangle(upper, adjoint(x), false));
  }
}
