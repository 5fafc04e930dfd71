package io.isomer.internal.steps;

import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;

/** Convolution and pooling as a sum, or a maximum, over the taps of the window. */
final class WindowFallbacks {
  private WindowFallbacks() {}

  static Value conv(Operation step, Value[] inputs) {
    Value x = inputs[0];
    Value kernel = inputs[1];
    Attributes.Window window = step.attributes(Attributes.Window.class);
    TensorType result = step.result();
    int spatialRank = x.rank() - 2;
    long channels = kernel.dim(-2);
    long groups = x.dim(-1) / channels;
    long filters = kernel.dim(-1) / groups;
    long places = result.size() / result.dim(-1);
    long taps = kernel.type().size(0, spatialRank);
    Value weights = kernel.reshape(taps, channels, groups, filters).transpose(0, 2, 1, 3);
    Value zero = x.constant(0);
    Value total =
        x.frame()
            .fold(
                zero,
                0,
                taps,
                (partial, tap) -> {
                  Value seen = x;
                  for (int axis = 0; axis < spatialRank; axis++) {
                    long position =
                        tap / kernel.type().size(axis + 1, spatialRank) % kernel.dim(axis);
                    seen = tap(seen, window, axis, position, result, zero);
                  }
                  Value rows = seen.reshape(places, groups, channels).transpose(1, 0, 2);
                  return partial.plus(
                      rows.matmul(weights.slice(0, tap, 1, 1).reshape(groups, channels, filters)));
                });
    return total.transpose(1, 0, 2).reshape(result.dims());
  }

  static Value pool(Operation step, Value[] inputs) {
    Value x = inputs[0];
    if (step.code() == OpCode.MAX_POOL) {
      Object lowest =
          x.dtype().isInteger() ? Literals.lowest(x.dtype()) : (Object) Double.NEGATIVE_INFINITY;
      return slide(step, x, OpCode.MAXIMUM, x.constant(lowest));
    }
    long[] onePlane = x.dims();
    onePlane[0] = 1;
    onePlane[x.rank() - 1] = 1;
    Value ones = Constants.full(x.frame(), TensorType.of(x.dtype(), onePlane), 1);
    Value zero = x.constant(0);
    return slide(step, x, OpCode.ADD, zero).dividedBy(slide(step, ones, OpCode.ADD, zero));
  }

  /** Sums and maxima separate, so the window slides along one axis at a time. */
  private static Value slide(Operation step, Value x, OpCode combine, Value identity) {
    Attributes.Window window = step.attributes(Attributes.Window.class);
    return x.frame()
        .fold(
            x,
            0,
            x.rank() - 2,
            (input, index) -> {
              int axis = index.intValue();
              long before = window.padBefore().get(axis);
              // Taps outside this range meet only padding.
              long first =
                  Math.max(
                      0, before - (step.result().dim(axis + 1) - 1) * window.strides().get(axis));
              long end = Math.min(window.sizes().get(axis), before + x.dim(axis + 1));
              Value start = tap(input, window, axis, first, step.result(), identity);
              return x.frame()
                  .fold(
                      start,
                      first + 1,
                      end,
                      (partial, position) ->
                          partial.binary(
                              combine,
                              tap(input, window, axis, position, step.result(), identity)));
            });
  }

  /** What one tap sees at each output place of one spatial axis. */
  private static Value tap(
      Value x,
      Attributes.Window window,
      int spatialAxis,
      long position,
      TensorType result,
      Value filler) {
    int axis = spatialAxis + 1;
    long stride = window.strides().get(spatialAxis);
    long offset =
        position * window.dilations().get(spatialAxis) - window.padBefore().get(spatialAxis);
    long first = Math.max(0, -Math.floorDiv(offset, stride));
    long end = Math.min(result.dim(axis), Math.floorDiv(x.dim(axis) - 1 - offset, stride) + 1);
    long[] before = new long[x.rank()];
    before[axis] = first;
    return x.slice(axis, first * stride + offset, Math.max(0, end - first), stride)
        .pad(before, Shapes.splice(x.dims(), axis, 1, result.dim(axis)), filler);
  }
}
