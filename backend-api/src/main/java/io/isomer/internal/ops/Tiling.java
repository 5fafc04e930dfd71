package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.SearchSide;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Repeats tensors, their elements and their overlapping frames. */
@Ops(Family.MANIPULATION)
public final class Tiling {

  private Tiling() {}

  /**
   * Repeats the whole tensor along each axis.
   *
   * <p>If x's shape and repeats differ in length, ones are put in front of the shorter.
   *
   * <pre>{@code
   * k.tile(k.arange(2), 2, 2); // [[0, 1, 0, 1], [0, 1, 0, 1]]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param repeats the number of copies along each axis
   * @return a tensor of x's dtype, with each dimension multiplied by its count
   * @throws IllegalArgumentException if a count is negative
   */
  @Op
  public static Value tile(Value x, long... repeats) {
    long[] times = Shapes.withRank(repeats, x.rank());
    if (Arrays.stream(times).anyMatch(count -> count < 0)) {
      throw invalid("the repeats " + Arrays.toString(repeats) + " must not be negative");
    }
    long[] dims = Shapes.withRank(x.dims(), times.length);
    TensorType result =
        x.context()
            .withinLimit(
                TensorType.of(
                    x.dtype(),
                    IntStream.range(0, dims.length)
                        .mapToLong(i -> Shapes.product(dims[i], times[i]))
                        .toArray()));
    return result.size() == x.size()
        ? x.reshape(result.dims())
        : x.context().run(OpCode.TILE, result, OpContext.NONE, x.reshape(dims));
  }

  /**
   * Repeats each element along an axis, as PyTorch's {@code repeat_interleave} does.
   *
   * <pre>{@code
   * k.repeat(k.arange(3), 2); // [0, 0, 1, 1, 2, 2]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param repeats the number of copies: one count for all, or an integer vector with a count for
   *     each index of the axis
   * @param axis the axis to repeat along, where a negative one counts from the end; null, the
   *     default, flattens x first
   * @return a tensor of x's dtype, whose length along the axis is the total number of copies
   * @throws IllegalArgumentException if a count is negative, the axis is out of range, or a tensor
   *     of counts is not of integers or does not broadcast to the axis's length
   * @throws IllegalStateException if repeats is a tensor traced by {@code compile}, since its
   *     values decide the shape; a captured tensor works
   */
  @Op
  public static Value repeat(Value x, long repeats, @Default("null") @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    TensorType type = along.type();
    long[] dims =
        Shapes.splice(
            type.dims(),
            along.axis(),
            1,
            Shapes.product(along.length(), Formulas.atLeast(0, repeats, "repeats")));
    x.context().withinLimit(TensorType.of(x.dtype(), dims));
    long outer = type.size(0, along.axis() + 1);
    long inner = type.size(along.axis() + 1, type.rank());
    return x.reshape(outer, 1, inner).broadcastTo(outer, repeats, inner).reshape(dims);
  }

  /**
   * Repeats each element along an axis, as PyTorch's {@code repeat_interleave} does.
   *
   * <pre>{@code
   * k.repeat(k.arange(3), 2); // [0, 0, 1, 1, 2, 2]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param repeats the number of copies: one count for all, or an integer vector with a count for
   *     each index of the axis
   * @param axis the axis to repeat along, where a negative one counts from the end; null, the
   *     default, flattens x first
   * @return a tensor of x's dtype, whose length along the axis is the total number of copies
   * @throws IllegalArgumentException if a count is negative, the axis is out of range, or a tensor
   *     of counts is not of integers or does not broadcast to the axis's length
   * @throws IllegalStateException if repeats is a tensor traced by {@code compile}, since its
   *     values decide the shape; a captured tensor works
   */
  @Op
  public static Value repeat(Value x, Value repeats, @Default("null") @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    Checks.integer(repeats.dtype(), "repeats");
    Shapes.requireBroadcastsTo(repeats.type(), TensorType.of(DType.BOOL, along.length()));
    OpContext context = x.context();
    long[] counts =
        context.untraced(
            () ->
                new Reader(Guards.readable(repeats).asIndices().broadcastTo(along.length()))
                    .longs());
    Arrays.stream(counts).forEach(count -> Formulas.atLeast(0, count, "a repeat"));
    long total = Arrays.stream(counts).reduce(0, Shapes::sum);
    TensorType result =
        context.withinLimit(
            TensorType.of(x.dtype(), Shapes.splice(along.type().dims(), along.axis(), 1, total)));
    if (result.size() == 0) {
      return Constants.zeros(context, result);
    }
    Value ends = Accumulations.cumsum(repeats.asIndices().broadcastTo(along.length()), 0, null);
    return along
        .input()
        .take(
            Searching.bisect(ends, Constants.iota(context, 0, total), SearchSide.RIGHT),
            along.axis());
  }

  /**
   * Cuts the last axis into sliding windows, dropping an incomplete one at the end.
   *
   * <pre>{@code
   * k.extractSequences(k.arange(6), 3, 2); // [[0, 1, 2], [2, 3, 4]]
   * }</pre>
   *
   * @param x a tensor of any dtype and of shape {@code [..., n]}
   * @param sequenceLength the length of a window
   * @param sequenceStride the distance between the starts of two windows
   * @return a tensor of x's dtype and shape {@code [..., windows, sequenceLength]}, with {@code 1 +
   *     (n - sequenceLength) / sequenceStride} windows, or none if n is shorter than one
   * @throws IllegalArgumentException if x is a scalar, or the length or the stride is below 1
   */
  @Op
  public static Value extractSequences(Value x, long sequenceLength, long sequenceStride) {
    Formulas.requireRank(x, 1, TensorType.MAX_RANK - 1, "x");
    long room = x.dim(-1) - Formulas.atLeast(1, sequenceLength, "sequence_length");
    long count =
        Math.max(
            0, Math.floorDiv(room, Formulas.atLeast(1, sequenceStride, "sequence_stride")) + 1);
    TensorType result =
        x.context()
            .withinLimit(
                TensorType.of(
                    x.dtype(), Shapes.splice(x.dims(), x.rank() - 1, 1, count, sequenceLength)));
    return result.size() == 0
        ? Constants.zeros(x.context(), result)
        : x.take(
            Patches.windows(x.context(), count, sequenceStride, sequenceLength, 1), x.rank() - 1);
  }
}
