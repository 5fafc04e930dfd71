package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.SearchSide;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the indices of values. */
@Ops(Family.SORTING)
public final class Searching {

  private Searching() {}

  /**
   * Finds the indices at which values would be inserted into a sorted vector to keep it sorted.
   *
   * <p>The order is not checked. NaN sorts last, and integers are compared with floats in float64.
   *
   * <pre>{@code
   * k.searchsorted(k.array(new int[] {1, 3, 3, 5}), k.array(new int[] {3, 6})); // [1, 4]
   * }</pre>
   *
   * @param sortedSequence a real vector in ascending order
   * @param values a real tensor of any shape
   * @param side {@code LEFT}, the default, for the index before any equal elements, or {@code
   *     RIGHT} for the one after them
   * @return int32 indices with the shape of values, from 0 to the vector's length
   * @throws IllegalArgumentException if sortedSequence is not a vector, or either tensor holds
   *     complex numbers, strings or float8
   */
  @Op
  public static Value searchsorted(
      Value sortedSequence, Value values, @Default("SearchSide.LEFT") SearchSide side) {
    Formulas.requireRank(sortedSequence, 1, 1, "the sorted sequence");
    Checks.indexable(sortedSequence.size());
    DType dtype = compared(sortedSequence, values);
    return bisect(sortedSequence.cast(dtype), values.cast(dtype), side).cast(DType.INT32);
  }

  /** Integers meet floats in float64, as in NumPy, since a smaller float would round them. */
  private static DType compared(Value a, Value b) {
    DType dtype = Checks.real(Promotion.of(a.dtype(), b.dtype()));
    return dtype.isFloat() && (a.dtype().isInteger() || b.dtype().isInteger())
        ? DType.FLOAT64
        : dtype;
  }

  /** By bisection, in int64. NaN sorts last. */
  static Value bisect(Value sorted, Value values, SearchSide side) {
    long length = sorted.size();
    int rounds = Long.SIZE - Long.numberOfLeadingZeros(length);
    return values
        .context()
        .fold(
            Constants.zeros(values.context(), values.type().withDtype(DType.INT64)),
            0,
            rounds,
            (passed, round) -> {
              Value further =
                  passed.plus(1L << (rounds - 1 - round)).minimum(passed.constant(length));
              Value last = sorted.take(further.plus(-1), 0);
              return (side == SearchSide.LEFT
                      ? precedes(last, values)
                      : precedes(values, last).not())
                  .select(further, passed);
            });
  }

  private static Value precedes(Value a, Value b) {
    return a.dtype().isFloat() ? a.isLess(b).or(b.isNaN().and(a.isNaN().not())) : a.isLess(b);
  }

  /**
   * Finds the index of the bin that each element falls in.
   *
   * <p>A bin includes its lower edge. With ascending edges, index i means {@code bins[i - 1] <= x <
   * bins[i]}; with descending ones, {@code bins[i - 1] > x >= bins[i]}. Integers are compared with
   * floats in float64.
   *
   * @param x a real tensor of any shape
   * @param bins a real vector of edges, ascending or descending
   * @return int32 indices of x's shape, from 0 to the number of edges
   * @throws IllegalArgumentException if bins is not a vector or both rises and falls, or either
   *     tensor holds complex numbers, strings or float8
   */
  @Op
  public static Value digitize(Value x, Value bins) {
    Formulas.requireRank(bins, 1, 1, "bins");
    if (bins.size() < 2) {
      return searchsorted(bins, x, SearchSide.RIGHT);
    }
    Checks.real(bins.dtype());
    Value before = bins.part(0, 0, bins.size() - 1);
    Value after = bins.part(0, 1, bins.size() - 1);
    Guards.throwIfAny(
        Reductions.any(before.isLess(after), null, false).and(after.isLess(before)),
        "the bins must be ascending or descending: sort them");
    Value falls = bins.part(0, bins.size() - 1, 1).isLess(bins.part(0, 0, 1)).reshape();
    Value passed = searchsorted(falls.select(bins.flip(0), bins), x, SearchSide.RIGHT);
    return falls.select(passed.negative().plus(bins.size()), passed);
  }

  /**
   * Tests whether each element of one tensor occurs in another.
   *
   * <p>NaN is never found. Integers are compared with floats in float64.
   *
   * @param x1 the elements to look for, a real tensor of any shape
   * @param x2 the elements to look among, a real tensor of any shape
   * @param invert whether to negate the answer; false by default
   * @return a bool tensor of x1's shape
   * @throws IllegalArgumentException if either tensor holds complex numbers, strings or float8
   */
  @Op(keras = "assume_unique=false|true")
  public static Value isin(Value x1, Value x2, @Default("false") boolean invert) {
    DType dtype = compared(x1, x2);
    if (x2.size() == 0) {
      return Constants.full(x1.context(), x1.type().withDtype(DType.BOOL), invert);
    }
    Value sorted = Sorting.sort(x2.cast(dtype), null);
    Value position = bisect(sorted, x1.cast(dtype), SearchSide.LEFT).clamped(0, sorted.size() - 1);
    Value found = sorted.take(position, 0).isEqual(x1.cast(dtype));
    return invert ? found.not() : found;
  }

  /**
   * Finds the coordinates of the elements that are not zero.
   *
   * <p>NaN is not zero. The result is NumPy's, or PyTorch's with {@code as_tuple=True}.
   *
   * <pre>{@code
   * k.nonzero(k.array(new int[][] {{0, 7}, {8, 9}})); // [0, 1, 1], [1, 0, 1]
   * }</pre>
   *
   * @param x a numeric or bool tensor of rank 1 or more
   * @return one int32 vector for each axis, with an entry for each such element in row-major order
   * @throws IllegalArgumentException if x is a scalar, holds strings or has more than
   *     2<sup>31</sup> - 1 elements
   * @throws IllegalStateException if x is traced by {@code compile}, since its values decide the
   *     shape
   */
  @Op
  public static List<Value> nonzero(Value x) {
    Formulas.requireRank(x, 1, TensorType.MAX_RANK, "x");
    Checks.indexable(x.size());
    OpContext context = x.context();
    long count =
        Guards.known(context, () -> Reductions.countNonzero(isNonzero(Guards.readable(x)), null));
    Value running = Accumulations.cumsum(isNonzero(x), null, DType.INT64);
    return coordinates(
        bisect(running, Constants.iota(context, 0, count), SearchSide.RIGHT), x.dims());
  }

  private static Value isNonzero(Value x) {
    return x.dtype().isComplex()
        ? isNonzero(ComplexNumbers.real(x)).or(isNonzero(ComplexNumbers.imag(x)))
        : Logic.truth(FloatingPoint.keys(x));
  }

  /**
   * Converts flat, row-major indices into coordinates in a shape.
   *
   * <pre>{@code
   * k.unravelIndex(k.array(new int[] {1, 5}), new long[] {2, 3}); // [0, 1], [1, 2]
   * }</pre>
   *
   * @param indices an integer tensor of any shape; unlike in NumPy, a negative index counts from
   *     the end
   * @param shape the shape that is indexed, with at least one axis
   * @return one int32 tensor for each axis of the shape, each with the shape of indices
   * @throws IllegalArgumentException if an index is out of range or not an integer, or the shape
   *     has no axis or a negative dimension
   */
  @Op
  public static List<Value> unravelIndex(Value indices, long[] shape) {
    Checks.integer(indices.dtype(), "the indices");
    TensorType type = TensorType.of(DType.BOOL, shape);
    if (shape.length == 0) {
      throw invalid("the shape has no axis");
    }
    Arrays.stream(shape).forEach(Checks::indexable);
    Guards.throwIfAny(
        Guards.outside(indices, -type.size(), type.size() - 1),
        "an index is out of range for the shape " + Arrays.toString(shape));
    return coordinates(indices.asIndices(), shape);
  }

  private static List<Value> coordinates(Value flat, long[] shape) {
    TensorType type = TensorType.of(DType.BOOL, shape);
    return IntStream.range(0, shape.length)
        .mapToObj(
            axis ->
                flat.binary(OpCode.FLOOR_DIVIDE, flat.constant(type.size(axis + 1, shape.length)))
                    .mod(flat.constant(shape[axis]))
                    .cast(DType.INT32))
        .toList();
  }
}
