package io.isomer.internal.prims;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;

/** The taps of a sliding window, and the slices of its input that each one sees. */
final class Taps {
  private final Attributes.Window window;
  private final TensorType input;
  private final TensorType output;

  /** On each spatial axis, the first tap that meets the input, and the number that do. */
  private final long[] firsts;

  private final long[] counts;

  Taps(Operation op, TensorType input, TensorType output) {
    this.window = op.attributes(Attributes.Window.class);
    this.input = input;
    this.output = output;
    this.firsts = new long[input.rank() - 2];
    this.counts = new long[firsts.length];
    for (int axis = 0; axis < firsts.length; axis++) {
      long before = window.padBefore().get(axis);
      long dilation = window.dilations().get(axis);
      firsts[axis] =
          Math.max(0, before - (output.dim(axis + 1) - 1) * window.strides().get(axis)) / dilation;
      counts[axis] =
          Math.min(window.sizes().get(axis), (before + input.dim(axis + 1) - 1) / dilation + 1)
              - firsts[axis];
    }
  }

  int axes() {
    return firsts.length;
  }

  long first(int axis) {
    return firsts[axis];
  }

  long end(int axis) {
    return firsts[axis] + counts[axis];
  }

  /** The number of taps that meet more than padding. */
  long useful() {
    return Arrays.stream(counts).reduce(1, (a, b) -> a * b);
  }

  /** The position of one of those, counted in row-major order. */
  long[] useful(long index) {
    long[] position = Shapes.unravel(index, counts);
    Arrays.setAll(position, axis -> position[axis] + firsts[axis]);
    return position;
  }

  /** The position of any tap of the window. */
  long[] position(long index) {
    return Shapes.unravel(index, window.sizes().stream().mapToLong(Long::longValue).toArray());
  }

  /** The position of the input that a tap reads for the first position of the output. */
  long offset(int axis, long position) {
    return position * window.dilations().get(axis) - window.padBefore().get(axis);
  }

  long stride(int axis) {
    return window.strides().get(axis);
  }

  /** What a tap sees at each position of the output. */
  Value read(Value x, long[] position, Value filler) {
    long[] starts = new long[x.rank()];
    long[] steps = Shapes.withRank(new long[0], x.rank());
    long[] before = new long[x.rank()];
    long[] inside = x.dims();
    long[] dims = x.dims();
    for (int axis = 0; axis < position.length; axis++) {
      if (position[axis] >= 0) {
        before[axis + 1] = firstInside(axis, position[axis]);
        starts[axis + 1] = before[axis + 1] * stride(axis) + offset(axis, position[axis]);
        steps[axis + 1] = stride(axis);
        inside[axis + 1] = countInside(axis, position[axis]);
        dims[axis + 1] = output.dim(axis + 1);
      }
    }
    return x.slice(starts, steps, inside).pad(before, dims, filler);
  }

  /** The same along one axis alone. */
  Value read(Value x, int axis, long position, Value filler) {
    long[] only = new long[axes()];
    Arrays.fill(only, -1);
    only[axis] = position;
    return read(x, only, filler);
  }

  /**
   * Undoes {@link #read} along one axis: sends each position of the output back to the one that the
   * tap read.
   */
  Value write(Value g, int axis, long position) {
    long first = firstInside(axis, position);
    long count = countInside(axis, position);
    long length = input.dim(axis + 1);
    return count == 0
        ? Constants.zeros(
            g.context(), TensorType.of(g.dtype(), Shapes.splice(g.dims(), axis + 1, 1, length)))
        : ShapePrims.spread(
            g.slice(axis + 1, first, count, 1),
            axis + 1,
            first * stride(axis) + offset(axis, position),
            stride(axis),
            length);
  }

  private long firstInside(int axis, long position) {
    return Math.max(0, -Math.floorDiv(offset(axis, position), stride(axis)));
  }

  private long countInside(int axis, long position) {
    long end =
        Math.min(
            output.dim(axis + 1),
            Math.floorDiv(input.dim(axis + 1) - 1 - offset(axis, position), stride(axis)) + 1);
    return Math.max(0, end - firstInside(axis, position));
  }
}
