package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.GridOrder;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rules of NumPy's short forms of concatenate and split. */
public final class JoiningRules {
  private JoiningRules() {}

  public static Value append(Value x1, Value x2, @Nullable Integer axis) {
    return axis == null
        ? LayoutRules.concatenate(List.of(x1.flatten(), x2.flatten()), 0)
        : LayoutRules.concatenate(List.of(x1, x2), axis);
  }

  public static Value hstack(List<Value> xs) {
    return LayoutRules.concatenate(withRank(xs, 1), xs.isEmpty() || xs.get(0).rank() < 2 ? 0 : 1);
  }

  public static Value vstack(List<Value> xs) {
    return LayoutRules.concatenate(withRank(xs, 2), 0);
  }

  public static Value dstack(List<Value> xs) {
    return LayoutRules.concatenate(
        withRank(xs, 2).stream().map(x -> x.rank() == 2 ? x.withAxis(2) : x).toList(), 2);
  }

  private static List<Value> withRank(List<Value> xs, int rank) {
    return xs.stream().map(x -> x.reshape(Shapes.withRank(x.dims(), rank))).toList();
  }

  public static List<Value> unstack(Value x, int axis) {
    int at = Shapes.axis(axis, x.rank());
    long[] dims = Shapes.splice(x.dims(), at, 1);
    return x.dim(at) == 0
        ? List.of()
        : LayoutRules.split(x, (int) Math.min(x.dim(at), Integer.MAX_VALUE), at).stream()
            .map(part -> part.reshape(dims))
            .toList();
  }

  public static List<Value> arraySplit(Value x, int sections, int axis) {
    long length = x.dim(Shapes.axis(axis, x.rank()));
    LayoutRules.requireSections(sections);
    return LayoutRules.split(
        x,
        LongStream.range(1, sections)
            .map(i -> i * (length / sections) + Math.min(i, length % sections))
            .toArray(),
        axis);
  }

  /** The axis of hsplit, vsplit or dsplit, which are 1, 0 and 2. */
  private static int splitAxis(Value x, int axis) {
    Formulas.requireRank(x, axis == 1 ? 1 : Math.max(2, axis + 1), TensorType.MAX_RANK, "x");
    return Math.min(axis, x.rank() - 1);
  }

  public static List<Value> split(Value x, int sections, int axis) {
    return LayoutRules.split(x, sections, splitAxis(x, axis));
  }

  public static List<Value> split(Value x, long[] indices, int axis) {
    return LayoutRules.split(x, indices, splitAxis(x, axis));
  }

  public static List<Value> meshgrid(List<Value> x, GridOrder indexing) {
    if (x.isEmpty()) {
      throw invalid("needs at least one tensor");
    }
    boolean swaps = required(indexing, "indexing") == GridOrder.XY && x.size() > 1;
    IntUnaryOperator axisOf = i -> swaps && i < 2 ? 1 - i : i;
    long[] dims =
        IntStream.range(0, x.size())
            .mapToLong(axis -> x.get(axisOf.applyAsInt(axis)).size())
            .toArray();
    long[] ones = Shapes.withRank(new long[0], dims.length);
    return IntStream.range(0, x.size())
        .mapToObj(
            i ->
                x.get(i)
                    .reshape(Shapes.splice(ones, axisOf.applyAsInt(i), 1, x.get(i).size()))
                    .broadcastTo(dims))
        .toList();
  }
}
