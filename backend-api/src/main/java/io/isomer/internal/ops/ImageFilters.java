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
        Formulas.counting(context, size, DType.FLOAT64)
            .plus((1 - (double) size) / 2)
            .dividedBy(sigma);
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
