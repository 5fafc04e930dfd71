package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.compile.Flow;
import io.isomer.internal.prims.Matrices;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The LU factors of finite matrices of any shape, and LAPACK's row swaps. */
final class PivotedLu {
  // Smaller matrices go a column at a time, which takes a whole batch at once.
  private static final int MIN_ALONE = 16;
  private static final int MIN_IN_A_BATCH = 80;

  /** A matrix that is more times as tall as it is wide is not worth filling out to a square. */
  private static final int MAX_TALLNESS = 4;

  private PivotedLu() {}

  static List<Value> of(Value x) {
    long rows = x.dim(-2);
    long steps = Math.min(rows, x.dim(-1));
    if (steps < (x.rank() == 2 ? MIN_ALONE : MIN_IN_A_BATCH)
        || rows > MAX_TALLNESS * steps
        || x.size() == 0) {
      return byColumns(x);
    }
    if (x.rank() == 2) {
      return byTheKernel(x);
    }
    long count = x.type().size(0, x.rank() - 2);
    List<Value> all =
        Flow.scan(
            x.context(),
            List.of(),
            List.of(x.reshape(count, rows, x.dim(-1))),
            (int) count,
            false,
            one -> byTheKernel(one.get(0)));
    return List.of(
        all.get(0).reshape(x.dims()),
        all.get(1).reshape(Shapes.splice(x.dims(), x.rank() - 2, 2, steps)));
  }

  /** The op takes only squares, and need not factor a singular one. */
  private static List<Value> byTheKernel(Value x) {
    long rows = x.dim(0);
    long columns = x.dim(1);
    List<Value> lu =
        Matrices.factors(OpCode.LU, rows <= columns ? x.part(1, 0, rows) : filledOut(x));
    Value singular = Reductions.any(Matrices.diagonal(lu.get(0)).isEqual(0), null, false);
    return Flow.branch(
        x.context(),
        singular.cast(DType.INT32),
        List.of(() -> packed(x, lu.get(0), lu.get(1)), () -> byColumns(x)));
  }

  /**
   * Later columns do not change the first. These follow no pattern, so the square is seldom
   * singular.
   */
  private static Value filledOut(Value x) {
    long more = x.dim(0) - x.dim(1);
    Value places = Formulas.iota(x.context(), x.dim(0) * more, DType.FLOAT64);
    return Value.concatenate(
        List.of(x, places.times(places).sin().reshape(x.dim(0), more).cast(x.dtype())), 1);
  }

  private static List<Value> packed(Value x, Value factors, Value order) {
    long rows = x.dim(0);
    long columns = x.dim(1);
    Value places = Formulas.iota(x.context(), rows, DType.INT32);
    if (rows > columns) {
      // The rows below the last pivot lie where the first swaps left them.
      Value swapped = reached(order, places.minimum(places.constant(columns)));
      Value sorted =
          Value.concatenate(
              List.of(places.part(0, 0, columns), swapped.part(0, columns, rows - columns)), 0);
      return List.of(
          factors.part(1, 0, columns).take(sorted.unary(OpCode.ARGSORT), 0),
          swapped.part(0, 0, columns));
    }
    Value swaps = reached(order, places);
    if (rows == columns) {
      return List.of(factors, swaps);
    }
    Value rest =
        Matrices.solveTriangle(
            Matrices.unitLower(factors), x.part(1, rows, columns - rows).take(order, 0), true);
    return List.of(Value.concatenate(List.of(factors, rest), 1), swaps);
  }

  /**
   * Where the rows of the result lie after so many swaps each: the first place from there on that
   * the order leads to. It jumps by powers of two, the longest first.
   */
  private static Value reached(Value order, Value swaps) {
    List<Value> jumps = new ArrayList<>(List.of(order));
    List<Value> highest =
        new ArrayList<>(List.of(Formulas.iota(order.context(), order.size(), DType.INT32)));
    for (int level = 0; 2L << level < order.size(); level++) {
      Value jump = jumps.get(level);
      highest.add(highest.get(level).maximum(highest.get(level).take(jump, 0)));
      jumps.add(jump.take(jump, 0));
    }
    Value at = order;
    for (int level = jumps.size() - 1; level >= 0; level--) {
      at = highest.get(level).take(at, 0).isLess(swaps).select(jumps.get(level).take(at, 0), at);
    }
    return at;
  }

  private static List<Value> byColumns(Value x) {
    OpContext context = x.context();
    int steps = (int) Math.min(x.dim(-2), x.dim(-1));
    Value rows = Formulas.iota(context, x.dim(-2), DType.INT32);
    Value columns = Formulas.iota(context, x.dim(-1), DType.INT32);
    List<Value> last =
        Flow.scan(
            context,
            List.of(x),
            List.of(Formulas.iota(context, steps, DType.INT32)),
            steps,
            false,
            in -> {
              Value k = in.get(1);
              Value sizes = Signs.abs(in.get(0).take(k, x.rank() - 1)).unless(rows.isLess(k), -1);
              Value pivot = Sorting.argmax(sizes, -1, true);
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
                  pivot.reshape(Arrays.copyOf(x.dims(), x.rank() - 2)));
            });
    return List.of(last.get(0), last.get(1).moveAxis(0, x.rank() - 2));
  }
}
