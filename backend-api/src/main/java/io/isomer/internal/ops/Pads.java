package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pads the axes of a tensor. */
@Ops(Family.MANIPULATION)
public final class Pads {

  private Pads() {}

  /**
   * Pads a tensor at both ends of each axis.
   *
   * <p>The widths start at the first axis, as in NumPy; PyTorch's start at the last. The mirroring
   * modes repeat as often as a wide border needs.
   *
   * <pre>{@code
   * k.pad(k.arange(1, 4), new long[][] {{1, 2}}); // [0, 1, 2, 3, 0, 0]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param padWidth a {@code {before, after}} pair for each axis, or one pair for all
   * @param mode how the border is filled; {@code CONSTANT} by default
   * @param constantValues a literal or scalar tensor to fill with, for {@code CONSTANT} only; null,
   *     the default, is zero
   * @return a tensor of x's dtype, with each axis longer by its two widths
   * @throws IllegalArgumentException if a width is negative, the number of pairs is wrong,
   *     constantValues does not fit x's dtype, a mode other than {@code CONSTANT} gets
   *     constantValues or extends an empty axis, or a mode that computes its border, such as {@code
   *     MEAN}, gets complex numbers, strings or float8
   */
  @Op
  public static Value pad(
      Value x,
      long[][] padWidth,
      @Default("PadMode.CONSTANT") PadMode mode,
      @Default("null") @Nullable Object constantValues) {
    if (padWidth.length != x.rank() && padWidth.length != 1) {
      throw invalid(
          x.type() + " needs one pair of widths, or one for each axis, not " + padWidth.length);
    }
    long[] before = new long[x.rank()];
    long[] dims = x.dims();
    for (int axis = 0; axis < dims.length; axis++) {
      long[] pair =
          Checks.required(padWidth[padWidth.length == 1 ? 0 : axis], "a pair of widths").clone();
      if (pair.length != 2 || pair[0] < 0 || pair[1] < 0) {
        throw invalid(
            "the widths " + Arrays.toString(pair) + " must be two numbers, neither negative");
      }
      before[axis] = pair[0];
      dims[axis] = Shapes.sum(Shapes.sum(pair[0], pair[1]), dims[axis]);
      if (mode != PadMode.CONSTANT && x.dim(axis) == 0 && dims[axis] > 0) {
        throw invalid("cannot extend the empty axis " + axis + " of " + x.type());
      }
    }
    OpContext context = x.context();
    TensorType result = context.withinLimit(TensorType.of(x.dtype(), dims));
    if (mode == PadMode.CONSTANT) {
      return x.pad(
          before,
          dims,
          constantValues == null
              ? Constants.zeros(context, TensorType.of(x.dtype()))
              : Core.filled(context, new long[0], constantValues, x.dtype()));
    }
    if (constantValues != null) {
      throw invalid("constant_values is only for the constant mode");
    }
    return result.size() == 0
        ? Constants.zeros(context, result)
        : context.fold(
            x,
            0,
            x.rank(),
            (padded, axis) ->
                extend(
                    padded, axis.intValue(), before[axis.intValue()], dims[axis.intValue()], mode));
  }

  private static Value extend(Value x, int axis, long before, long paddedLength, PadMode mode) {
    long length = x.dim(axis);
    if (paddedLength == length) {
      return x;
    }
    if (mode.compareTo(PadMode.WRAP) > 0) {
      Checks.real(x.dtype());
      long after = paddedLength - length - before;
      return Value.concatenate(
          List.of(
              border(x, axis, 0, before, mode),
              x,
              border(x, axis, length - 1, after, mode).flip(axis)),
          axis);
    }
    return x.take(inside(Constants.iota(x.context(), -before, paddedLength), length, mode), axis);
  }

  /**
   * The positions of an axis that some beyond it stand for. The mirrors repeat it and its image, in
   * turn.
   */
  static Value inside(Value positions, long length, PadMode mode) {
    if (mode == PadMode.EDGE || mode == PadMode.WRAP) {
      return mode == PadMode.WRAP
          ? positions.mod(positions.constant(length))
          : positions.clamped(0, length - 1);
    }
    long period = mode == PadMode.SYMMETRIC ? 2 * length : Math.max(1, 2 * length - 2);
    Value phase = positions.mod(positions.constant(period));
    return phase.minimum(
        positions.constant(mode == PadMode.SYMMETRIC ? period - 1 : period).minus(phase));
  }

  /** What is computed for the positions beyond one end, from the outermost inwards. */
  private static Value border(Value x, int axis, long end, long width, PadMode mode) {
    int[] axes = {axis};
    Value wide = x.dtype().isFloat() ? x : x.cast(DType.FLOAT64);
    Value values =
        switch (mode) {
          case MAXIMUM -> Reductions.amax(x, axes, true);
          case MINIMUM -> Reductions.amin(x, axes, true);
          case MEAN ->
              x.dtype().isInteger() && x.dtype().itemSize() == Long.BYTES
                  ? longMean(x, axis)
                  : Statistics.mean(wide, axes, true);
          case MEDIAN -> Quantiles.median(wide, axes, true);
          default ->
              Spacing.spaced(
                  Operands.of(
                      wide.constant(0),
                      wide.part(axis, end, 1).reshape(Shapes.splice(x.dims(), axis, 1))),
                  width,
                  false,
                  x.dtype(),
                  axis);
        };
    return (values.dtype() == x.dtype() ? values : values.unary(OpCode.ROUND))
        .cast(x.dtype())
        .broadcastTo(Shapes.splice(x.dims(), axis, 1, width));
  }

  /** So many positions of an axis from a start on, with zeros for those that lie outside it. */
  static Value resized(Value x, int axis, long start, long count) {
    long first = Math.max(0, Math.min(start, x.dim(axis)));
    long[] before = new long[x.rank()];
    before[axis] = Math.min(count, Math.max(0, -start));
    return x.part(axis, first, Math.min(count - before[axis], x.dim(axis) - first))
        .pad(
            before,
            Shapes.splice(x.dims(), axis, 1, count),
            Constants.zeros(x.context(), TensorType.of(x.dtype())));
  }

  /** The halves of 64-bit integers add up exactly in float64, so a sum's order cannot show. */
  private static Value longMean(Value x, int axis) {
    int[] axes = {axis};
    Value low = x.mod(x.constant(1L << 32));
    return Reductions.sum(x.minus(low).cast(DType.FLOAT64), axes, true)
        .plus(Reductions.sum(low.cast(DType.FLOAT64), axes, true))
        .dividedBy(x.dims()[axis]);
  }
}
