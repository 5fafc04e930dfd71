package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.FillMode;
import io.isomer.GridOrder;
import io.isomer.Interpolation;
import io.isomer.PadMode;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Manner;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The rules that read images at computed coordinates. */
public final class WarpRules {

  /** Each axis doubles the corners that are read. */
  private static final int MOST_AXES = 8;

  /** Far outside any image, and still exact in float64. */
  private static final double FARTHEST = 0x1p52;

  private WarpRules() {}

  public static Value mapCoordinates(
      Value inputs, Value coordinates, int order, FillMode fillMode, double fillValue) {
    Formulas.requireRank(inputs, 1, MOST_AXES, "the inputs");
    if (coordinates.rank() < 2 || coordinates.dim(0) != inputs.rank()) {
      throw refuse(
          "the coordinates "
              + coordinates.type()
              + " must have a tensor for each axis of "
              + inputs.type());
    }
    if (order != 0 && order != 1) {
      throw refuse("order is " + order + ", but must be 0 or 1");
    }
    Checks.real(coordinates.dtype());
    long[] dims = Shapes.splice(coordinates.dims(), 0, 1);
    List<Value> rows =
        LayoutRules.split(
            coordinates
                .cast(DType.FLOAT64)
                .reshape(inputs.rank(), coordinates.size() / inputs.rank()),
            inputs.rank(),
            0);
    return sampled(
            inputs.withAxis(0).withAxis(-1),
            rows,
            order == 0 ? Interpolation.NEAREST : Interpolation.BILINEAR,
            fillMode,
            fillValue)
        .reshape(dims);
  }

  /**
   * Reads a channels-last batch at float64 coordinates, one matrix for each spatial axis, with a
   * row for each image.
   */
  private static Value sampled(
      Value x, List<Value> coordinates, Interpolation interpolation, FillMode mode, double fill) {
    if (required(interpolation, "interpolation") != Interpolation.NEAREST
        && interpolation != Interpolation.BILINEAR) {
      throw refuse("the interpolation must be nearest or bilinear");
    }
    required(mode, "fill_mode");
    int axes = coordinates.size();
    boolean linear = interpolation == Interpolation.BILINEAR;
    Value pixels =
        Formulas.working(
                MathRules.realFloat(
                    ReductionRules.comparable(x, IntStream.rangeClosed(1, axes).toArray())))
            .reshape(x.type().size(0, axes + 1), x.dim(-1));
    Frame frame = x.frame();
    // Halves round away from 0.
    List<Value> wholes =
        coordinates.stream()
            .map(
                at ->
                    linear
                        ? at.unary(OpCode.FLOOR)
                        : NumberRules.trunc(at.plus(at.unary(OpCode.SIGN).times(0.5))))
            .toList();
    Value total =
        frame.fold(
            pixels.constant(0),
            0,
            linear ? 1L << axes : 1,
            (sum, corner) -> {
              Value flat = Constants.counting(frame, 0, x.dim(0)).withAxis(1);
              Value weight = wholes.get(0).constant(1);
              Value outside = Constants.scalar(frame, DType.BOOL, false);
              for (int axis = 0; axis < axes; axis++) {
                long next = corner >> axis & 1;
                long length = x.dim(axis + 1);
                Value place =
                    wholes.get(axis).clamped(-FARTHEST, FARTHEST).cast(DType.INT64).plus(next);
                Value fraction = coordinates.get(axis).minus(wholes.get(axis));
                flat = flat.times(length).plus(Pads.inside(place, length, padMode(mode)));
                weight =
                    linear
                        ? weight.times(next == 1 ? fraction : fraction.negative().plus(1))
                        : weight;
                outside =
                    mode == FillMode.CONSTANT
                        ? outside.or(Guards.outside(place, 0, length - 1))
                        : outside;
              }
              return sum.plus(
                  pixels
                      .take(flat, 0)
                      .unless(outside.withAxis(-1), fill)
                      .times(weight.cast(pixels.dtype()).withAxis(-1)));
            });
    return (x.dtype().isFloat() ? total : total.unary(OpCode.ROUND)).cast(x.dtype());
  }

  private static PadMode padMode(FillMode mode) {
    return switch (mode) {
      case CONSTANT, NEAREST -> PadMode.EDGE;
      case WRAP -> PadMode.WRAP;
      case MIRROR -> PadMode.REFLECT;
      case REFLECT -> PadMode.SYMMETRIC;
    };
  }

  public static Value affineTransform(
      Value images,
      Value transform,
      Interpolation interpolation,
      FillMode fillMode,
      double fillValue,
      DataFormat dataFormat) {
    Checks.real(transform.dtype());
    return ImageRules.channelsLast(
        images,
        2,
        dataFormat,
        x -> {
          if (transform.rank() < 1
              || transform.rank() > 2
              || transform.dim(-1) != 8
              || (transform.size() != 8 && transform.dim(0) != x.dim(0))) {
            throw refuse(
                "the transform "
                    + transform.type()
                    + " must be 8 numbers, for all of "
                    + images.type()
                    + " or for each image");
          }
          List<Value> t =
              LayoutRules.split(
                  transform.cast(DType.FLOAT64).reshape(transform.size() / 8, 8), 8, 1);
          List<Value> grid = grid(x);
          IntFunction<Value> form =
              first -> t.get(first).times(grid.get(1)).plus(t.get(first + 1).times(grid.get(0)));
          // Rounding decides between the nearest pixels, so it must not change under compilation.
          List<Value> coordinates =
              x.frame()
                  .in(
                      Manner.EXACT,
                      () ->
                          IntStream.of(3, 0)
                              .mapToObj(
                                  first ->
                                      form.apply(first)
                                          .plus(t.get(first + 2))
                                          .dividedBy(form.apply(6).plus(1)))
                              .toList());
          return sampled(x, coordinates, interpolation, fillMode, fillValue).reshape(x.dims());
        });
  }

  /** The row and the column of each pixel. */
  private static List<Value> grid(Value x) {
    return JoiningRules.meshgrid(
            List.of(
                Formulas.counting(x.frame(), x.dim(1), DType.FLOAT64),
                Formulas.counting(x.frame(), x.dim(2), DType.FLOAT64)),
            GridOrder.IJ)
        .stream()
        .map(Value::flatten)
        .toList();
  }

  public static Value perspectiveTransform(
      Value images,
      Value startPoints,
      Value endPoints,
      Interpolation interpolation,
      double fillValue,
      DataFormat dataFormat) {
    Formulas.requireSameShape(startPoints, endPoints);
    Formulas.requireRank(startPoints, 2, 3, "the points");
    if (startPoints.dim(-2) != 4 || startPoints.dim(-1) != 2) {
      throw refuse("the points " + startPoints.type() + " must be 4 pairs of x and y");
    }
    Checks.real(Formulas.commonFloat(startPoints, endPoints));
    Value start = startPoints.cast(DType.FLOAT64);
    Value end = endPoints.cast(DType.FLOAT64);
    int last = end.rank() - 1;
    Value homogeneous =
        end.pad(new long[end.rank()], Shapes.splice(end.dims(), last, 1, 3), end.constant(1));
    // Two equations for each point: its numerator, less its start times the rest of the
    // denominator.
    Value equations =
        Value.concatenate(
            IntStream.range(0, 2)
                .mapToObj(
                    i ->
                        Value.concatenate(
                            List.of(
                                ProductRules.resized(homogeneous, last, -3L * i, 6),
                                end.times(start.part(last, i, 1)).negative()),
                            last))
                .toList(),
            last - 1);
    Value transform =
        SolvingRules.solve(
            equations, start.transposed().reshape(Shapes.splice(start.dims(), last - 1, 2, 8)));
    return affineTransform(
        images, transform, interpolation, FillMode.CONSTANT, fillValue, dataFormat);
  }

  public static Value elasticTransform(
      Value images,
      Value key,
      double alpha,
      double sigma,
      Interpolation interpolation,
      FillMode fillMode,
      double fillValue,
      DataFormat dataFormat) {
    return ImageRules.channelsLast(
        images,
        2,
        dataFormat,
        x -> {
          Value noise =
              x.frame()
                  .in(
                      Manner.EXACT,
                      () ->
                          RandomRules.normal(
                              key, new long[] {x.dim(0), x.dim(1), x.dim(2), 2}, DType.FLOAT64));
          Value shifts =
              ImageRules.gaussianBlur(
                      noise,
                      new int[] {(int) Math.max(0, 6 * sigma) | 1},
                      new double[] {sigma},
                      DataFormat.CHANNELS_LAST)
                  .times(alpha * sigma);
          List<Value> grid = grid(x);
          List<Value> coordinates =
              IntStream.range(0, 2)
                  .mapToObj(
                      axis ->
                          shifts
                              .part(3, axis, 1)
                              .reshape(x.dim(0), x.dim(1) * x.dim(2))
                              .plus(grid.get(axis)))
                  .toList();
          return sampled(x, coordinates, interpolation, fillMode, fillValue).reshape(x.dims());
        });
  }
}
