package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.PadMode;
import io.isomer.Padding;
import io.isomer.SsimOptions;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Blurs, edges and structural similarity. */
@Ops(Family.IMAGE)
public final class ImageFilters {

  private ImageFilters() {}

  /**
   * Blurs each channel with a Gaussian kernel.
   *
   * <p>Pixels beyond the border count as 0, so the edges darken. As in Keras, each pair gives the
   * width first.
   *
   * @param images real images of shape {@code [height, width, channels]} or {@code [batch, height,
   *     width, channels]}, or the channels-first form of either
   * @param kernelSize the kernel's {@code {width, height}}, or one number for both; 3 by default
   * @param sigma the standard deviations in pixels, horizontal and then vertical, or one for both;
   *     1 by default
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape of images, in the input's dtype if that is a float, float64 for
   *     64-bit integers and float32 for other integers and bools
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, kernelSize or sigma is
   *     not one or two positive numbers, or the images hold complex numbers, strings or float8
   */
  @Op
  public static Value gaussianBlur(
      Value images,
      @Default("{3, 3}") int[] kernelSize,
      @Default("{1.0, 1.0}") double[] sigma,
      @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    long[] sizes = Windows.perAxis(kernelSize, 2, 1, "kernel_size");
    if (sigma.length != 1 && sigma.length != 2) {
      throw invalid("sigma must be one number or two, not " + Arrays.toString(sigma));
    }
    return Images.channelsLast(
        images,
        2,
        dataFormat,
        batch ->
            rounded(
                batch,
                x ->
                    filtered(
                        x,
                        bell(x.context(), sizes[1], sigma[sigma.length - 1]),
                        bell(x.context(), sizes[0], sigma[0]),
                        Padding.SAME)));
  }

  private static Value bell(OpContext context, long size, double sigma) {
    if (!(sigma > 0)) {
      throw invalid("sigma is " + sigma + ", but must be positive");
    }
    Value distances =
        Formulas.iota(context, size, DType.FLOAT64).plus((1 - (double) size) / 2).dividedBy(sigma);
    return Softmaxes.softmax(distances.times(distances).times(-0.5), 0);
  }

  /** Each channel by itself, down the columns and then along the rows. */
  private static Value filtered(Value x, Value down, Value across, Padding padding) {
    BinaryOperator<Value> pass =
        (image, taps) ->
            Convolutions.depthwiseConv(
                image,
                taps.cast(x.dtype()).broadcastTo(taps.dim(0), taps.dim(1), x.dim(3), 1),
                ConvOptions.defaults().withPadding(padding));
    return pass.apply(
        pass.apply(x, down.reshape(down.size(), 1, 1, 1)), across.reshape(1, across.size(), 1, 1));
  }

  /**
   * Computes the vertical and horizontal Sobel derivatives of each channel.
   *
   * <p>The images are mirrored at the border without repeating the last pixel, as in {@code
   * FillMode.MIRROR}.
   *
   * @param images a real batch of shape {@code [batch, height, width, channels]}, or its
   *     channels-first form
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape of images with a new last axis of length 2, which holds the
   *     derivative downwards and then to the right, in the input's dtype if that is a float,
   *     float64 for 64-bit integers and float32 for other integers and bools
   * @throws IllegalArgumentException if the rank is not 4, or the images hold complex numbers,
   *     strings or float8
   */
  @Op
  public static Value sobelEdges(
      Value images, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    Formulas.requireRank(images, 4, 4, "the images");
    DType dtype = Promotion.inexact(Checks.real(images.dtype()));
    return Images.channelsLast(
        images,
        2,
        dataFormat,
        batch -> {
          if (batch.size() == 0) {
            return Constants.zeros(
                batch.context(), TensorType.of(dtype, Shapes.splice(batch.dims(), 4, 0, 2)));
          }
          Value x = Formulas.working(batch);
          return Joining.stack(List.of(edges(x, 1, 2), edges(x, 2, 1)), -1).cast(dtype);
        });
  }

  /** Differences come first, so that a large common level costs no digits. */
  private static Value edges(Value x, int axis, int other) {
    Value longer = mirrored(x, axis);
    Value differences =
        mirrored(
            Images.difference(longer.part(axis, 2, x.dim(axis)), longer.part(axis, 0, x.dim(axis))),
            other);
    long length = x.dim(other);
    return differences
        .part(other, 1, length)
        .times(2)
        .plus(differences.part(other, 0, length))
        .plus(differences.part(other, 2, length));
  }

  private static Value mirrored(Value x, int axis) {
    long[][] widths = new long[x.rank()][2];
    Arrays.fill(widths[axis], 1);
    return Pads.pad(x, widths, PadMode.REFLECT, null);
  }

  /**
   * Computes the structural similarity index (SSIM) of each pair of images.
   *
   * <p>It is the mean over the channels and all whole Gaussian windows, computed in float64. Equal
   * images give 1.
   *
   * @param image1 real images of shape {@code [height, width, channels]} or {@code [batch, height,
   *     width, channels]}, or the channels-first form of either
   * @param image2 real images of the same shape
   * @param options the range of the values, the filter and the constants; by default a range of 1
   *     (use {@code withMaxVal(255)} for bytes), an 11 by 11 filter with sigma 1.5, k1 of 0.01, k2
   *     of 0.03 and channels last
   * @return a scalar for one pair, or a tensor of shape {@code [batch]}, in the promoted dtype,
   *     where 64-bit integers give float64, and other integers and bools float32
   * @throws IllegalArgumentException if the shapes differ, the rank is not 3 or 4, a side is
   *     shorter than the filter, the filter's size or sigma is not positive, or the images hold
   *     complex numbers, strings or float8
   */
  @Op
  public static Value ssim(
      Value image1, Value image2, @Default("SsimOptions.defaults()") SsimOptions options) {
    // In float64, since its variances are differences of squares.
    Formulas.requireSameShape(image1, image2);
    DType dtype = Checks.real(Formulas.commonFloat(image1, image2));
    Value a = Images.asBatch(image1, 2, options.dataFormat()).cast(DType.FLOAT64);
    Value b = Images.asBatch(image2, 2, options.dataFormat()).cast(DType.FLOAT64);
    Formulas.atLeast(
        Formulas.atLeast(1, options.filterSize(), "filter_size"),
        Math.min(a.dim(1), a.dim(2)),
        "the shorter side");
    Value bell = bell(a.context(), options.filterSize(), options.filterSigma());
    UnaryOperator<Value> local = x -> filtered(x, bell, bell, Padding.VALID);
    Value meanA = local.apply(a);
    Value meanB = local.apply(b);
    Value product = meanA.times(meanB).times(2);
    Value squares = meanA.times(meanA).plus(meanB.times(meanB));
    double c1 = Math.pow(options.k1() * options.maxVal(), 2);
    double c2 = Math.pow(options.k2() * options.maxVal(), 2);
    Value structure =
        local
            .apply(a.times(b))
            .times(2)
            .minus(product)
            .plus(c2)
            .dividedBy(local.apply(a.times(a).plus(b.times(b))).minus(squares).plus(c2));
    Value means =
        product
            .plus(c1)
            .dividedBy(squares.plus(c1))
            .times(structure)
            .reduce(OpCode.MEAN, new int[] {1, 2, 3}, false);
    return means.reshape(Arrays.copyOf(image1.dims(), image1.rank() - 3)).cast(dtype);
  }
}
