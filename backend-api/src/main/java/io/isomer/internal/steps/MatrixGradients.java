package io.isomer.internal.steps;

import static io.isomer.internal.steps.Matrices.adjoint;
import static io.isomer.internal.steps.Matrices.conj;
import static io.isomer.internal.steps.Matrices.identityLike;
import static io.isomer.internal.steps.Matrices.solveTriangle;
import static io.isomer.internal.steps.Matrices.strictlyLower;
import static io.isomer.internal.steps.Matrices.unitLower;
import static io.isomer.internal.steps.Matrices.upper;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.List;

/**
 * The gradients of the factorisations. Those that are not holomorphic are written for the conjugate
 * of the cotangent, as in the literature. Where two values coincide, the turning of their vectors
 * into each other counts for nothing.
 */
final class MatrixGradients {
  private MatrixGradients() {}

  static Value triangularSolve(Backward s, int input) {
    boolean lower = s.operation.attributes(Attributes.Triangle.class).lower();
    Value ofB = solveTriangle(s.x().transposed(), s.g(), !lower);
    if (input == 1) {
      return ofB;
    }
    Value ofA = ofB.matmul(s.y().transposed()).negative();
    return lower ? upper(ofA.transposed()).transposed() : upper(ofA);
  }

  static Value lu(Backward s, int input) {
    List<Value> results = parts(s, s.y());
    Value g = parts(s, s.g()).get(0);
    Value l = unitLower(results.get(0)).transposed();
    Value u = upper(results.get(0));
    Value middle =
        strictlyLower(l.matmul(strictlyLower(g))).plus(upper(upper(g).matmul(u.transposed())));
    Value permuted =
        solveTriangle(l, solveTriangle(u, middle.transposed(), false).transposed(), false);
    return Matrices.rows(
        permuted, results.get(1).detached().cast(DType.INT32).unary(OpCode.ARGSORT, DType.INT32));
  }

  static Value cholesky(Backward s, int input) {
    Value u = adjoint(s.y());
    Value product = u.matmul(conj(s.g()));
    Value half = strictlyLower(product).plus(product.times(identityLike(u).times(0.5)));
    return conj(solveTriangle(u, timesInverseAdjoint(half, u), false));
  }

  static Value qr(Backward s, int input) {
    Value q = parts(s, s.y()).get(0);
    Value r = parts(s, s.y()).get(1);
    List<Value> g = parts(s, conj(s.g()));
    Value half = upper(upper(g.get(1)).matmul(adjoint(r)).minus(adjoint(q).matmul(g.get(0))));
    Value hermitian = half.plus(adjoint(half)).times(identityLike(r).times(-0.5).plus(1));
    return conj(timesInverseAdjoint(g.get(0).plus(q.matmul(hermitian)), r));
  }

  static Value svd(Backward s, int input) {
    if (s.g().dim(-1) == s.x().dim(-1)) {
      List<Value> all = Matrices.factors(OpCode.SVD, s.x());
      return conj(all.get(1).times(conj(s.g()).withAxis(-2)).matmul(adjoint(all.get(2))));
    }
    List<Value> results = parts(s, s.y());
    List<Value> g = parts(s, conj(s.g()));
    Value values = results.get(0);
    Value u = results.get(1);
    Value v = results.get(2);
    Value ofU = adjoint(u).matmul(g.get(1));
    Value turnOfU = ofU.minus(adjoint(ofU));
    Value ofV = adjoint(v).matmul(g.get(2));
    Value inverse = inverseOrZero(values).withAxis(-2);
    Value turns =
        turnOfU
            .times(values.withAxis(-2))
            .plus(ofV.minus(adjoint(ofV)).times(values.withAxis(-1)))
            .times(inverseGaps(values.times(values)));
    Value middle =
        turns.plus(
            identityLike(v).times(g.get(0).withAxis(-2).plus(turnOfU.times(inverse).times(0.5))));
    return conj(
        u.matmul(middle).plus(g.get(1).minus(u.matmul(ofU)).times(inverse)).matmul(adjoint(v)));
  }

  static Value eigh(Backward s, int input) {
    Value v = parts(s, s.y()).get(1);
    return conj(v).matmul(inEigenbasis(s));
  }

  static Value eig(Backward s, int input) {
    return Matrices.solve(
        Matrices.factors(OpCode.LU, parts(s, s.y()).get(1).transposed()), inEigenbasis(s));
  }

  /** The gradient, times the transposed eigenvectors on the left. */
  private static Value inEigenbasis(Backward s) {
    List<Value> results = parts(s, s.y());
    List<Value> g = parts(s, s.g());
    Value v = results.get(1).transposed();
    return v.matmul(g.get(1))
        .times(inverseGaps(results.get(0)))
        .plus(identityLike(v).times(g.get(0).withAxis(-2)))
        .matmul(v);
  }

  private static Value inverseGaps(Value values) {
    return inverseOrZero(values.withAxis(-2).minus(values.withAxis(-1)));
  }

  private static Value inverseOrZero(Value x) {
    Value zero = x.isEqual(0);
    return x.constant(1).dividedBy(x.unless(zero, 1)).unless(zero, 0);
  }

  private static Value timesInverseAdjoint(Value x, Value upper) {
    return adjoint(solveTriangle(upper, adjoint(x), false));
  }

  private static List<Value> parts(Backward s, Value packed) {
    return Matrices.unpacked(s.operation.code(), s.operation.input(0), packed);
  }
}
