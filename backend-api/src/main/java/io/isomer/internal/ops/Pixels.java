package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.FillMode;
import io.isomer.Interpolation;
import io.isomer.PadMode;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Reads images at fractional positions, for the warps. */
final class Pixels {
  /** Far outside any image, and still exact in float64. */
  private static final double FARTHEST = 0x1p52;

  private Pixels() {}

  /**
   * Reads a channels-last batch at float64 coordinates, one matrix for each spatial axis, with a
   * row for each image.
   */
  static Value sampled(
      Value x, List<Value> coordinates, Interpolation interpolation, FillMode mode, double fill) {
    if (interpolation != Interpolation.NEAREST && interpolation != Interpolation.BILINEAR) {
      throw invalid("the interpolation must be nearest or bilinear");
    }
    Reductions.comparable(x, IntStream.rangeClosed(1, coordinates.size()).toArray());
    DType dtype = x.dtype();
    List<Value> positions =
        coordinates.stream().map(at -> at.clamped(-FARTHEST, FARTHEST)).toList();
    if (interpolation == Interpolation.NEAREST) {
      return nearest(x, positions, mode, fill);
    }
    if (!dtype.isInteger() || dtype.itemSize() < Long.BYTES) {
      boolean wide = dtype.isInteger() && dtype.itemSize() > 1;
      Value pixels = wide ? x.cast(DType.FLOAT64) : Formulas.working(realFloat(x));
      Value total =
          blended(pixels, positions, mode, (found, outside) -> found.unless(outside, fill));
      return (dtype.isFloat() ? total : roundHalfAway(total)).cast(dtype);
    }
    // No float holds every 64-bit integer, so the distances from the nearest pixel are blended.
    Value base = nearest(x, positions, mode, fill);
    Value toFill = base.cast(DType.FLOAT64).negative().plus(fill);
    Value shift =
        blended(
            x,
            positions,
            mode,
            (found, outside) -> outside.select(toFill, Images.difference(found, base)));
    Value whole =
        base.cast(DType.FLOAT64)
            .plus(shift)
            .isLess(0)
            .select(shift.plus(-0.5).unary(OpCode.CEIL), shift.plus(0.5).unary(OpCode.FLOOR));
    Value size = whole.abs().cast(DType.UINT64).cast(dtype);
    return whole.isLess(0).select(base.minus(size), base.plus(size));
  }

  private static Value roundHalfAway(Value x) {
    return Rounding.trunc(x.plus(x.unary(OpCode.SIGN).times(0.5)));
  }

  /** It only moves pixels. A coordinate that is NaN gives NaN, or in integers the fill. */
  private static Value nearest(Value x, List<Value> positions, FillMode mode, double fill) {
    Value given = Constants.scalar(x.context(), DType.FLOAT64, fill);
    Value filler = (x.dtype().isFloat() ? given : roundHalfAway(given)).cast(x.dtype());
    Value found =
        read(
            x,
            positions.stream().map(Pixels::roundHalfAway).toList(),
            mode,
            (pixels, outside) -> outside.select(filler, pixels));
    Value unknown = positions.stream().reduce(Value::plus).orElseThrow().isNaN().withAxis(-1);
    return unknown.select(x.dtype().isFloat() ? x.constant(Double.NaN) : filler, found);
  }

  /** The weighted sum over the corners of each cell, as {@code filled} turns them into floats. */
  private static Value blended(
      Value x, List<Value> positions, FillMode mode, BinaryOperator<Value> filled) {
    List<Value> floors = positions.stream().map(at -> at.unary(OpCode.FLOOR)).toList();
    LongFunction<Value> term =
        corner -> {
          List<Value> wholes = new ArrayList<>();
          Value weight = floors.get(0).constant(1);
          for (int axis = 0; axis < positions.size(); axis++) {
            long next = corner >> axis & 1;
            Value fraction = positions.get(axis).minus(floors.get(axis));
            wholes.add(floors.get(axis).plus(next));
            weight = weight.times(next == 1 ? fraction : fraction.negative().plus(1));
          }
          Value found = read(x, wholes, mode, filled);
          return found.times(weight.cast(found.dtype()).withAxis(-1));
        };
    return x.context()
        .fold(
            x.context().nested(() -> term.apply(0)),
            1,
            1L << positions.size(),
            (sum, corner) -> sum.plus(term.apply(corner)));
  }

  /** Hands {@code filled} the pixels at whole coordinates, and whether each is to be the fill. */
  private static Value read(
      Value x, List<Value> wholes, FillMode mode, BinaryOperator<Value> filled) {
    Value flat = Constants.iota(x.context(), 0, x.dim(0)).withAxis(1);
    Value outside = Constants.scalar(x.context(), DType.BOOL, false);
    for (int axis = 0; axis < wholes.size(); axis++) {
      long length = x.dim(axis + 1);
      Value position = wholes.get(axis).cast(DType.INT64);
      flat = flat.times(length).plus(Pads.inside(position, length, padMode(mode)));
      outside =
          mode == FillMode.CONSTANT ? outside.or(Guards.outside(position, 0, length - 1)) : outside;
    }
    Value pixels = x.reshape(x.type().size(0, x.rank() - 1), x.dim(-1));
    return filled.apply(pixels.take(flat, 0), outside.withAxis(-1));
  }

  private static PadMode padMode(FillMode mode) {
    return switch (mode) {
      case CONSTANT, NEAREST -> PadMode.EDGE;
      case WRAP -> PadMode.WRAP;
      case MIRROR -> PadMode.REFLECT;
      case REFLECT -> PadMode.SYMMETRIC;
    };
  }
}
