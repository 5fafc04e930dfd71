package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows for the operations that pick or replace elements by position, and their random
 * arguments.
 */
final class IndexingFamily extends Family {
  IndexingFamily() {
    op("pad", Bounds.PADDED, IndexingFamily::drawPad);
    op("slice", Bounds.BITS, IndexingFamily::drawSlice);
    op("slice_update", Bounds.CONVERTED, IndexingFamily::drawSliceUpdate);
    op("take", Bounds.BITS, IndexingFamily::drawTake);
    op("take_along_axis", Bounds.BITS, IndexingFamily::drawTakeAlongAxis);
    op("tril", Bounds.BITS, IndexingFamily::drawTriangle);
    op("triu", Bounds.BITS, IndexingFamily::drawTriangle);
    op("get_item", Bounds.BITS, IndexingFamily::drawGetItem);
    op("set_item", Bounds.CONVERTED, IndexingFamily::drawSetItem);
    smooth("pad", "slice", "slice_update", "take", "take_along_axis", "tril", "triu", "get_item");
    smooth("set_item");
  }

  static List<@Nullable Object> drawPad(Draw d) {
    HostTensor x = d.input(d.dtype());
    int rank = x.type().rank();
    List<List<Long>> widths = new ArrayList<>();
    int rows = rank <= 2 && x.size() < 2048 && d.oneIn(5) ? 1 : rank;
    for (int axis = 0; axis < rows; axis++) {
      widths.add(
          LayoutFamily.changes(d, x, rank)
              ? list(d.between(d.invalid() ? -1 : 0, 2), d.between(0, d.oneIn(5) ? 7 : 2))
              : list(0, 0));
    }
    if (d.oneIn(2)) {
      PadMode mode = d.pick(List.of(PadMode.values()));
      boolean computes = mode.compareTo(PadMode.WRAP) > 0 && x.dtype().isFloat();
      return arguments(computes ? x.mapParts(i -> Math.sin(i + 1)) : x, widths, mode);
    }
    return arguments(
        x, widths, null, d.maybe(d.oneIn(3) ? d.tensor(x.dtype()) : d.literal(x.dtype())));
  }

  static List<@Nullable Object> drawSlice(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] block = block(d, x);
    Object starts = starts(d, x, block);
    Arrays.setAll(block, i -> d.oneIn(8) ? -1 : block[i]);
    return arguments(x, starts, list(block));
  }

  static List<@Nullable Object> drawSliceUpdate(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] block = block(d, x);
    return arguments(x, starts(d, x, block), d.tensor(d.partner(x.dtype()), block));
  }

  static List<@Nullable Object> drawTake(Draw d) {
    HostTensor x = d.input(d.dtype());
    if (d.oneIn(4)) {
      return arguments(x, d.indices(x.size(), d.shape()));
    }
    int axis = d.axis(x.type().rank());
    return arguments(
        x,
        d.indices(
            LayoutFamily.length(x, axis), d.shortShape(d.between(0, x.size() > 2048 ? 1 : 2))),
        axis);
  }

  static List<@Nullable Object> drawTakeAlongAxis(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    if (d.oneIn(6)) {
      return arguments(x, d.indices(x.size(), d.length()));
    }
    int axis = d.axis(x.type().rank());
    long[] dims = LayoutFamily.resized(x, axis, d.dim());
    Arrays.setAll(
        dims,
        i ->
            d.oneIn(6)
                ? 1
                : dims[i] == 1 && LayoutFamily.changes(d, x, 3 * dims.length) ? 2 : dims[i]);
    return arguments(x, d.indices(LayoutFamily.length(x, axis), dims), axis);
  }

  static List<@Nullable Object> drawTriangle(Draw d) {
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

  private static Object starts(Draw d, HostTensor x, long[] block) {
    long[] starts = new long[block.length];
    Arrays.setAll(
        starts, i -> d.between(0, x.type().dim(i) - block[i]) - (d.oneIn(5) ? x.type().dim(i) : 0));
    if (starts.length > 0 && d.invalid()) {
      starts[0] = x.type().dim(0) + 1;
    }
    return d.oneIn(4)
        ? HostTensor.ofParts(TensorType.of(DType.INT32, starts.length), i -> starts[i])
        : list(starts);
  }

  static List<@Nullable Object> drawGetItem(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    List<Object> key = new ArrayList<>();
    int picked = d.between(-4, 2);
    for (int axis = 0, named = d.between(0, Math.min(x.type().rank(), 4)); axis < named; axis++) {
      long length = x.type().dim(axis);
      if (axis == picked || (picked >= 0 && d.oneIn(4))) {
        key.add(d.oneIn(2) ? d.tensor(DType.BOOL, length) : d.indices(length, d.shortShape(1)));
      } else {
        key.add(
            d.oneIn(3)
                ? (Object) d.between(-length, length - 1)
                : Objects.toString(d.maybe(d.between(-length - 1, length)), "")
                    + ":"
                    + Objects.toString(d.maybe(d.between(-length - 1, length + 1)), "")
                    + ":"
                    + d.pick(List.of(1, 1, 2, 3, -1, -2)));
      }
    }
    if (d.oneIn(4)) {
      key.add(d.pick(List.of("None", "...")));
    }
    return arguments(x, key);
  }

  static List<@Nullable Object> drawSetItem(Draw d) {
    List<@Nullable Object> read = drawGetItem(d);
    HostTensor x = (HostTensor) Objects.requireNonNull(read.get(0));
    DType dtype = d.partner(x.dtype());
    return arguments(
        x,
        d.oneIn(2) ? d.tensor(dtype) : d.tensor(dtype, x.type().rank() == 0 ? 1 : x.type().dim(-1)),
        read.get(1));
  }
}
