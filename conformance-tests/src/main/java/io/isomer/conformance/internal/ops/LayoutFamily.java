package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.conformance.internal.data.HostTensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows for the operations that rearrange whole tensors, and their random arguments. */
final class LayoutFamily extends Family {
  LayoutFamily() {
    op("transpose", Bounds.BITS, LayoutFamily::drawTranspose);
    op("expand_dims", Bounds.BITS, LayoutFamily::drawExpandDims);
    op("squeeze", Bounds.BITS, LayoutFamily::drawOverAxes);
    op("broadcast_to", Bounds.BITS, LayoutFamily::drawBroadcastTo);
    op("concatenate", Bounds.CONVERTED, LayoutFamily::drawConcatenate);
    op("stack", Bounds.CONVERTED, LayoutFamily::drawStack);
    op("split", Bounds.BITS, LayoutFamily::drawSplit);
    op("tile", Bounds.BITS, LayoutFamily::drawTile);
    op("flip", Bounds.BITS, LayoutFamily::drawOverAxes);
    op("swapaxes", Bounds.BITS, LayoutFamily::drawSwapaxes);
    smooth(
        "transpose",
        "expand_dims",
        "squeeze",
        "broadcast_to",
        "concatenate",
        "stack",
        "split",
        "tile",
        "flip",
        "swapaxes");
  }

  static List<@Nullable Object> drawTranspose(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(x, d.oneIn(4) ? null : d.permutation(x.type().rank() + (d.invalid() ? 1 : 0)));
  }

  static List<@Nullable Object> drawExpandDims(Draw d) {
    HostTensor x = d.input(d.dtype());
    int rank = x.type().rank();
    return arguments(x, d.oneIn(3) ? d.permutation(rank + 2).subList(0, 2) : d.axis(rank + 1));
  }

  static List<@Nullable Object> drawOverAxes(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(x, d.maybe(d.axes(x.type().rank())));
  }

  static List<@Nullable Object> drawBroadcastTo(Draw d) {
    long[] dims = d.shape();
    return arguments(d.tensor(d.dtype(), d.broadcastable(dims)), list(dims));
  }

  static List<@Nullable Object> drawConcatenate(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    int axis = d.axis(x.type().rank());
    return arguments(
        group(d, x, () -> x.size() > 2048 ? x.type().dims() : resized(x, axis, d.dim())), axis);
  }

  static List<@Nullable Object> drawStack(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(
        group(d, x, () -> d.invalid() ? d.shortShape(2) : x.type().dims()),
        d.maybe(d.axis(x.type().rank() + 1)));
  }

  static List<@Nullable Object> drawSplit(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    int axis = d.axis(x.type().rank());
    long length = length(x, axis);
    long[] cuts = new long[d.between(0, 3)];
    Arrays.setAll(cuts, i -> d.between(-length - 1, length + 1));
    return arguments(x, d.oneIn(2) ? list(cuts) : d.between(d.invalid() ? 0 : 1, 4), axis);
  }

  static List<@Nullable Object> drawTile(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] repeats = new long[d.oneIn(2) ? x.type().rank() : d.between(0, 4)];
    Arrays.setAll(
        repeats, i -> changes(d, x, repeats.length) ? d.between(d.oneIn(8) ? -1 : 1, 3) : 1);
    return arguments(x, list(repeats));
  }

  /** Whether to grow one of this many axes: about two in all, so that results stay small. */
  static boolean changes(Draw d, HostTensor x, int axes) {
    return d.between(1, axes) <= (x.size() > 2048 ? 1 : 2);
  }

  private static List<HostTensor> group(Draw d, HostTensor first, Supplier<long[]> dims) {
    List<HostTensor> group = new ArrayList<>(List.of(first));
    for (int more = d.between(0, 3); more > 0; more--) {
      group.add(d.tensor(d.oneIn(2) ? first.dtype() : d.partner(first.dtype()), dims.get()));
    }
    return group;
  }

  static long length(HostTensor x, int axis) {
    return x.type().rank() == 0 ? 1 : x.type().dim(Math.floorMod(axis, x.type().rank()));
  }

  static long[] resized(HostTensor x, int axis, long length) {
    long[] dims = x.type().dims();
    if (dims.length > 0) {
      dims[Math.floorMod(axis, dims.length)] = length;
    }
    return dims;
  }

  static List<@Nullable Object> drawSwapaxes(Draw d) {
    HostTensor x = d.inputWithAxes(d.dtype());
    return arguments(x, d.axis(x.type().rank()), d.axis(x.type().rank()));
  }
}
