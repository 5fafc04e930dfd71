package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * An operand of einsum. Axes of length 1 are left out, so that they broadcast.
 *
 * @param value its elements
 * @param labels a distinct name for each axis
 */
record Labelled(Value value, List<Integer> labels) {
  /** Axes with one label give their diagonal. */
  static Labelled of(Value x, List<Integer> given) {
    List<Integer> labels =
        new ArrayList<>(
            IntStream.range(0, x.rank())
                .filter(axis -> x.dim(axis) != 1)
                .mapToObj(given::get)
                .toList());
    Value value = Reshaping.squeeze(x, (int[]) null);
    for (Integer label : given) {
      while (labels.indexOf(label) != labels.lastIndexOf(label)) {
        value = Diagonals.diagonal(value, 0, labels.indexOf(label), labels.lastIndexOf(label));
        labels.remove(labels.lastIndexOf(label));
        labels.remove(label);
        labels.add(label);
      }
    }
    return new Labelled(value, labels);
  }

  boolean has(int label) {
    return labels.contains(label);
  }

  long length(int label) {
    return has(label) ? value.dim(labels.indexOf(label)) : 1;
  }

  Labelled summedTo(Set<Integer> kept) {
    int[] axes =
        IntStream.range(0, labels.size())
            .filter(axis -> !kept.contains(labels.get(axis)))
            .toArray();
    return axes.length == 0
        ? this
        : new Labelled(
            Formulas.working(value).reduce(OpCode.SUM, axes, false), those(kept::contains));
  }

  /** With one axis for each group of labels. */
  Value arranged(List<List<Integer>> groups) {
    return value
        .transpose(
            groups.stream()
                .flatMap(List::stream)
                .filter(this::has)
                .mapToInt(labels::indexOf)
                .toArray())
        .reshape(
            groups.stream()
                .mapToLong(
                    group -> group.stream().mapToLong(this::length).reduce(1, (p, q) -> p * q))
                .toArray());
  }

  /**
   * One product of matrices. Floats stay 16-bit only in the last, which is then their only
   * rounding.
   */
  Labelled times(Labelled other, Set<Integer> needed, boolean isLast) {
    Labelled a = summedTo(Set.copyOf(Lists.join(List.copyOf(needed), other.labels)));
    Labelled b = other.summedTo(Set.copyOf(Lists.join(List.copyOf(needed), labels)));
    List<Integer> batch = a.those(label -> b.has(label) && needed.contains(label));
    List<Integer> inner = a.those(label -> !needed.contains(label));
    List<Integer> rows = a.those(label -> !b.has(label));
    List<Integer> columns = b.those(label -> !a.has(label));
    DType common = Promotion.of(a.value.dtype(), b.value.dtype());
    DType dtype = isLast ? common : Promotion.working(common);
    Value left = a.matrices(batch, rows, inner, dtype);
    Value right = b.matrices(batch, inner, columns, dtype);
    List<Integer> kept = Lists.join(batch, rows, columns);
    Value product = inner.isEmpty() ? Arithmetic.multiply(left, right) : left.matmul(right);
    return new Labelled(
        product.reshape(
            kept.stream().mapToLong(label -> Math.max(a.length(label), b.length(label))).toArray()),
        kept);
  }

  /** A product takes a transposed matrix as it is, so that order is kept if the labels have it. */
  private Value matrices(
      List<Integer> batch, List<Integer> rows, List<Integer> columns, DType dtype) {
    boolean swapped = !rows.isEmpty() && rows.contains(labels.get(labels.size() - 1));
    Value matrices =
        arranged(swapped ? List.of(batch, columns, rows) : List.of(batch, rows, columns))
            .cast(dtype);
    matrices = batch.isEmpty() ? matrices.reshape(matrices.dim(1), matrices.dim(2)) : matrices;
    return swapped ? matrices.transposed() : matrices;
  }

  private List<Integer> those(Predicate<Integer> wanted) {
    return labels.stream().filter(wanted).toList();
  }
}
