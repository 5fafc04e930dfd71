package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.PadMode;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Random arguments for the operations that move elements. */
final class LayoutCalls {
  private LayoutCalls() {}

  static List<@Nullable Object> reshape(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] dims = new long[d.oneIn(20) ? d.between(62, 65) : d.between(x.size() == 1 ? 0 : 1, 4)];
    long left = x.size();
    for (int i = 0; i < dims.length; i++) {
      int factor = d.between(1, 5);
      dims[i] = i == dims.length - 1 ? left : left % factor == 0 ? factor : 1;
      left /= Math.max(dims[i], 1);
    }
    if (dims.length > 0 && d.oneIn(3)) {
      dims[d.between(0, dims.length - 1)] = d.oneIn(8) ? d.between(-2, 7) : -1;
    }
    return arguments(x, list(dims));
  }

  static List<@Nullable Object> transpose(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(x, d.oneIn(4) ? null : d.permutation(x.type().rank() + (d.invalid() ? 1 : 0)));
  }

  static List<@Nullable Object> expandDims(Draw d) {
    HostTensor x = d.input(d.dtype());
    int rank = x.type().rank();
    return arguments(x, d.oneIn(3) ? d.permutation(rank + 2).subList(0, 2) : d.axis(rank + 1));
  }

  static List<@Nullable Object> overAxes(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(x, d.maybe(d.axes(x.type().rank())));
  }

  static List<@Nullable Object> broadcastTo(Draw d) {
    long[] dims = d.shape();
    return arguments(d.tensor(d.dtype(), d.broadcastable(dims)), list(dims));
  }

  static List<@Nullable Object> concatenate(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    int axis = d.axis(x.type().rank());
    return arguments(
        group(d, x, () -> x.size() > 2048 ? x.type().dims() : resized(x, axis, d.dim())), axis);
  }

  static List<@Nullable Object> stack(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(
        group(d, x, () -> d.invalid() ? d.shortShape(2) : x.type().dims()),
        d.maybe(d.axis(x.type().rank() + 1)));
  }

  static List<@Nullable Object> split(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    int axis = d.axis(x.type().rank());
    long length = length(x, axis);
    long[] cuts = new long[d.between(0, 3)];
    Arrays.setAll(cuts, i -> d.between(-length - 1, length + 1));
    return arguments(x, d.oneIn(2) ? list(cuts) : d.between(d.invalid() ? 0 : 1, 4), axis);
  }

  static List<@Nullable Object> tile(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] repeats = new long[d.oneIn(2) ? x.type().rank() : d.between(0, 4)];
    Arrays.setAll(
        repeats, i -> changes(d, x, repeats.length) ? d.between(d.oneIn(8) ? -1 : 1, 3) : 1);
    return arguments(x, list(repeats));
  }

  static List<@Nullable Object> pad(Draw d) {
    HostTensor x = d.input(d.dtype());
    int rank = x.type().rank();
    List<List<Long>> widths = new ArrayList<>();
    int rows = rank <= 2 && x.size() < 2048 && d.oneIn(5) ? 1 : rank;
    for (int axis = 0; axis < rows; axis++) {
      widths.add(
          changes(d, x, rank)
              ? list(d.between(d.invalid() ? -1 : 0, 2), d.between(0, d.oneIn(5) ? 7 : 2))
              : list(0, 0));
    }
    if (d.oneIn(2)) {
      return arguments(x, widths, d.pick(List.of(PadMode.values())));
    }
    return arguments(
        x, widths, null, d.maybe(d.oneIn(3) ? d.tensor(x.dtype()) : d.literal(x.dtype())));
  }

  static List<@Nullable Object> slice(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] block = block(d, x);
    List<Long> starts = starts(d, x, block);
    Arrays.setAll(block, i -> d.oneIn(8) ? -1 : block[i]);
    return arguments(x, starts, list(block));
  }

  static List<@Nullable Object> sliceUpdate(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] block = block(d, x);
    return arguments(x, starts(d, x, block), d.tensor(d.partner(x.dtype()), block));
  }

  static List<@Nullable Object> take(Draw d) {
    HostTensor x = d.input(d.dtype());
    if (d.oneIn(4)) {
      return arguments(x, d.indices(x.size(), d.shape()));
    }
    int axis = d.axis(x.type().rank());
    return arguments(
        x, d.indices(length(x, axis), d.shortShape(d.between(0, x.size() > 2048 ? 1 : 2))), axis);
  }

  static List<@Nullable Object> takeAlongAxis(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    if (d.oneIn(6)) {
      return arguments(x, d.indices(x.size(), d.length()));
    }
    int axis = d.axis(x.type().rank());
    long[] dims = resized(x, axis, d.dim());
    Arrays.setAll(
        dims, i -> d.oneIn(6) ? 1 : dims[i] == 1 && changes(d, x, 3 * dims.length) ? 2 : dims[i]);
    return arguments(x, d.indices(length(x, axis), dims), axis);
  }

  static List<@Nullable Object> triangle(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    // A vector becomes a square.
    if (x.type().rank() == 1 && x.size() > 70) {
      x = d.tensor(x.dtype(), d.dim(), d.length());
    }
    return arguments(
        x,
        d.maybe(
            d.invalid()
                ? d.pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32))
                : d.between(-5, 5)));
  }

  /** Whether to grow one of this many axes: about two in all, so that results stay small. */
  private static boolean changes(Draw d, HostTensor x, int axes) {
    return d.between(1, axes) <= (x.size() > 2048 ? 1 : 2);
  }

  private static List<HostTensor> group(Draw d, HostTensor first, Supplier<long[]> dims) {
    List<HostTensor> group = new ArrayList<>(List.of(first));
    for (int more = d.between(0, 3); more > 0; more--) {
      group.add(d.tensor(d.oneIn(2) ? first.dtype() : d.partner(first.dtype()), dims.get()));
    }
    return group;
  }

  private static long[] block(Draw d, HostTensor x) {
    long[] block = x.type().dims();
    Arrays.setAll(
        block,
        i ->
            d.oneIn(3)
                ? block[i]
                : d.between(d.oneIn(5 * block.length) ? 0 : Math.min(1, block[i]), block[i]));
    return block;
  }

  private static List<Long> starts(Draw d, HostTensor x, long[] block) {
    long[] starts = new long[block.length];
    Arrays.setAll(
        starts, i -> d.between(0, x.type().dim(i) - block[i]) - (d.oneIn(5) ? x.type().dim(i) : 0));
    if (starts.length > 0 && d.invalid()) {
      starts[0] = x.type().dim(0) + 1;
    }
    return list(starts);
  }

  private static long length(HostTensor x, int axis) {
    return x.type().rank() == 0 ? 1 : x.type().dim(Math.floorMod(axis, x.type().rank()));
  }

  private static long[] resized(HostTensor x, int axis, long length) {
    long[] dims = x.type().dims();
    if (dims.length > 0) {
      dims[Math.floorMod(axis, dims.length)] = length;
    }
    return dims;
  }
}
