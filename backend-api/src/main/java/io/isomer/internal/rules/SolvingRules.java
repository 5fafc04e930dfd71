package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.DType;
import io.isomer.internal.programs.Flow;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.steps.Matrices;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The rules of determinants, inverses and systems of equations. */
public final class SolvingRules {

  /**
   * The results of {@code LU}, with the pivots that elimination has cancelled to within rounding.
   * They count as 0, since backends would differ on whether they are.
   */
  private record Elimination(List<Value> lu, Value lost) {
    static Elimination of(Value x) {
      List<Value> lu = Matrices.factors(OpCode.LU, x);
      Value sizes = ArithmeticRules.abs(lu.get(0).detached());
      Value subtracted = Matrices.strictlyLower(sizes).times(sizes.transposed()).sum(-1);
      return new Elimination(
          lu, Matrices.diagonal(sizes).isAtMost(subtracted.times(4 * Formulas.epsilon(x.dtype()))));
    }

    Value pivots() {
      return Matrices.diagonal(lu.get(0)).unless(lost, 0);
    }

    Value sign() {
      Value order = lu.get(1).detached().cast(DType.INT32);
      Value inversions =
          Matrices.upper(order.withAxis(-2).isLess(order.withAxis(-1)).cast(DType.INT32))
              .sum(-1)
              .sum(-1);
      return inversions.mod(inversions.constant(2)).times(-2).plus(1).cast(lu.get(0).dtype());
    }
  }

  private SolvingRules() {}

  public static Value det(Value x) {
    Batch batch = Batch.ofSquares(x);
    Elimination done = Elimination.of(batch.matrices());
    return batch.finish(product(done.pivots()).times(done.sign()), 0);
  }

  /** In float64, so that float32 overflows only if the result does. */
  private static Value product(Value factors) {
    return ReductionRules.prod(
            factors, new int[] {-1}, false, Promotion.of(factors.dtype(), DType.FLOAT64))
        .cast(factors.dtype());
  }

  public static List<Value> slogdet(Value x) {
    Batch batch = Batch.ofSquares(x);
    Elimination done = Elimination.of(batch.matrices());
    Value pivots = done.pivots();
    return List.of(
        batch.finish(product(pivots.unary(OpCode.SIGN)).times(done.sign()), 0),
        batch.finish(ArithmeticRules.abs(pivots).log().sum(-1), 0));
  }

  public static Value logdet(Value x) {
    return slogdet(x).get(1);
  }

  public static Value inv(Value x) {
    Batch batch = Batch.ofSquares(x);
    return batch.finish(solved(batch.matrices(), Matrices.identityLike(batch.matrices())), 2);
  }

  public static Value solve(Value a, Value b) {
    return system(a, b, UnaryOperator.identity(), SolvingRules::solved);
  }

  private static Value solved(Value a, Value b) {
    Elimination done = Elimination.of(a);
    Guards.refuseAny(done.lost, "the matrix is singular");
    long[] batch =
        Arrays.copyOf(
            Objects.requireNonNull(Shapes.ofProduct(a.dims(), b.dims())),
            Math.max(a.rank(), b.rank()) - 2);
    return Matrices.solve(
        List.of(inBatch(done.lu.get(0), batch, 2), inBatch(done.lu.get(1), batch, 1)),
        inBatch(b, batch, 2));
  }

  private static Value inBatch(Value x, long[] batch, int ownAxes) {
    return x.broadcastTo(Shapes.splice(x.dims(), 0, x.rank() - ownAxes, batch));
  }

  public static Value solveTriangular(Value a, Value b, boolean lower) {
    return system(
        a,
        b,
        x -> lower ? LayoutRules.tril(x, 0) : LayoutRules.triu(x, 0),
        (triangle, sides) -> {
          Guards.refuseAny(Matrices.diagonal(triangle).isEqual(0), "the matrix is singular");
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
      throw refuse("cannot solve " + a.type() + " for " + b.type());
    }
    Value x =
        batch.finish(
            solver.apply(batch.matrices(), sides.cast(dtype).cast(batch.matrices().dtype())), 2);
    return vectors ? x.reshape(Arrays.copyOf(x.dims(), x.rank() - 1)) : x;
  }

  public static Value cholesky(Value x, boolean upper) {
    Batch batch = Batch.ofSquares(x);
    Value lower = batch.hermitian().unary(OpCode.CHOLESKY);
    Guards.refuseAny(Matrices.diagonal(lower).isNaN(), "the matrix is not positive definite");
    return batch.finish(upper ? Matrices.adjoint(lower) : lower, 2);
  }

  public static Value choleskyInverse(Value x, boolean upper) {
    Batch.ofSquares(x);
    return MathRules.roundedOnce(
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

  /**
   * A column at a time, since {@code LU} gives no swaps, and takes no singular or oblong matrix.
   */
  public static List<Value> luFactor(Value x) {
    Batch batch = Batch.of(x);
    Frame frame = x.frame();
    int steps = (int) Math.min(x.dim(-2), x.dim(-1));
    Value rows = Formulas.counting(frame, x.dim(-2), DType.INT32);
    Value columns = Formulas.counting(frame, x.dim(-1), DType.INT32);
    if (steps == 0) {
      return List.of(
          batch.finish(batch.matrices(), 2),
          Constants.zeros(
              frame, TensorType.of(DType.INT32, Shapes.splice(x.dims(), x.rank() - 2, 2, 0))));
    }
    List<Value> last =
        Flow.scan(
            frame,
            List.of(batch.matrices()),
            List.of(Formulas.counting(frame, steps, DType.INT32)),
            steps,
            false,
            in -> {
              Value k = in.get(1);
              Value sizes =
                  ArithmeticRules.abs(in.get(0).take(k, x.rank() - 1)).unless(rows.isLess(k), -1);
              Value pivot = OrderRules.argmax(sizes, -1, true);
              Value a =
                  Matrices.rows(
                      in.get(0),
                      rows.isEqual(k).select(pivot, rows.isEqual(pivot).select(k, rows)));
              Value row = a.take(k, x.rank() - 2).withAxis(-2);
              Value corner = row.take(k, x.rank() - 1);
              Value factors =
                  a.take(k, x.rank() - 1)
                      .dividedBy(corner.unless(corner.isEqual(0), 1))
                      .withAxis(-1);
              Value below =
                  columns
                      .isEqual(k)
                      .select(factors, a.minus(factors.times(row.onlyWhere(k.isLess(columns)))));
              return List.of(
                  k.isLess(rows).withAxis(-1).select(below, a),
                  pivot.reshape(batch.spoilt().dims()));
            });
    return List.of(batch.finish(last.get(0), 2), last.get(1).moveAxis(0, x.rank() - 2));
  }
}
