package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Einsum: its notation, and the order in which its operands meet. */
@Ops(Family.PRODUCT)
public final class Einsum {
  /** The labels of an ellipsis's axes count down from here, from its last axis on. */
  private static final int UNNAMED = -1;

  private static final Pattern TERM = Pattern.compile("([a-zA-Z]*)(\\.\\.\\.)?([a-zA-Z]*)");
  private static final int MOST_OPERANDS = 256;

  private Einsum() {}

  /**
   * Computes a sum of products written in Einstein notation.
   *
   * <p>Operands are contracted in pairs by {@code matmul}, in an order that keeps the intermediates
   * small. 16-bit floats accumulate in float32.
   *
   * <pre>{@code
   * k.einsum("bij,bjk->bik", k.ones(8, 2, 3), k.ones(8, 3, 4)); // shape [8, 2, 4]
   * }</pre>
   *
   * @param subscripts a letter for each axis of each operand, with commas between operands and
   *     {@code ...} for broadcast axes, and then {@code ->} and the result's letters; without
   *     those, the result has the letters that occur once, in alphabetical order with capitals
   *     first
   * @param operands from 1 to 256 numeric tensors
   * @return a tensor with the axes that the subscripts give, in the promoted dtype, but int32 for
   *     int8
   * @throws IllegalArgumentException if the subscripts are malformed or do not match the operands'
   *     number or ranks, a letter has conflicting lengths, or an operand holds strings or float8
   */
  @Op
  public static Value einsum(String subscripts, List<Value> operands) {
    String[] sides = subscripts.replaceAll("\\s", "").split("->", -1);
    String[] terms = sides[0].split(",", -1);
    if (sides.length > 2) {
      throw bad(subscripts, "it has more than one ->");
    }
    if (terms.length != operands.size() || terms.length > MOST_OPERANDS) {
      throw bad(
          subscripts,
          "it names "
              + terms.length
              + " operands, of at most "
              + MOST_OPERANDS
              + ", and there are "
              + operands.size());
    }
    List<List<Integer>> labels = new ArrayList<>();
    Map<Integer, Long> lengths = new HashMap<>();
    for (int i = 0; i < terms.length; i++) {
      Value x = operands.get(i);
      labels.add(labels(subscripts, terms[i], x.rank() - terms[i].replace("...", "").length()));
      if (labels.get(i).size() != x.rank()) {
        throw bad(subscripts, "\"" + terms[i] + "\" does not fit " + x.type());
      }
      for (int axis = 0; axis < x.rank(); axis++) {
        int label = labels.get(i).get(axis);
        long before = lengths.getOrDefault(label, 1L);
        if ((before != 1 && x.dim(axis) != 1 && before != x.dim(axis))
            || x.dim(labels.get(i).indexOf(label)) != x.dim(axis)) {
          throw bad(subscripts, "axis " + axis + " of " + x.type() + " must have length " + before);
        }
        lengths.put(label, before == 1 ? x.dim(axis) : before);
      }
    }
    List<Integer> all = labels.stream().flatMap(List::stream).toList();
    int unnamed = (int) lengths.keySet().stream().filter(label -> label <= UNNAMED).count();
    List<Integer> wanted =
        sides.length == 2
            ? labels(subscripts, sides[1], unnamed)
            : lengths.keySet().stream()
                .filter(label -> label <= UNNAMED || Collections.frequency(all, label) == 1)
                .sorted()
                .toList();
    if (!all.containsAll(wanted) || Set.copyOf(wanted).size() < wanted.size()) {
      throw bad(subscripts, "each letter of the result must be an operand's, and stand once");
    }
    return contract(operands, labels, wanted, lengths);
  }

  /**
   * Computes a sum of products written in Einstein notation.
   *
   * <p>Operands are contracted in pairs by {@code matmul}, in an order that keeps the intermediates
   * small. 16-bit floats accumulate in float32.
   *
   * <pre>{@code
   * k.einsum("bij,bjk->bik", k.ones(8, 2, 3), k.ones(8, 3, 4)); // shape [8, 2, 4]
   * }</pre>
   *
   * @param subscripts a letter for each axis of each operand, with commas between operands and
   *     {@code ...} for broadcast axes, and then {@code ->} and the result's letters; without
   *     those, the result has the letters that occur once, in alphabetical order with capitals
   *     first
   * @param operands from 1 to 256 numeric tensors
   * @return a tensor with the axes that the subscripts give, in the promoted dtype, but int32 for
   *     int8
   * @throws IllegalArgumentException if the subscripts are malformed or do not match the operands'
   *     number or ranks, a letter has conflicting lengths, or an operand holds strings or float8
   */
  @Op(byName = false)
  public static Value einsum(String subscripts, Value... operands) {
    return einsum(subscripts, List.of(operands));
  }

  private static List<Integer> labels(String subscripts, String term, int unnamed) {
    Matcher parts = TERM.matcher(term);
    if (!parts.matches()) {
      throw bad(subscripts, "\"" + term + "\" must be letters, with at most one ...");
    }
    IntStream middle = IntStream.rangeClosed(parts.group(2) == null ? 0 : -unnamed, UNNAMED);
    return IntStream.concat(
            IntStream.concat(parts.group(1).chars(), middle), parts.group(3).chars())
        .boxed()
        .toList();
  }

  private static Value contract(
      List<Value> operands,
      List<List<Integer>> labels,
      List<Integer> wanted,
      Map<Integer, Long> lengths) {
    DType dtype =
        operands.stream()
            .map(x -> Checks.arithmetic(x.dtype()))
            .reduce(Promotion::of)
            .orElseThrow();
    DType result = dtype == DType.INT8 ? DType.INT32 : dtype;
    OpContext context = operands.get(0).context();
    TensorType type =
        context.withinLimit(
            TensorType.of(
                result,
                wanted.stream()
                    .mapToLong(label -> Objects.requireNonNull(lengths.get(label)))
                    .toArray()));
    if (lengths.containsValue(0L)) {
      return Constants.zeros(context, type);
    }
    List<Labelled> left = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      left.add(Labelled.of(operands.get(i).cast(result), labels.get(i)));
    }
    while (left.size() > 1) {
      List<Labelled> pair = cheapestPair(left, wanted);
      pair.forEach(left::remove);
      left.add(pair.get(0).times(pair.get(1), needed(left, wanted), left.isEmpty()));
    }
    return left.get(0)
        .summedTo(Set.copyOf(wanted))
        .arranged(List.of(wanted))
        .reshape(type.dims())
        .cast(result);
  }

  /** Greedily, the two whose product shrinks what is held the most, or grows it the least. */
  private static List<Labelled> cheapestPair(List<Labelled> all, List<Integer> wanted) {
    Map<Integer, Long> uses =
        Stream.concat(all.stream().flatMap(x -> x.labels().stream()), wanted.stream())
            .collect(Collectors.groupingBy(label -> label, Collectors.counting()));
    return IntStream.range(0, all.size())
        .boxed()
        .flatMap(
            i -> all.subList(i + 1, all.size()).stream().map(second -> List.of(all.get(i), second)))
        .min(Comparator.comparingDouble(pair -> growth(pair.get(0), pair.get(1), uses)))
        .orElseThrow();
  }

  private static double growth(Labelled a, Labelled b, Map<Integer, Long> uses) {
    double size =
        Stream.concat(a.labels().stream(), b.labels().stream())
            .distinct()
            .filter(label -> uses.getOrDefault(label, 0L) > (a.has(label) && b.has(label) ? 2 : 1))
            .mapToDouble(label -> (double) Math.max(a.length(label), b.length(label)))
            .reduce(1, (p, q) -> p * q);
    return size - (double) a.value().size() - (double) b.value().size();
  }

  private static Set<Integer> needed(List<Labelled> others, List<Integer> wanted) {
    return Stream.concat(others.stream().flatMap(x -> x.labels().stream()), wanted.stream())
        .collect(Collectors.toSet());
  }

  private static IllegalArgumentException bad(String subscripts, String why) {
    return invalid("cannot follow \"" + subscripts + "\": " + why);
  }
}
