package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.SearchSide;
import io.isomer.UniqueOptions;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the distinct values of a tensor. */
@Ops(Family.SORTING)
public final class Unique {

  private Unique() {}

  /**
   * Finds the distinct elements or slices of a tensor in ascending order, and optionally their
   * indices and counts.
   *
   * <p>Each NaN counts as a distinct value and comes last, whereas NumPy merges them by default.
   *
   * <pre>{@code
   * k.unique(k.array(new int[] {5, 2, 5}), UniqueOptions.defaults().withCounts(true)); // [2, 5], [1, 2]
   * }</pre>
   *
   * @param x a real tensor of any shape
   * @param options which results to add, the axis whose slices are compared (by default x is
   *     flattened), and a fixed size to cut or pad the values to
   * @return the distinct values, in x's dtype; then, as int32 and only if asked for, the index of
   *     each value's first occurrence, the inverse (for each element or slice of x, the index of
   *     its value), and the count of each value
   * @throws IllegalArgumentException if the axis is out of range, the size is negative, or x holds
   *     complex numbers, strings or float8
   * @throws IllegalStateException if x is traced by {@code compile} and the options give no size
   */
  @Op(keras = "sorted=true|false")
  public static List<Value> unique(
      Value x,
      @Keras("index=return_index, inverse=return_inverse, counts=return_counts")
          UniqueOptions options) {
    Checks.real(x.dtype());
    Long size = options.size();
    Along along = Along.of(x, options.axis());
    Checks.indexable(along.length());
    OpContext context = x.context();
    long count =
        size != null
            ? Formulas.atLeast(0, size, "size")
            : Guards.known(
                context,
                () ->
                    Reductions.countNonzero(
                        startsARun(rows(Along.of(Guards.readable(x), options.axis()))), null));
    Value rows = rows(along);
    Value order = sortingOrder(rows);
    Value runs = Accumulations.cumsum(startsARun(rows, order), null, DType.INT64).plus(-1);
    Value bounds =
        Searching.bisect(runs, Constants.iota(context, 0, Shapes.sum(count, 1)), SearchSide.LEFT);
    Value starts = bounds.part(0, 0, count);
    Value surplus = starts.isEqual(along.length());
    Value firsts =
        along.length() == 0 ? starts.cast(DType.INT32) : order.take(starts.unless(surplus, 0), 0);
    List<Value> results =
        new ArrayList<>(List.of(values(along, firsts, surplus, options.fillValue())));
    if (options.index()) {
      results.add(firsts);
    }
    if (options.inverse()) {
      Value inverse = runs.take(Sorting.argsort(order, 0), 0).cast(DType.INT32);
      results.add(options.axis() == null ? inverse.reshape(x.dims()) : inverse);
    }
    if (options.counts()) {
      results.add(bounds.part(0, 1, count).minus(starts).cast(DType.INT32));
    }
    return results;
  }

  /**
   * Finds the distinct elements of a tensor, in ascending order.
   *
   * <p>Each NaN counts as a distinct value and comes last, whereas NumPy merges them by default.
   *
   * @param x a real tensor of any shape, which is flattened
   * @return a vector of x's dtype
   * @throws IllegalArgumentException if x holds complex numbers, strings or float8
   * @throws IllegalStateException if x is traced by {@code compile}, since its values decide the
   *     shape; give a size in {@code UniqueOptions} there
   */
  @Op(byName = false)
  public static Value unique(Value x) {
    return unique(x, UniqueOptions.defaults()).get(0);
  }

  private static Value values(Along along, Value firsts, Value surplus, @Nullable Number fill) {
    long[] dims = Shapes.splice(along.type().dims(), along.axis(), 1, firsts.size());
    if (along.length() == 0) {
      return Constants.full(
          firsts.context(), TensorType.of(along.type().dtype(), dims), fill == null ? 0 : fill);
    }
    Value values = along.input().take(firsts, along.axis());
    return fill == null
        ? values
        : values.unless(
            Formulas.alongAxes(surplus, values, new int[] {along.axis()}, "size"), fill);
  }

  private static Value rows(Along along) {
    long[] others = Shapes.splice(along.type().dims(), along.axis(), 1);
    return along
        .input()
        .detached()
        .moveAxis(along.axis(), 0)
        .reshape(along.length(), TensorType.of(DType.BOOL, others).size());
  }

  /** Stable sorts by each column, from the last to the first. */
  private static Value sortingOrder(Value rows) {
    return rows.context()
        .fold(
            Formulas.iota(rows.context(), rows.dim(0), DType.INT32),
            0,
            rows.dim(0) < 2 ? 0 : rows.dim(1),
            (order, done) ->
                order.take(
                    Sorting.argsort(
                        FloatingPoint.keys(rows.part(1, rows.dim(1) - 1 - done, 1).flatten())
                            .take(order, 0),
                        0),
                    0));
  }

  private static Value startsARun(Value rows) {
    return startsARun(rows, sortingOrder(rows));
  }

  private static Value startsARun(Value rows, Value order) {
    Value sorted = rows.take(order, 0);
    long later = Math.max(0, rows.dim(0) - 1);
    Value before = sorted.part(0, 0, later);
    Value same =
        FloatingPoint.keys(before)
            .isEqual(FloatingPoint.keys(sorted.part(0, rows.dim(0) - later, later)))
            .and(before.isNaN().not());
    Value differs = Reductions.all(same, new int[] {1}, false).not();
    return differs.pad(new long[] {1}, new long[] {rows.dim(0)}, differs.constant(true));
  }
}
