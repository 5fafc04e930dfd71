package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.DataFormat;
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
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules that rearrange a tensor by way of {@link LayoutRules}. */
public final class ArrangingRules {
  private ArrangingRules() {}

  public static Value moveaxis(Value x, int[] source, int[] destination) {
    int[] from = Shapes.distinctAxes(required(source, "source"), x.rank());
    int[] to = Shapes.distinctAxes(required(destination, "destination"), x.rank());
    if (from.length != to.length) {
      throw invalid("there are " + from.length + " sources, but " + to.length + " destinations");
    }
    int[] order = new int[x.rank()];
    Arrays.fill(order, -1);
    IntStream.range(0, from.length).forEach(i -> order[to[i]] = from[i]);
    PrimitiveIterator.OfInt others =
        IntStream.range(0, x.rank())
            .filter(axis -> Arrays.stream(from).noneMatch(moved -> moved == axis))
            .iterator();
    Arrays.setAll(order, axis -> order[axis] < 0 ? others.nextInt() : order[axis]);
    return x.transpose(order);
  }

  public static Value fliplr(Value x) {
    return LayoutRules.flip(x, 1);
  }

  public static Value flipud(Value x) {
    return LayoutRules.flip(x, 0);
  }

  public static Value roll(Value x, long[] shift, int @Nullable [] axis) {
    required(shift, "shift");
    if (axis == null) {
      return roll(x.flatten(), shift, new int[] {0}).reshape(x.dims());
    }
    if (shift.length != axis.length && shift.length != 1 && axis.length != 1) {
      throw invalid("there are " + shift.length + " shifts for " + axis.length + " axes");
    }
    return x.context()
        .fold(
            x,
            0,
            shift.length == 1 ? axis.length : shift.length,
            (rolled, i) -> {
              int at = Shapes.axis(axis[axis.length == 1 ? 0 : i.intValue()], x.rank());
              long length = x.dim(at);
              long back =
                  Math.floorMod(shift[shift.length == 1 ? 0 : i.intValue()], Math.max(1, length));
              return Value.concatenate(
                  List.of(rolled.part(at, length - back, back), rolled.part(at, 0, length - back)),
                  at);
            });
  }

  public static Value rot90(Value array, int k, int[] axes) {
    int[] plane = Shapes.distinctAxes(required(axes, "axes"), array.rank());
    if (plane.length != 2) {
      throw invalid("needs two axes, not " + Arrays.toString(axes));
    }
    return switch (Math.floorMod(k, 4)) {
      case 0 -> array;
      case 2 -> array.flip(plane);
      default -> array.flip(plane[Math.floorMod(k, 4) == 1 ? 1 : 0]).swapAxes(plane[0], plane[1]);
    };
  }

  public static Value repeat(Value x, long repeats, @Nullable Integer axis) {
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

  public static Value repeat(Value x, Value repeats, @Nullable Integer axis) {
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
    Value ends = ReductionRules.cumsum(repeats.asIndices().broadcastTo(along.length()), 0, null);
    return along
        .input()
        .take(
            SearchRules.places(ends, Constants.counting(context, 0, total), SearchSide.RIGHT),
            along.axis());
  }

  public static Value diagonal(Value x, long offset, int axis1, int axis2) {
    Value matrices = moveaxis(x, new int[] {axis1, axis2}, new int[] {-2, -1});
    long rows = matrices.dim(-2);
    long columns = matrices.dim(-1);
    long k = Math.max(-rows, Math.min(offset, columns));
    long count = k < 0 ? Math.min(rows + k, columns) : Math.min(rows, columns - k);
    return matrices
        .reshape(Shapes.splice(matrices.dims(), x.rank() - 2, 2, rows * columns))
        .slice(x.rank() - 2, k < 0 ? -k * columns : k, count, columns + 1);
  }

  public static Value trace(Value x, long offset, int axis1, int axis2) {
    return ReductionRules.sum(diagonal(x, offset, axis1, axis2), new int[] {-1}, false);
  }

  public static Value diag(Value x, long k) {
    Formulas.requireRank(x, 1, 2, "x");
    return x.rank() == 2 ? diagonal(x, k, 0, 1) : diagflat(x, k);
  }

  public static Value diagflat(Value x, long k) {
    long side = Shapes.sum(x.size(), Math.abs(Math.max(k, -Long.MAX_VALUE)));
    OpContext context = x.context();
    TensorType result = context.withinLimit(TensorType.of(x.dtype(), side, side));
    if (x.size() == 0) {
      return Constants.zeros(context, result);
    }
    Value zero = Constants.zeros(context, TensorType.of(x.dtype()));
    return CreationRules.diagonalMask(context, side, side, k, OpCode.EQUAL)
        .select(x.flatten().pad(new long[] {Math.max(0, k)}, new long[] {side}, zero), zero);
  }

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

  public static Value spaceToDepth(Value x, int blockSize, DataFormat dataFormat) {
    return blocks(
        x,
        blockSize,
        required(dataFormat, "data_format") == DataFormat.CHANNELS_LAST
            ? "n (h p) (w q) c -> n h w (p q c)"
            : "n c (h p) (w q) -> n (c p q) h w");
  }

  public static Value depthToSpace(Value x, int blockSize, DataFormat dataFormat) {
    return blocks(
        x,
        blockSize,
        required(dataFormat, "data_format") == DataFormat.CHANNELS_LAST
            ? "n h w (p q c) -> n (h p) (w q) c"
            : "n (c p q) h w -> n c (h p) (w q)");
  }

  private static Value blocks(Value x, int size, String pattern) {
    Formulas.requireRank(x, 4, 4, "x");
    Formulas.atLeast(1, size, "block_size");
    return Rearrangement.rearrange(x, pattern, Map.of("p", size, "q", size));
  }
}
