package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.SearchSide;
import io.isomer.internal.prims.Segments;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts values in bins. */
@Ops(Family.STATISTICS)
public final class Histograms {

  private Histograms() {}

  /**
   * Counts how often each non-negative integer occurs, or sums its weights.
   *
   * <pre>{@code
   * k.bincount(k.array(new int[] {1, 3, 1})); // [0, 2, 0, 1]
   * }</pre>
   *
   * @param x non-negative integers, of shape {@code [n]}, or {@code [batch, n]} to count each row
   * @param weights a numeric tensor of x's shape; null, the default, counts each element as 1
   * @param minlength the least number of bins; 0 by default
   * @return a tensor of shape {@code [bins]} or {@code [batch, bins]}, with {@code max(max(x) + 1,
   *     minlength)} bins; int32 without weights or with bool ones, and else of their dtype
   * @throws IllegalArgumentException if x is not a vector or matrix of integers, x or minlength is
   *     negative, or weights has another shape or holds strings or float8
   * @throws IllegalStateException if x is traced by {@code compile}, since its values decide the
   *     shape
   */
  @Op(keras = "sparse=false")
  public static Value bincount(
      Value x, @Default("null") @Nullable Value weights, @Default("0") long minlength) {
    Formulas.requireRank(x, 1, 2, "x");
    Checks.integer(x.dtype(), "x");
    OpContext context = x.context();
    Value terms =
        weights != null ? weights : Constants.full(context, x.type().withDtype(DType.INT32), 1);
    Formulas.requireSameShape(x, terms);
    if (Guards.known(context, () -> Reductions.min(Guards.readable(x).asIndices(), null, false, 0))
        < 0) {
      throw invalid("x must not be negative");
    }
    long length =
        Math.max(
            Formulas.atLeast(0, minlength, "minlength"),
            Shapes.sum(
                Guards.known(context, () -> Reductions.max(x.asIndices(), null, false, -1)), 1));
    DType dtype = Promotion.boolAsInt32(Checks.arithmetic(terms.dtype()));
    TensorType result =
        context.withinLimit(TensorType.of(dtype, Shapes.splice(x.dims(), x.rank() - 1, 1, length)));
    Value ids = x.asIndices();
    ids =
        x.rank() == 1
            ? ids
            : ids.plus(Constants.iota(context, 0, x.dim(0)).times(length).withAxis(1));
    return Segments.reduce(
            OpCode.SUM, terms.cast(dtype).reshape(x.size(), 1), ids.flatten(), result.size())
        .reshape(result.dims());
  }

  /**
   * Counts the elements that fall in each of some bins of equal width.
   *
   * <p>A bin includes its lower edge, and the last one includes both. NaN and elements outside the
   * range are not counted. A range of no width is widened by 0.5 on each side. Integers are binned
   * in float64. No gradient flows through it.
   *
   * @param x a real tensor of any shape, which is flattened
   * @param bins the number of bins; 10 by default
   * @param range the lowest and the highest edge; null, the default, takes x's minimum and maximum
   * @return the counts, as int32 of shape {@code [bins]}, and then the edges, of shape {@code [bins
   *     + 1]} and x's dtype if that is a float, float64 for 64-bit integers and float32 for other
   *     integers and bools
   * @throws IllegalArgumentException if bins is below 1, range is not two finite numbers in order,
   *     range is null and x holds NaN or an infinity, or x holds complex numbers, strings or float8
   */
  @Op
  public static List<Value> histogram(
      Value x, @Default("10") int bins, @Default("null") double @Nullable [] range) {
    Formulas.atLeast(1, bins, "bins");
    Checks.indexable(x.size());
    if (range != null
        && !(range.length == 2 && range[0] <= range[1] && Double.isFinite(range[1] - range[0]))) {
      throw invalid(
          "the range " + Arrays.toString(range) + " must be two finite numbers, the lesser first");
    }
    DType dtype = Promotion.inexact(Checks.real(x.dtype()));
    Value values = x.detached().cast(x.dtype().isFloat() ? dtype : DType.FLOAT64).flatten();
    Value edges =
        x.context()
            .in(
                OpFlag.EXACT,
                () -> edges(values.cast(DType.FLOAT64), bins, range).cast(values.dtype()));
    Value ids =
        Searching.bisect(edges, values, SearchSide.RIGHT)
            .unless(values.isEqual(edges.part(0, bins, 1)), bins);
    Value ones = Constants.full(x.context(), TensorType.of(DType.INT32, x.size(), 1), 1);
    return List.of(
        Segments.reduce(OpCode.SUM, ones, ids, bins + 2L).flatten().part(0, 1, bins),
        edges.cast(dtype));
  }

  private static Value edges(Value values, int bins, double @Nullable [] range) {
    boolean given = range != null || values.size() == 0;
    Value low =
        given
            ? values.constant(range == null ? 0 : range[0])
            : Reductions.amin(values, null, false);
    Value high =
        given
            ? values.constant(range == null ? 1 : range[1])
            : Reductions.amax(values, null, false);
    Guards.throwIfAny(high.minus(low).isFinite().not(), "the range of x is not finite: give one");
    Value margin = values.constant(0.5).onlyWhere(low.isEqual(high));
    return Spacing.spaced(
        Operands.of(low.minus(margin), high.plus(margin)), bins + 1L, true, null, 0);
  }
}
