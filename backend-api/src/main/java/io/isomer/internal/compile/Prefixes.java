package io.isomer.internal.compile;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** Cumulative results of an associative function, in linear work and logarithmic depth. */
public final class Prefixes {
  private Prefixes() {}

  /**
   * The tensors have one length along the axis, and {@code combine} takes the earlier elements
   * first.
   */
  public static List<Value> of(List<Value> x, int axis, BinaryOperator<List<Value>> combine) {
    long length = x.get(0).dim(axis);
    if (length < 2) {
      return x;
    }
    long pairs = length / 2;
    long later = (length - 1) / 2;
    List<Value> odd =
        of(combine.apply(every(x, axis, 0, pairs, 2), every(x, axis, 1, pairs, 2)), axis, combine);
    List<Value> even =
        later == 0
            ? every(x, axis, 0, 0, 1)
            : combine.apply(every(odd, axis, 0, later, 1), every(x, axis, 2, later, 2));
    Value positions = Constants.iota(x.get(0).context(), 0, length);
    Value two = positions.constant(2);
    Value order =
        positions.binary(OpCode.FLOOR_DIVIDE, two).plus(positions.mod(two).times(later + 1));
    return IntStream.range(0, x.size())
        .mapToObj(
            i ->
                Value.concatenate(List.of(x.get(i).part(axis, 0, 1), even.get(i), odd.get(i)), axis)
                    .take(order, axis))
        .toList();
  }

  private static List<Value> every(List<Value> x, int axis, long start, long count, long step) {
    return x.stream().map(each -> each.slice(axis, start, count, step)).toList();
  }
}
