package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.FillMode;
import io.isomer.GridOrder;
import io.isomer.Interpolation;
import io.isomer.internal.runtime.OpFlag;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Warps: the coordinates at which each one reads an image. */
@Ops(Family.IMAGE)
public final class Warping {
  /** Each axis doubles the corners that are read. */
  private static final int MOST_AXES = 8;

  private Warping() {}

  /**
   * Samples a tensor at fractional coordinates, by nearest or linear interpolation.
   *
   * <p>Element i of an axis is at coordinate i. The nearest element is found by rounding ties away
   * from 0. A NaN coordinate gives NaN in a float result.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {10, 20, 30});
   * k.image().mapCoordinates(x, k.array(new float[][] {{0.5f, 2}}), 1); // [15, 30]
   * }</pre>
   *
   * @param inputs a real tensor of rank 1 to 8
   * @param coordinates real coordinates for each axis of inputs: one tensor of shape {@code [rank,
   *     ...]} with at least two axes, or a list of tensors that broadcast to the result's shape
   * @param order 0 for the nearest element, or 1 for linear interpolation
   * @param fillMode what lies beyond the border; {@code CONSTANT} by default
   * @param fillValue the value outside the input when the fill mode is {@code CONSTANT}; 0 by
   *     default
   * @return a tensor with the shape of one axis's coordinates and the dtype of inputs; integers are
   *     rounded
   * @throws IllegalArgumentException if order is not 0 or 1, inputs is empty or its rank is out of
   *     range, there are not coordinates for each axis, or a tensor holds complex numbers, strings
   *     or float8
   */
  @Op
  public static Value mapCoordinates(
      Value inputs,
      Value coordinates,
      int order,
      @Default("FillMode.CONSTANT") FillMode fillMode,
      @Default("0.0") double fillValue) {
    if (coordinates.rank() < 2 || coordinates.dim(0) != inputs.rank()) {
      throw invalid(
          "the coordinates "
              + coordinates.type()
              + " must have a tensor for each axis of "
              + inputs.type());
    }
    long[] dims = Shapes.splice(coordinates.dims(), 0, 1);
    List<Value> rows =
        IntStream.range(0, inputs.rank())
            .mapToObj(i -> coordinates.part(0, i, 1).reshape(dims))
            .toList();
    return mapCoordinates(inputs, rows, order, fillMode, fillValue);
  }

  /**
   * Samples a tensor at fractional coordinates, by nearest or linear interpolation.
   *
   * <p>Element i of an axis is at coordinate i. The nearest element is found by rounding ties away
   * from 0. A NaN coordinate gives NaN in a float result.
   *
   * <pre>{@code
   * Tensor x = k.array(new float[] {10, 20, 30});
   * k.image().mapCoordinates(x, k.array(new float[][] {{0.5f, 2}}), 1); // [15, 30]
   * }</pre>
   *
   * @param inputs a real tensor of rank 1 to 8
   * @param coordinates real coordinates for each axis of inputs: one tensor of shape {@code [rank,
   *     ...]} with at least two axes, or a list of tensors that broadcast to the result's shape
   * @param order 0 for the nearest element, or 1 for linear interpolation
   * @param fillMode what lies beyond the border; {@code CONSTANT} by default
   * @param fillValue the value outside the input when the fill mode is {@code CONSTANT}; 0 by
   *     default
   * @return a tensor with the shape of one axis's coordinates and the dtype of inputs; integers are
   *     rounded
   * @throws IllegalArgumentException if order is not 0 or 1, inputs is empty or its rank is out of
   *     range, there are not coordinates for each axis, or a tensor holds complex numbers, strings
   *     or float8
   */
  @Op
  public static Value mapCoordinates(
      Value inputs,
      List<Value> coordinates,
      int order,
      @Default("FillMode.CONSTANT") FillMode fillMode,
      @Default("0.0") double fillValue) {
    Formulas.requireRank(inputs, 1, MOST_AXES, "the inputs");
    if (coordinates.size() != inputs.rank()) {
      throw invalid(
          "needs coordinates for each axis of "
              + inputs.type()
              + ", not for "
              + coordinates.size());
    }
    if (order != 0 && order != 1) {
      throw invalid("order is " + order + ", but must be 0 or 1");
    }
    coordinates.forEach(each -> Checks.real(each.dtype()));
    long[] dims =
        coordinates.stream().map(Value::type).reduce(Shapes::broadcast).orElseThrow().dims();
    List<Value> rows =
        coordinates.stream()
            .map(each -> each.cast(DType.FLOAT64).broadcastTo(dims).flatten().withAxis(0))
            .toList();
    return Pixels.sampled(
            inputs.withAxis(0).withAxis(-1),
            rows,
            order == 0 ? Interpolation.NEAREST : Interpolation.BILINEAR,
            fillMode,
            fillValue)
        .reshape(dims);
  }

  /**
   * Warps images by an affine or projective transform that maps output pixels to input pixels.
   *
   * <p>For a transform {@code [a0, a1, a2, b0, b1, b2, c0, c1]}, the output at column x and row y
   * is read from column {@code (a0 * x + a1 * y + a2) / d} and row {@code (b0 * x + b1 * y + b2) /
   * d}, where {@code d = c0 * x + c1 * y + 1}.
   *
   * <pre>{@code
   * Tensor twoToTheRight = k.array(new float[] {1, 0, -2, 0, 1, 0, 0, 0});
   * k.image().affineTransform(k.ones(4, 4, 1), twoToTheRight); // each row is 0, 0, 1, 1
   * }</pre>
   *
   * @param images real images of shape {@code [height, width, channels]} or {@code [batch, height,
   *     width, channels]}, or the channels-first form of either
   * @param transform a real tensor of shape {@code [8]} for all images, or {@code [batch, 8]} for
   *     each
   * @param interpolation {@code NEAREST} or {@code BILINEAR}; {@code BILINEAR} by default
   * @param fillMode what lies beyond the border; {@code CONSTANT} by default
   * @param fillValue the value outside the input when the fill mode is {@code CONSTANT}; 0 by
   *     default
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape and dtype of images; integers are rounded
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, transform has another
   *     shape, a spatial axis is empty, the interpolation is neither of the two, or the images hold
   *     complex numbers, strings or float8
   */
  @Op
  public static Value affineTransform(
      Value images,
      Value transform,
      @Default("Interpolation.BILINEAR") Interpolation interpolation,
      @Default("FillMode.CONSTANT") FillMode fillMode,
      @Default("0.0") double fillValue,
      @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    Checks.real(transform.dtype());
    return Images.channelsLast(
        images,
        2,
        dataFormat,
        x -> {
          if (transform.rank() < 1
              || transform.rank() > 2
              || transform.dim(-1) != 8
              || (transform.size() != 8 && transform.dim(0) != x.dim(0))) {
            throw invalid(
                "the transform "
                    + transform.type()
                    + " must be 8 numbers, for all of "
                    + images.type()
                    + " or for each image");
          }
          List<Value> t =
              Splitting.split(transform.cast(DType.FLOAT64).reshape(transform.size() / 8, 8), 8, 1);
          List<Value> grid = grid(x);
          IntFunction<Value> form =
              first -> t.get(first).times(grid.get(1)).plus(t.get(first + 1).times(grid.get(0)));
          // Rounding decides between the nearest pixels, so it must not change under compilation.
          List<Value> coordinates =
              x.context()
                  .in(
                      OpFlag.EXACT,
                      () ->
                          IntStream.of(3, 0)
                              .mapToObj(
                                  first ->
                                      form.apply(first)
                                          .plus(t.get(first + 2))
                                          .dividedBy(form.apply(6).plus(1)))
                              .toList());
          return Pixels.sampled(x, coordinates, interpolation, fillMode, fillValue)
              .reshape(x.dims());
        });
  }

  /** The row and the column of each pixel. */
  private static List<Value> grid(Value x) {
    return Creation.meshgrid(
            List.of(
                Formulas.iota(x.context(), x.dim(1), DType.FLOAT64),
                Formulas.iota(x.context(), x.dim(2), DType.FLOAT64)),
            GridOrder.IJ)
        .stream()
        .map(Value::flatten)
        .toList();
  }

  /**
   * Warps images by the perspective transform that moves four points to four others.
   *
   * @param images real images of shape {@code [height, width, channels]} or {@code [batch, height,
   *     width, channels]}, or the channels-first form of either
   * @param startPoints the points in the input, as pairs of column and row, of shape {@code [4, 2]}
   *     for all images or {@code [batch, 4, 2]} for each
   * @param endPoints where those points go in the result, with the same shape
   * @param interpolation {@code NEAREST} or {@code BILINEAR}; {@code BILINEAR} by default
   * @param fillValue the value outside the input; 0 by default
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape and dtype of images; integers are rounded
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, the points have another
   *     shape or determine no transform, a spatial axis is empty, the interpolation is neither of
   *     the two, or the images hold complex numbers, strings or float8
   */
  @Op
  public static Value perspectiveTransform(
      Value images,
      Value startPoints,
      Value endPoints,
      @Default("Interpolation.BILINEAR") Interpolation interpolation,
      @Default("0.0") double fillValue,
      @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    Formulas.requireSameShape(startPoints, endPoints);
    Formulas.requireRank(startPoints, 2, 3, "the points");
    if (startPoints.dim(-2) != 4 || startPoints.dim(-1) != 2) {
      throw invalid("the points " + startPoints.type() + " must be 4 pairs of x and y");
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
                                Pads.resized(homogeneous, last, -3L * i, 6),
                                end.times(start.part(last, i, 1)).negative()),
                            last))
                .toList(),
            last - 1);
    Value transform =
        Solvers.solve(
            equations, start.transposed().reshape(Shapes.splice(start.dims(), last - 1, 2, 8)));
    return affineTransform(
        images, transform, interpolation, FillMode.CONSTANT, fillValue, dataFormat);
  }

  /**
   * Distorts images by a smooth random displacement of each pixel, for data augmentation.
   *
   * <p>The displacement is standard normal noise, blurred by a Gaussian of deviation sigma and
   * multiplied by {@code alpha * sigma}. Each image and each direction has its own noise. It takes
   * a random key where Keras takes a seed.
   *
   * @param images real images of shape {@code [height, width, channels]} or {@code [batch, height,
   *     width, channels]}, or the channels-first form of either
   * @param key a uint32 key of shape {@code [2]}, from {@code random().key}; the same key always
   *     gives the same result
   * @param alpha the strength of the displacement; 20 by default
   * @param sigma its smoothness, in pixels; 5 by default
   * @param interpolation {@code NEAREST} or {@code BILINEAR}; {@code BILINEAR} by default
   * @param fillMode what lies beyond the border; {@code REFLECT} by default
   * @param fillValue the value outside the input when the fill mode is {@code CONSTANT}; 0 by
   *     default
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape and dtype of images; integers are rounded
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, key is not a uint32
   *     tensor of shape {@code [2]}, sigma is not positive, a spatial axis is empty, the
   *     interpolation is neither of the two, or the images hold complex numbers, strings or float8
   */
  @Op
  public static Value elasticTransform(
      Value images,
      Value key,
      @Default("20.0") double alpha,
      @Default("5.0") double sigma,
      @Default("Interpolation.BILINEAR") Interpolation interpolation,
      @Default("FillMode.REFLECT") FillMode fillMode,
      @Default("0.0") double fillValue,
      @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return Images.channelsLast(
        images,
        2,
        dataFormat,
        x -> {
          Value noise =
              x.context()
                  .in(
                      OpFlag.EXACT,
                      () ->
                          Distributions.normal(
                              key, new long[] {x.dim(0), x.dim(1), x.dim(2), 2}, DType.FLOAT64));
          Value shifts =
              ImageFilters.gaussianBlur(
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
          return Pixels.sampled(x, coordinates, interpolation, fillMode, fillValue)
              .reshape(x.dims());
        });
  }
}
