package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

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
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of colours, borders and filters. */
public final class ImageRules {
  private ImageRules() {}

  /** Runs a rule on a channels-last batch, and gives its result the layout of the images. */
  static Value channelsLast(Value images, int axes, DataFormat format, UnaryOperator<Value> rule) {
    Value result = rule.apply(asBatch(images, axes, format));
    result = format == DataFormat.CHANNELS_FIRST ? result.moveAxis(axes + 1, 1) : result;
    return images.rank() == axes + 1 ? result.reshape(Shapes.splice(result.dims(), 0, 1)) : result;
  }

  private static Value asBatch(Value images, int axes, DataFormat format) {
    Formulas.requireRank(images, axes + 1, axes + 2, "the images");
    Value batch = images.reshape(Shapes.withRank(images.dims(), axes + 2));
    return required(format, "data_format") == DataFormat.CHANNELS_FIRST
        ? batch.moveAxis(1, axes + 1)
        : batch;
  }

  private static Value ofColours(Value images, DataFormat format, UnaryOperator<List<Value>> rule) {
    return channelsLast(
        images,
        2,
        format,
        x -> {
          if (x.dim(3) != 3) {
            throw invalid(images.type() + " must have 3 channels");
          }
          return Value.concatenate(rule.apply(LayoutRules.split(Formulas.working(x), 3, 3)), 3)
              .cast(x.dtype());
        });
  }

  public static Value rgbToGrayscale(Value images, DataFormat dataFormat) {
    Checks.real(images.dtype());
    if (asBatch(images, 2, dataFormat).dim(3) == 1) {
      return images;
    }
    return ofColours(
        images,
        dataFormat,
        rgb ->
            List.of(
                images.dtype().isFloat()
                    ? weighted(rgb, (channel, weight) -> channel.times(weight / 1e4))
                    : wholeBrightness(rgb)));
  }

  /** The weights are in ten-thousandths. */
  private static Value weighted(List<Value> rgb, BiFunction<Value, Integer, Value> term) {
    return term.apply(rgb.get(0), 2989)
        .plus(term.apply(rgb.get(1), 5870))
        .plus(term.apply(rgb.get(2), 1140));
  }

  /** Rounded to the nearest, in integers. Wide ones go in two parts, so that nothing overflows. */
  private static Value wholeBrightness(List<Value> rgb) {
    UnaryOperator<Value> high = x -> x.binary(OpCode.FLOOR_DIVIDE, x.constant(10_000));
    if (rgb.get(0).dtype().itemSize() < Integer.BYTES) {
      return high.apply(weighted(rgb, (x, weight) -> x.cast(DType.INT32).times(weight)).plus(5000));
    }
    return weighted(rgb, (x, weight) -> high.apply(x).times(weight))
        .plus(
            high.apply(
                weighted(rgb, (x, weight) -> x.mod(x.constant(10_000)).times(weight)).plus(5000)));
  }

  private static Value floats(Value images) {
    if (!Checks.real(images.dtype()).isFloat()) {
      throw invalid("needs floats from 0 to 1, not " + images.dtype());
    }
    return images;
  }

  public static Value rgbToHsv(Value images, DataFormat dataFormat) {
    return ofColours(
        floats(images),
        dataFormat,
        rgb -> {
          Value r = rgb.get(0);
          Value g = rgb.get(1);
          Value b = rgb.get(2);
          Value value = r.maximum(g).maximum(b);
          Value range = value.minus(r.minimum(g).minimum(b));
          Value sixth = range.unless(range.isEqual(0), 1).times(6);
          Value hue =
              value
                  .isEqual(r)
                  .select(
                      g.minus(b).dividedBy(sixth),
                      value
                          .isEqual(g)
                          .select(
                              b.minus(r).dividedBy(sixth).plus(1 / 3.0),
                              r.minus(g).dividedBy(sixth).plus(2 / 3.0)));
          Value dark = value.isGreater(0).not();
          return List.of(
              hue.isLess(0).select(hue.plus(1), hue),
              range.dividedBy(value.unless(dark, 1)).unless(dark, 0),
              value);
        });
  }

  public static Value hsvToRgb(Value images, DataFormat dataFormat) {
    return ofColours(
        floats(images),
        dataFormat,
        hsv -> {
          Value sixths = hsv.get(0).times(6);
          // Each primary fades with the distance, round the circle, from its own hue.
          return IntStream.of(0, 2, 4)
              .mapToObj(
                  own -> {
                    Value fade =
                        sixths
                            .plus(3 - own)
                            .mod(sixths.constant(6))
                            .plus(-3)
                            .abs()
                            .plus(-1)
                            .clamped(0, 1);
                    return hsv.get(2).times(hsv.get(1).times(fade).negative().plus(1));
                  })
              .toList();
        });
  }

  public static Value padImages(
      Value images,
      @Nullable Long topPadding,
      @Nullable Long leftPadding,
      @Nullable Long bottomPadding,
      @Nullable Long rightPadding,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      DataFormat dataFormat) {
    return channelsLast(
        images,
        2,
        dataFormat,
        x ->
            bordered(
                bordered(x, 1, 1, topPadding, bottomPadding, targetHeight),
                2,
                1,
                leftPadding,
                rightPadding,
                targetWidth));
  }

  public static Value cropImages(
      Value images,
      @Nullable Long topCropping,
      @Nullable Long leftCropping,
      @Nullable Long bottomCropping,
      @Nullable Long rightCropping,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      DataFormat dataFormat) {
    return channelsLast(
        images,
        2,
        dataFormat,
        x ->
            bordered(
                bordered(x, 1, -1, topCropping, bottomCropping, targetHeight),
                2,
                -1,
                leftCropping,
                rightCropping,
                targetWidth));
  }

  /** The borders are added with a sign of 1, and taken off with -1. */
  private static Value bordered(
      Value x,
      int axis,
      int sign,
      @Nullable Long before,
      @Nullable Long after,
      @Nullable Long target) {
    String what =
        axis == 1 ? "the top, the bottom and the height" : "the left, the right and the width";
    if (Stream.of(before, after, target).filter(Objects::nonNull).count() != 2) {
      throw invalid("needs exactly two of " + what);
    }
    long first = Objects.requireNonNullElse(before, 0L);
    long last = Objects.requireNonNullElse(after, 0L);
    long length = target != null ? target : Shapes.sum(x.dim(axis), sign * Shapes.sum(first, last));
    long rest = Shapes.sum(sign * Shapes.sum(length, -x.dim(axis)), -Shapes.sum(first, last));
    if (first < 0 || last < 0 || length < 0 || rest < 0) {
      throw invalid("none of " + what + " may be negative, for an axis of " + x.dim(axis));
    }
    return ProductRules.resized(x, axis, -sign * (before == null ? rest : first), length);
  }

  public static Value gaussianBlur(
      Value images, int[] kernelSize, double[] sigma, DataFormat dataFormat) {
    long[] sizes = Windows.perAxis(kernelSize, 2, 1, "kernel_size");
    if (required(sigma, "sigma").length != 1 && sigma.length != 2) {
      throw invalid("sigma must be one number or two, not " + Arrays.toString(sigma));
    }
    return channelsLast(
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
    return LayerRules.softmax(distances.times(distances).times(-0.5), 0);
  }

  /** Each channel by itself, down the columns and then along the rows. */
  private static Value filtered(Value x, Value down, Value across, Padding padding) {
    BinaryOperator<Value> pass =
        (image, taps) ->
            Windows.depthwiseConv(
                image,
                taps.cast(x.dtype()).broadcastTo(taps.dim(0), taps.dim(1), x.dim(3), 1),
                ConvOptions.defaults().withPadding(padding));
    return pass.apply(
        pass.apply(x, down.reshape(down.size(), 1, 1, 1)), across.reshape(1, across.size(), 1, 1));
  }

  public static Value sobelEdges(Value images, DataFormat dataFormat) {
    Formulas.requireRank(images, 4, 4, "the images");
    DType dtype = Promotion.inexact(Checks.real(images.dtype()));
    return channelsLast(
        images,
        2,
        dataFormat,
        batch -> {
          if (batch.size() == 0) {
            return Constants.zeros(
                batch.context(), TensorType.of(dtype, Shapes.splice(batch.dims(), 4, 0, 2)));
          }
          Value x = Formulas.working(batch);
          return LayoutRules.stack(List.of(edges(x, 1, 2), edges(x, 2, 1)), -1).cast(dtype);
        });
  }

  /** Differences come first, so that a large common level costs no digits. */
  private static Value edges(Value x, int axis, int other) {
    Value longer = mirrored(x, axis);
    Value steps =
        mirrored(
            difference(longer.part(axis, 2, x.dim(axis)), longer.part(axis, 0, x.dim(axis))),
            other);
    long length = x.dim(other);
    return steps
        .part(other, 1, length)
        .times(2)
        .plus(steps.part(other, 0, length))
        .plus(steps.part(other, 2, length));
  }

  private static Value mirrored(Value x, int axis) {
    long[][] widths = new long[x.rank()][2];
    Arrays.fill(widths[axis], 1);
    return Pads.pad(x, widths, PadMode.REFLECT, null);
  }

  /** In float64 for wide integers, which are subtracted before they are rounded. */
  static Value difference(Value a, Value b) {
    if (!a.dtype().isInteger() || a.dtype().itemSize() < Integer.BYTES) {
      return Formulas.working(MathRules.realFloat(a))
          .minus(Formulas.working(MathRules.realFloat(b)));
    }
    Value size =
        a.maximum(b).cast(DType.UINT64).minus(a.minimum(b).cast(DType.UINT64)).cast(DType.FLOAT64);
    return a.isLess(b).select(size.negative(), size);
  }

  /** In float64, since its variances are differences of squares. */
  public static Value ssim(Value image1, Value image2, SsimOptions options) {
    Formulas.requireSameShape(image1, image2);
    DType dtype = Checks.real(Formulas.commonFloat(image1, image2));
    Value a = asBatch(image1, 2, required(options, "options").dataFormat()).cast(DType.FLOAT64);
    Value b = asBatch(image2, 2, options.dataFormat()).cast(DType.FLOAT64);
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
