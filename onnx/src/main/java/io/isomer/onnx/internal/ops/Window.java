package io.isomer.onnx.internal.ops;

import io.isomer.PadMode;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The geometry of a convolution or a pooling, over tensors whose channels are last. */
final class Window {
  static final String SIGNATURE =
      " auto_pad=NOTSET|VALID|SAME_UPPER|SAME_LOWER dilations kernel_shape pads strides";

  final int rank;
  final long[] sizes;
  final long[] strides;
  final long[] dilations;
  final long[] before;
  final long[] after;

  /** The padding after that, which ceil_mode adds. */
  final long[] extra;

  /** The number of windows along each axis. */
  final long[] counts;

  private final long[] lengths;

  Window(Call c, long[] lengths, long[] sizes) {
    this.rank = lengths.length;
    this.lengths = lengths;
    this.sizes = sizes;
    this.strides = c.ints("strides", rank, 1);
    this.dilations = c.ints("dilations", rank, 1);
    Dims.require(
        sizes.length == rank
            && (!c.has("kernel_shape") || Arrays.equals(sizes, c.ints("kernel_shape"))),
        "the kernel does not fit the input's rank or kernel_shape");
    Dims.require(
        LongStream.of(Dims.join(sizes, strides, dilations)).allMatch(n -> n > 0),
        "sizes, strides and dilations must be positive");
    String mode = c.has("auto_pad") ? c.text("auto_pad") : "NOTSET";
    long[] pads = mode.equals("NOTSET") ? c.ints("pads", 2 * rank, 0) : new long[2 * rank];
    this.before =
        Dims.make(
            rank,
            i ->
                mode.startsWith("SAME")
                    ? (samePadding(i) + (mode.endsWith("LOWER") ? 1 : 0)) / 2
                    : pads[i]);
    this.after =
        Dims.make(rank, i -> mode.startsWith("SAME") ? samePadding(i) - before[i] : pads[rank + i]);
    this.counts =
        Dims.make(
            rank,
            i -> {
              long room = before[i] + lengths[i] + after[i] - reach(i);
              long count = Math.floorDiv(room, strides[i]) + 1;
              // One more window, if it starts before the padding does.
              return c.flag("ceil_mode")
                      && room % strides[i] != 0
                      && count * strides[i] < before[i] + lengths[i]
                  ? count + 1
                  : count;
            });
    this.extra =
        Dims.make(
            rank,
            i ->
                Math.max(
                    0,
                    (counts[i] - 1) * strides[i] + reach(i) - before[i] - lengths[i] - after[i]));
  }

  static long[] spatial(Value x) {
    Dims.require(x.rank() > 2, "it needs a batch axis, a channel axis and spatial axes");
    return Dims.from(x.dims(), 2);
  }

  long reach(int axis) {
    return (sizes[axis] - 1) * dilations[axis] + 1;
  }

  private long samePadding(int axis) {
    return Math.max(
        0,
        Math.floorDiv(lengths[axis] - 1, strides[axis]) * strides[axis]
            + reach(axis)
            - lengths[axis]);
  }

  boolean isPadded() {
    return LongStream.of(Dims.join(before, after, extra)).anyMatch(n -> n != 0);
  }

  boolean isDilated() {
    return LongStream.of(dilations).anyMatch(n -> n != 1);
  }

  /** Whether the backend's own SAME padding gives these windows. */
  boolean isSame() {
    return isPadded()
        && IntStream.range(0, rank)
            .allMatch(
                i ->
                    before[i] == samePadding(i) / 2
                        && counts[i] == Math.floorDiv(lengths[i] - 1, strides[i]) + 1);
  }

  /** Pads the spatial axes with a number, or else with their edges, or crops them. */
  static Tensor padded(Tensor x, long[] before, long[] after, @Nullable Number fill) {
    long[] none = {0};
    return Dims.padded(
        x,
        Dims.join(none, before, none),
        Dims.join(none, after, none),
        fill == null ? PadMode.EDGE : PadMode.CONSTANT,
        fill);
  }

  Tensor padded(Tensor x, @Nullable Number fill) {
    return padded(x, before, Dims.make(rank, i -> after[i] + extra[i]), fill);
  }

  /** For each place in the window, what all windows of a padded tensor see there. */
  List<Tensor> taps(Tensor padded) {
    List<Tensor> taps = List.of(padded);
    for (int i = 0; i < rank; i++) {
      int axis = i;
      taps =
          taps.stream()
              .flatMap(
                  x ->
                      LongStream.range(0, sizes[axis])
                          .map(tap -> tap * dilations[axis])
                          .mapToObj(
                              start ->
                                  Dims.slice(
                                      x,
                                      axis + 1,
                                      Span.of(
                                              start,
                                              start
                                                  + Math.max(
                                                      0, (counts[axis] - 1) * strides[axis] + 1))
                                          .withStep(strides[axis]))))
              .toList();
    }
    return taps;
  }
}
