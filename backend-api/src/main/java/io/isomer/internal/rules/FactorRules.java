package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.QrMode;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.steps.Matrices;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rules of the orthogonal factorisations, and of what follows from them. They fix the signs
 * that kernels leave free.
 */
public final class FactorRules {
  private FactorRules() {}

  public static List<Value> qr(Value x, QrMode mode) {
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
    boolean complete = required(mode, "mode") == QrMode.COMPLETE;
    return List.of(
        batch.finish(complete ? completed(q) : q, 2),
        batch.finish(complete ? ProductRules.resized(r, x.rank() - 2, 0, x.dim(-2)) : r, 2));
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
        Matrices.factors(OpCode.QR, ProductRules.resized(q.detached(), q.rank() - 1, 0, q.dim(-2)))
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
    return Batch.withoutGradient(matrices, Constants.full(matrices.frame(), batch, true));
  }

  /** As a sign, but 1 at 0, and with the gradient of a complex phase. */
  static Value direction(Value x) {
    Value safe = x.unless(x.isEqual(0), 1);
    return x.dtype().isComplex()
        ? safe.dividedBy(ArithmeticRules.abs(safe).cast(x.dtype()))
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
    Value sizes = ArithmeticRules.abs(columns.detached());
    Value first =
        OrderRules.argmax(
            sizes.reduce(OpCode.MAX, new int[] {axis}, true).times(0.73).isLess(sizes), axis, true);
    return Matrices.conj(direction(columns.takeAlongAxis(first, axis)));
  }

  public static List<Value> svd(Value x, boolean fullMatrices, boolean computeUv) {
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

  private static Value singularValues(Value x) {
    Value tall = x.dim(-2) < x.dim(-1) ? x.transposed() : x;
    return ArithmeticRules.real(
        tall.shaped(OpCode.SVD, Shapes.splice(tall.dims(), x.rank() - 2, 1), Frame.NONE, tall));
  }

  /** The values, U and V. */
  private static List<Value> reducedSvd(Value x) {
    boolean wide = x.dim(-2) < x.dim(-1);
    List<Value> factors = Matrices.factors(OpCode.SVD, wide ? Matrices.adjoint(x) : x);
    return List.of(
        ArithmeticRules.real(factors.get(0)), factors.get(wide ? 2 : 1), factors.get(wide ? 1 : 2));
  }

  public static List<Value> eigh(Value x) {
    Batch batch = Batch.ofSquares(x);
    List<Value> factors = Matrices.factors(OpCode.EIGH, batch.hermitian());
    return List.of(
        batch.finish(ArithmeticRules.real(factors.get(0)), 1),
        batch.finish(factors.get(1).times(phases(factors.get(1))), 2));
  }

  /**
   * The order leans on the imaginary part, since the real parts of a conjugate pair differ by
   * rounding alone.
   */
  public static List<Value> eig(Value x) {
    Batch batch = Batch.ofSquares(x);
    Value a = batch.matrices();
    Value scales = Scales.balancing(a);
    a = scales == null ? a : Scales.shifted(a, scales.transposed().minus(scales));
    List<Value> factors =
        Matrices.factors(OpCode.EIG, a.cast(Promotion.complexOf(batch.dtype().realPart())));
    Value values = factors.get(0);
    Value order =
        OrderRules.argsort(
            ArithmeticRules.real(values).plus(ArithmeticRules.imag(values).times(0.0137)), -1);
    Value vectors = Matrices.rows(factors.get(1).transposed(), order).transposed();
    if (scales != null) {
      Value largest = Scales.whole(Scales.largest(Scales.exponents(vectors).plus(scales), -2));
      vectors = Scales.shifted(vectors, scales.minus(largest));
    }
    vectors =
        vectors.dividedBy(
            NormRules.ofVectors(vectors, 2, new int[] {x.rank() - 2}).cast(vectors.dtype()));
    return List.of(
        batch.finish(values.takeAlongAxis(order, order.rank() - 1), 1),
        batch.finish(vectors.times(phases(vectors)), 2));
  }

  public static Value matrixRank(Value x, @Nullable Double tol) {
    Batch batch = Batch.of(x);
    Value a = batch.matrices().detached();
    Value values = isOblong(a) ? preciseSvd(a).get(0) : singularValues(a);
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
    List<Value> first = reducedSvd(x.cast(Matrices.widest(x.dtype())));
    if (first.get(2).dtype() != x.dtype()) {
      return first;
    }
    List<Value> second = reducedSvd(x.matmul(first.get(2)));
    return List.of(second.get(0), second.get(1), first.get(2).matmul(second.get(2)));
  }

  private static Value largest(Value descending) {
    return descending.part(-1, 0, Math.min(1, descending.dim(-1)));
  }

  public static Value pinv(Value x, @Nullable Double rcond) {
    Batch batch = Batch.of(x);
    return batch.finish(pseudoInverse(batch.matrices(), rcond != null ? rcond : 10 * noise(x)), 2);
  }

  /**
   * With the singular vectors held fixed, x is exactly B M⁻¹ C for B = x V, C = Uᴴ x and M = Uᴴ x
   * V. The inverse of that has a gradient even where singular values coincide, as the vectors do
   * not.
   */
  private static Value pseudoInverse(Value x, double rcond) {
    List<Value> factors = isOblong(x) ? preciseSvd(x.detached()) : reducedSvd(x.detached());
    Value a = x.cast(factors.get(1).dtype());
    Value values = factors.get(0);
    Value dropped = values.isAtMost(largest(values).times(Math.max(0, rcond))).withAxis(-2);
    Value inverse = SpecialRules.reciprocal(values.withAxis(-2)).unless(dropped, 0).cast(a.dtype());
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

  public static Value lstsq(Value a, Value b, @Nullable Double rcond) {
    if (a.rank() != 2 || b.rank() < 1 || b.rank() > 2 || b.dim(0) != a.dim(0)) {
      throw refuse("cannot solve " + a.type() + " for " + b.type());
    }
    DType dtype = Formulas.commonFloat(a, b);
    Batch batch = Batch.of(a.cast(dtype));
    Value inverse =
        pseudoInverse(
            batch.matrices(),
            rcond == null ? noise(batch.matrices()) : rcond < 0 ? Formulas.epsilon(dtype) : rcond);
    Value sides = b.cast(dtype).cast(inverse.dtype());
    Value x = LayerRules.matmul(inverse, sides);
    // The inverse has errors in proportion to its condition. Solving for the residual takes most
    // out.
    Value residual = sides.minus(LayerRules.matmul(batch.matrices().cast(x.dtype()), x));
    Value correction = LayerRules.matmul(inverse, residual).detached();
    return batch.finish(x.plus(correction.onlyWhere(correction.isFinite())), b.rank());
  }
}
