package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Interpolation;
import io.isomer.ResizeOptions;
import io.isomer.internal.prims.Resampling;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.Stream;

/** Resamples whole axes of images. */
@Ops(Family.IMAGE)
public final class Resizing {

  private Resizing() {}

  /**
   * Resizes images to a height and a width.
   *
   * <p>Pixels are sampled at their centres, as with PyTorch's {@code align_corners=False}.
   *
   * <pre>{@code
   * k.image().resize(k.ones(8, 64, 48, 3), new long[] {32, 24}); // shape [8, 32, 24, 3]
   * }</pre>
   *
   * @param images real images of shape {@code [height, width, channels]} or {@code [batch, height,
   *     width, channels]}, or the channels-first form of either
   * @param size the {@code {height, width}} of the result
   * @param options the interpolation, antialiasing, cropping or padding to the aspect ratio, and
   *     the data format; by default bilinear, channels last and none of the others
   * @return the resized images, in the same layout; {@code NEAREST} keeps the dtype, and the other
   *     interpolations convert 64-bit integers to float64 and other integers to float32, without
   *     rescaling the values
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, a spatial axis is empty,
   *     size is not two positive numbers, the options both crop and pad, or the images hold complex
   *     numbers, strings or float8
   */
  @Op(keras = "fill_mode=FillMode.CONSTANT")
  public static Value resize(
      Value images, long[] size, @Default("ResizeOptions.defaults()") ResizeOptions options) {
    if (size.length != 2 || size[0] < 1 || size[1] < 1) {
      throw invalid("size is " + Arrays.toString(size) + ", but must be a height and a width");
    }
    if (options.cropToAspectRatio() && options.padToAspectRatio()) {
      throw invalid("cannot both crop and pad to the aspect ratio");
    }
    Interpolation kernel = required(options.interpolation(), "interpolation");
    return Images.channelsLast(
        images,
        2,
        options.dataFormat(),
        batch -> {
          Value given = Reductions.comparable(batch, 1, 2);
          Value x =
              fitted(kernel == Interpolation.NEAREST ? given : realFloat(given), size, options);
          long[] dims = {x.dim(0), size[0], size[1], x.dim(3)};
          x.context().withinLimit(TensorType.of(x.dtype(), dims));
          if (kernel == Interpolation.NEAREST) {
            return nearest(nearest(x, 1, size[0]), 2, size[1]);
          }
          if (kernel == Interpolation.BILINEAR
              && (!options.antialias() || (size[0] >= x.dim(1) && size[1] >= x.dim(2)))) {
            return rounded(
                x,
                wide ->
                    Arrays.equals(dims, x.dims())
                        ? wide
                        : wide.shaped(OpCode.RESIZE, dims, OpContext.NONE, wide));
          }
          return rounded(
              x,
              wide ->
                  x.context()
                      .fold(
                          wide,
                          1,
                          3,
                          (resized, index) -> {
                            int axis = index.intValue();
                            return dims[axis] == x.dim(axis)
                                ? resized
                                : Resampling.of(
                                        x.context(),
                                        x.dim(axis),
                                        dims[axis],
                                        kernel,
                                        options.antialias())
                                    .along(resized, axis);
                          }));
        });
  }

  private static Value nearest(Value x, int axis, long count) {
    Value doubled = Constants.iota(x.context(), 0, count).times(2).plus(1).times(x.dim(axis));
    return x.take(doubled.binary(OpCode.FLOOR_DIVIDE, doubled.constant(2 * count)), axis);
  }

  /** Cropped or padded about the centre, to the proportions of the target. */
  private static Value fitted(Value x, long[] size, ResizeOptions options) {
    Value fitted = x;
    for (int axis = 1; axis <= 2; axis++) {
      long length = x.dim(axis);
      long wanted = Math.max(1, Shapes.product(x.dim(3 - axis), size[axis - 1]) / size[2 - axis]);
      if (options.cropToAspectRatio() && wanted < length) {
        fitted = fitted.part(axis, (length - wanted) / 2, wanted);
      } else if (options.padToAspectRatio() && wanted > length) {
        long border = (wanted - length) / 2;
        fitted =
            fitted.pad(
                Shapes.splice(new long[4], axis, 1, border),
                Shapes.splice(fitted.dims(), axis, 1, length + 2 * border),
                x.constant(options.fillValue()));
      }
    }
    return fitted;
  }

  /**
   * Resamples some axes of a tensor, so that coordinate x moves to {@code x * scale + translation}.
   *
   * <p>Pixel i is centred on coordinate {@code i + 0.5}. Outputs that come from outside the input
   * are 0.
   *
   * @param images a real tensor of any layout
   * @param outputShape the whole shape of the result, which is that of images along the other axes
   * @param scale a real vector with a factor for each resampled axis
   * @param translation a real vector with a shift, in output pixels, for each resampled axis
   * @param spatialDims the axes to resample, where a negative one counts from the end
   * @param method any interpolation but {@code NEAREST}
   * @param antialias whether to widen the kernel when shrinking; true by default
   * @return a tensor of that shape, in the input's dtype if that is a float, float64 for 64-bit
   *     integers and float32 for other integers and bools
   * @throws IllegalArgumentException if method is {@code NEAREST}, an axis is out of range or
   *     repeated, outputShape, scale or translation does not match the axes, or a tensor holds
   *     complex numbers, strings or float8
   */
  @Op
  public static Value scaleAndTranslate(
      Value images,
      long[] outputShape,
      Value scale,
      Value translation,
      int[] spatialDims,
      Interpolation method,
      @Default("true") boolean antialias) {
    // By a matrix for each axis, since the reach of the kernel depends on the values of the scale.
    int[] axes = Shapes.distinctAxes(spatialDims, images.rank());
    if (method == Interpolation.NEAREST) {
      throw invalid("the method cannot be nearest");
    }
    TensorType result = images.context().withinLimit(TensorType.of(images.dtype(), outputShape));
    int[] sorted = Shapes.axes(axes, images.rank());
    if (result.rank() != images.rank()
        || !Arrays.equals(
            Shapes.reduced(outputShape, sorted, true),
            Shapes.reduced(images.dims(), sorted, true))) {
      throw invalid(
          "the output shape "
              + Arrays.toString(outputShape)
              + " must be that of "
              + images.type()
              + " outside the spatial axes");
    }
    if (Stream.of(scale, translation)
        .anyMatch(
            x ->
                x.rank() != 1 || x.size() != axes.length || Checks.real(x.dtype()) == DType.BOOL)) {
      throw invalid(
          "the scale "
              + scale.type()
              + " and the translation "
              + translation.type()
              + " must have one number for each spatial axis");
    }
    OpContext context = images.context();
    return rounded(
        images,
        wide ->
            context.fold(
                wide,
                0,
                axes.length,
                (x, i) -> {
                  int axis = axes[i.intValue()];
                  Value step = Arithmetic.reciprocal(scale.part(0, i, 1).cast(DType.FLOAT64));
                  Value centres =
                      Formulas.iota(context, outputShape[axis], DType.FLOAT64)
                          .plus(0.5)
                          .minus(translation.part(0, i, 1).cast(DType.FLOAT64))
                          .times(step)
                          .plus(-0.5)
                          .withAxis(1);
                  Value distances =
                      centres.minus(Formulas.iota(context, x.dim(axis), DType.FLOAT64));
                  Value shares =
                      Resampling.normalizedKernel(
                          antialias
                              ? distances.dividedBy(step.maximum(step.constant(1)))
                              : distances,
                          method);
                  Value weights =
                      shares
                          .unless(
                              centres
                                  .isLess(-0.5)
                                  .or(centres.isGreater((double) x.dim(axis) - 0.5)),
                              0)
                          .cast(x.dtype());
                  return TensorProducts.tensordot(weights, x, new int[] {1}, new int[] {axis})
                      .moveAxis(0, axis);
                }));
  }
}
