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
            Searching.bisect(ends, Constants.counting(context, 0, total), SearchSide.RIGHT),
            along.axis());
  }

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
