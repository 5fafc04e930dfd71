package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Long float sums as trees of short ones, which stay accurate even if added term by term. */
public final class LongSums {
  /** A sum of this many terms is within the specification's cap in any order. */
  private static final int SHORT = 1024;

  /** Short enough that the errors of all levels of a tree together stay within that cap. */
  private static final int BLOCK = 256;

  private static final int SMALLEST_BLOCK = 16;

  private LongSums() {}

  /** Whether an op adds up more floats than may be added term by term. */
  public static boolean covers(Operation op) {
    long terms =
        switch (op.code()) {
          case SUM, MEAN -> op.input(0).size() / op.result().size();
          case SOFTMAX, LOG_SOFTMAX -> Shapes.count(op.input(0), op.axes());
          case CUMSUM -> op.input(0).dim(op.axis());
          case AVERAGE_POOL -> op.dtype() == DType.FLOAT64 ? 0 : windowSize(op);
          default -> 0;
        };
    return terms > SHORT && op.dtype().realPart().isFloat();
  }

  private static long windowSize(Operation op) {
    List<Long> sizes = op.attributes(Attributes.Window.class).sizes();
    return IntStream.range(0, sizes.size())
        .mapToLong(axis -> Math.min(sizes.get(axis), op.input(0).dim(axis + 1)))
        .reduce(1, (a, b) -> a * b);
  }

  /** The op in shorter sums, or null if its own decomposition is made of sums. */
  static @Nullable Value decompose(Operation op, Value x) {
    return switch (op.code()) {
      case SUM -> sum(op, x);
      case CUMSUM -> cumsum(x, op.axis());
      case AVERAGE_POOL -> averagePool(op, x);
      default -> null;
    };
  }

  /** Sums each run of adjacent axes, the last run first. */
  private static Value sum(Operation op, Value x) {
    int[] axes = op.axes();
    Value partial = x;
    for (int last = axes.length - 1, first = last; last >= 0; last = --first) {
      while (first > 0 && axes[first - 1] == axes[first] - 1) {
        first--;
      }
      partial =
          sumOfRows(
              partial, x.type().size(0, axes[first]), x.type().size(axes[first], axes[last] + 1));
    }
    return partial.reshape(op.result().dims());
  }

  /** Sums the middle axis of x, read as (outer, length, inner). */
  private static Value sumOfRows(Value x, long outer, long length) {
    long inner = x.size() / outer / length;
    if (length <= BLOCK) {
      return sumOf(x.reshape(outer, length, inner), 1);
    }
    long block = blockFor(length);
    long count = length / block;
    Value sums =
        x.context()
            .nested(
                () ->
                    sumOf(
                        rows(x, outer, length, 0, count * block)
                            .reshape(outer, count, block, inner),
                        2));
    Value total = sumOfRows(sums, outer, count);
    return count * block == length
        ? total
        : total.plus(
            sumOfRows(
                rows(x, outer, length, count * block, length % block), outer, length % block));
  }

  private static Value sumOf(Value x, int axis) {
    return x.reduce(OpCode.SUM, new int[] {axis}, false);
  }

  /**
   * Cut from a vector where that will do, since an engine may share the start of one without a
   * copy.
   */
  private static Value rows(Value x, long outer, long length, long first, long count) {
    long inner = x.size() / outer / length;
    return count == length
        ? x
        : outer == 1
            ? x.flatten().slice(0, first * inner, count * inner, 1)
            : x.reshape(outer, length * inner).slice(1, first * inner, count * inner, 1);
  }

  /** A block that divides the length, if there is one, since a remainder costs a copy. */
  private static long blockFor(long length) {
    for (int block = BLOCK; block >= SMALLEST_BLOCK; block--) {
      if (length % block == 0) {
        return block;
      }
    }
    return BLOCK;
  }

  /** The cumulative sum within each block, plus the cumulative sum of the blocks before it. */
  private static Value cumsum(Value x, int axis) {
    long outer = x.type().size(0, axis);
    long length = x.dim(axis);
    if (length <= BLOCK) {
      return x.shaped(OpCode.CUMSUM, x.dims(), new Attributes.Axis(axis), x);
    }
    long inner = x.size() / outer / length;
    long block = blockFor(length);
    long blocks = (length + block - 1) / block;
    OpContext context = x.context();
    Value zero = x.constant(-0.0);
    Supplier<Value> cut =
        () ->
            x.reshape(outer, length, inner)
                .pad(new long[3], new long[] {outer, blocks * block, inner}, zero)
                .reshape(outer, blocks, block, inner);
    Value sums =
        context.nested(() -> withEarlierBlocks(context.nested(() -> cumsum(cut.get(), 2)), zero));
    return sums.reshape(outer, blocks * block, inner).slice(1, 0, length, 1).reshape(x.dims());
  }

  /** Adds to each block of {@code [outer, blocks, block, inner]} the totals of those before it. */
  private static Value withEarlierBlocks(Value within, Value zero) {
    long[] dims = Shapes.splice(within.dims(), 2, 1, 1);
    Value totals =
        within.slice(
            new long[] {0, 0, within.dim(2) - 1, 0},
            new long[] {1, 1, 1, 1},
            Shapes.splice(dims, 1, 1, dims[1] - 1));
    return within.plus(cumsum(totals, 1).pad(new long[] {0, 1, 0, 0}, dims, zero));
  }

  /** A window over the whole input is a mean. Any other is summed in float64. */
  private static Value averagePool(Operation op, Value x) {
    Attributes.Window window = op.attributes(Attributes.Window.class);
    int[] spatial = IntStream.range(1, x.rank() - 1).toArray();
    if (Shapes.count(op.result(), spatial) == 1
        && window.padBefore().stream().allMatch(before -> before == 0)
        && windowSize(op) == Shapes.count(x.type(), spatial)) {
      return x.reduce(OpCode.MEAN, spatial, true);
    }
    return x.context()
        .run(op.code(), op.result().withDtype(DType.FLOAT64), window, x.cast(DType.FLOAT64))
        .cast(x.dtype());
  }
}
