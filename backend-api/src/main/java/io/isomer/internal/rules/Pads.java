package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;

import io.isomer.PadMode;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rules of pad. */
final class Pads {
  private Pads() {}

  static Value pad(Value x, long[][] widths, PadMode mode, @Nullable Object constant) {
    if (widths.length != x.rank() && widths.length != 1) {
      throw refuse(
          x.type() + " needs one pair of widths, or one for each axis, not " + widths.length);
    }
    long[] before = new long[x.rank()];
    long[] dims = x.dims();
    for (int axis = 0; axis < dims.length; axis++) {
      long[] pair =
          Checks.required(widths[widths.length == 1 ? 0 : axis], "a pair of widths").clone();
      if (pair.length != 2 || pair[0] < 0 || pair[1] < 0) {
        throw refuse(
            "the widths " + Arrays.toString(pair) + " must be two numbers, neither negative");
      }
      before[axis] = pair[0];
      dims[axis] = Shapes.sum(Shapes.sum(pair[0], pair[1]), dims[axis]);
      if (mode != PadMode.CONSTANT && x.dim(axis) == 0 && dims[axis] > 0) {
        throw refuse("cannot extend the empty axis " + axis + " of " + x.type());
      }
    }
    Frame frame = x.frame();
    TensorType result = frame.withinLimit(TensorType.of(x.dtype(), dims));
    if (mode == PadMode.CONSTANT) {
      return x.pad(
          before,
          dims,
          constant == null
              ? Constants.zeros(frame, TensorType.of(x.dtype()))
              : CoreRules.filled(frame, new long[0], constant, x.dtype()));
    }
    if (constant != null) {
      throw refuse("constant_values is only for the constant mode");
    }
    return result.size() == 0
        ? Constants.zeros(frame, result)
        : frame.fold(
            x,
            0,
            x.rank(),
            (padded, axis) ->
                extend(
                    padded, axis.intValue(), before[axis.intValue()], dims[axis.intValue()], mode));
  }

  /** Picks the padded axis from the original. The mirrors repeat it and its image, in turn. */
  private static Value extend(Value x, int axis, long before, long paddedLength, PadMode mode) {
    long length = x.dim(axis);
    if (paddedLength == length) {
      return x;
    }
    Value places = Constants.counting(x.frame(), -before, paddedLength);
    if (mode == PadMode.EDGE || mode == PadMode.WRAP) {
      return x.take(
          mode == PadMode.WRAP
              ? places.mod(places.constant(length))
              : places.maximum(places.constant(0)).minimum(places.constant(length - 1)),
          axis);
    }
    long period = mode == PadMode.SYMMETRIC ? 2 * length : Math.max(1, 2 * length - 2);
    Value phase = places.mod(places.constant(period));
    Value mirrored = places.constant(mode == PadMode.SYMMETRIC ? period - 1 : period).minus(phase);
    return x.take(phase.minimum(mirrored), axis);
  }
}
