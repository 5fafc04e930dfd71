package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.SearchSide;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Manner;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.steps.Segments;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules that find and count values. */
public final class SearchRules {
  private SearchRules() {}

  public static Value searchsorted(Value sortedSequence, Value values, SearchSide side) {
    Formulas.requireRank(sortedSequence, 1, 1, "the sorted sequence");
    Checks.indexable(sortedSequence.size());
    DType dtype = compared(sortedSequence, values);
    return places(sortedSequence.cast(dtype), values.cast(dtype), required(side, "side"))
        .cast(DType.INT32);
  }

  /** Integers meet floats in float64, as in NumPy, since a smaller float would round them. */
  private static DType compared(Value a, Value b) {
    DType dtype = Checks.real(Promotion.of(a.dtype(), b.dtype()));
    return dtype.isFloat() && (a.dtype().isInteger() || b.dtype().isInteger())
        ? DType.FLOAT64
        : dtype;
  }

  /** By bisection, in int64. NaN sorts last. */
  static Value places(Value sorted, Value values, SearchSide side) {
    long length = sorted.size();
    int rounds = Long.SIZE - Long.numberOfLeadingZeros(length);
    return values
        .frame()
        .fold(
            Constants.zeros(values.frame(), values.type().withDtype(DType.INT64)),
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

  public static Value digitize(Value x, Value bins) {
    Formulas.requireRank(bins, 1, 1, "bins");
    if (bins.size() < 2) {
      return searchsorted(bins, x, SearchSide.RIGHT);
    }
    Checks.real(bins.dtype());
    Value before = bins.part(0, 0, bins.size() - 1);
    Value after = bins.part(0, 1, bins.size() - 1);
    Guards.refuseAny(
        ReductionRules.any(before.isLess(after), null, false).and(after.isLess(before)),
        "the bins must be ascending or descending: sort them");
    Value falls = bins.part(0, bins.size() - 1, 1).isLess(bins.part(0, 0, 1)).reshape();
    Value passed = searchsorted(falls.select(bins.flip(0), bins), x, SearchSide.RIGHT);
    return falls.select(passed.negative().plus(bins.size()), passed);
  }

  public static Value isin(Value x1, Value x2, boolean invert) {
    DType dtype = compared(x1, x2);
    if (x2.size() == 0) {
      return Constants.full(x1.frame(), x1.type().withDtype(DType.BOOL), invert);
    }
    Value sorted = OrderRules.sort(x2.cast(dtype), null);
    Value place = places(sorted, x1.cast(dtype), SearchSide.LEFT).clamped(0, sorted.size() - 1);
    Value found = sorted.take(place, 0).isEqual(x1.cast(dtype));
    return invert ? found.not() : found;
  }

  public static Value argpartition(Value x, long kth, @Nullable Integer axis) {
    long length = Along.of(x, axis).length();
    if (kth < -length || kth >= length) {
      throw refuse("kth is " + kth + ", but the axis has " + length + " values");
    }
    return OrderRules.argsort(x, axis);
  }

  public static Value inTopK(Value targets, Value predictions, int k) {
    Checks.real(predictions.dtype());
    Value own = IndexingRules.takeAlongAxis(predictions, targets.withAxis(-1), -1);
    Value above = own.isLess(predictions).cast(DType.INT64).sum(-1);
    return above.isLess(k).and(own.isNaN().not().reshape(above.dims()));
  }

  public static List<Value> nonzero(Value x) {
    Formulas.requireRank(x, 1, TensorType.MAX_RANK, "x");
    Checks.indexable(x.size());
    Frame frame = x.frame();
    long count =
        Guards.known(
            frame, () -> StatisticsRules.countNonzero(isNonzero(Guards.readable(x)), null));
    Value running = ReductionRules.cumsum(isNonzero(x), null, DType.INT64);
    return coordinates(
        places(running, Constants.counting(frame, 0, count), SearchSide.RIGHT), x.dims());
  }

  private static Value isNonzero(Value x) {
    return x.dtype().isComplex()
        ? isNonzero(ArithmeticRules.real(x)).or(isNonzero(ArithmeticRules.imag(x)))
        : ComparisonRules.truth(NumberRules.keys(x));
  }

  public static List<Value> unravelIndex(Value indices, long[] shape) {
    Checks.integer(indices.dtype(), "the indices");
    TensorType type = TensorType.of(DType.BOOL, required(shape, "shape"));
    if (shape.length == 0) {
      throw refuse("the shape has no axis");
    }
    Arrays.stream(shape).forEach(Checks::indexable);
    Guards.refuseAny(
        Guards.outside(indices, -type.size(), type.size() - 1),
        "an index is out of range for the shape " + Arrays.toString(shape));
    return coordinates(Guards.asLongs(indices), shape);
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

  public static Value bincount(Value x, @Nullable Value weights, long minlength) {
    Formulas.requireRank(x, 1, 2, "x");
    Checks.integer(x.dtype(), "x");
    Frame frame = x.frame();
    Value terms =
        weights != null ? weights : Constants.full(frame, x.type().withDtype(DType.INT32), 1);
    Formulas.requireSameShape(x, terms);
    if (Guards.known(
            frame, () -> ReductionRules.min(Guards.asLongs(Guards.readable(x)), null, false, 0))
        < 0) {
      throw refuse("x must not be negative");
    }
    long length =
        Math.max(
            Formulas.atLeast(0, minlength, "minlength"),
            Shapes.sum(
                Guards.known(frame, () -> ReductionRules.max(Guards.asLongs(x), null, false, -1)),
                1));
    DType dtype = Promotion.boolAsInt32(Checks.arithmetic(terms.dtype()));
    TensorType result =
        frame.withinLimit(TensorType.of(dtype, Shapes.splice(x.dims(), x.rank() - 1, 1, length)));
    Value ids = Guards.asLongs(x);
    ids =
        x.rank() == 1
            ? ids
            : ids.plus(Constants.counting(frame, 0, x.dim(0)).times(length).withAxis(1));
    return Segments.reduce(
            OpCode.SUM, terms.cast(dtype).reshape(x.size(), 1), ids.flatten(), result.size())
        .reshape(result.dims());
  }

  public static List<Value> histogram(Value x, int bins, double @Nullable [] range) {
    Formulas.atLeast(1, bins, "bins");
    Checks.indexable(x.size());
    if (range != null
        && !(range.length == 2 && range[0] <= range[1] && Double.isFinite(range[1] - range[0]))) {
      throw refuse(
          "the range " + Arrays.toString(range) + " must be two finite numbers, the lesser first");
    }
    DType dtype = Promotion.inexact(Checks.real(x.dtype()));
    Value values = x.detached().cast(x.dtype().isFloat() ? dtype : DType.FLOAT64).flatten();
    Value edges =
        x.frame()
            .in(
                Manner.EXACT,
                () -> edges(values.cast(DType.FLOAT64), bins, range).cast(values.dtype()));
    Value ids =
        places(edges, values, SearchSide.RIGHT)
            .unless(values.isEqual(edges.part(0, bins, 1)), bins);
    Value ones = Constants.full(x.frame(), TensorType.of(DType.INT32, x.size(), 1), 1);
    return List.of(
        Segments.reduce(OpCode.SUM, ones, ids, bins + 2L).flatten().part(0, 1, bins),
        edges.cast(dtype));
  }

  private static Value edges(Value values, int bins, double @Nullable [] range) {
    boolean given = range != null || values.size() == 0;
    Value low =
        given
            ? values.constant(range == null ? 0 : range[0])
            : ReductionRules.min(values, null, false);
    Value high =
        given
            ? values.constant(range == null ? 1 : range[1])
            : ReductionRules.max(values, null, false);
    Guards.refuseAny(high.minus(low).isFinite().not(), "the range of x is not finite: give one");
    Value margin = values.constant(0.5).onlyWhere(low.isEqual(high));
    return CreationRules.linspace(
        Operands.of(low.minus(margin), high.plus(margin)), bins + 1L, true, null, 0);
  }
}
