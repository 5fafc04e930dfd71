package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.OpCode;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Converts images between colour spaces. */
@Ops(Family.IMAGE)
public final class Colors {

  private Colors() {}

  /**
   * Converts RGB images to grayscale, as {@code 0.2989 * R + 0.587 * G + 0.114 * B}.
   *
   * <p>Integers are rounded to the nearest. Images that already have one channel are returned as
   * they are.
   *
   * @param images real images of shape {@code [height, width, 3]} or {@code [batch, height, width,
   *     3]}, or the channels-first form of either
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return images of the same dtype and layout, with one channel
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, they do not have 1 or 3
   *     channels, or they hold complex numbers, strings or float8
   */
  @Op
  public static Value rgbToGrayscale(
      Value images, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    Checks.real(images.dtype());
    if (Images.asBatch(images, 2, dataFormat).dim(3) == 1) {
      return images;
    }
    return ofColors(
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

  /**
   * Converts RGB images to hue, saturation and value, each from 0 to 1.
   *
   * <p>A gray pixel has a hue and a saturation of 0.
   *
   * @param images floats from 0 to 1, of shape {@code [height, width, 3]} or {@code [batch, height,
   *     width, 3]}, or the channels-first form of either
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape and dtype of images
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, they do not have 3
   *     channels, or they are not floats of 16 bits or more
   */
  @Op
  public static Value rgbToHsv(
      Value images, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return ofColors(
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

  /**
   * Converts images from hue, saturation and value to RGB, which inverts {@code rgbToHsv}.
   *
   * @param images floats from 0 to 1, of shape {@code [height, width, 3]} or {@code [batch, height,
   *     width, 3]}, or the channels-first form of either; the hue wraps around
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the shape and dtype of images
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, they do not have 3
   *     channels, or they are not floats of 16 bits or more
   */
  @Op
  public static Value hsvToRgb(
      Value images, @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return ofColors(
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

  private static Value ofColors(
      Value images, DataFormat format, UnaryOperator<List<Value>> function) {
    return Images.channelsLast(
        images,
        2,
        format,
        x -> {
          if (x.dim(3) != 3) {
            throw invalid(images.type() + " must have 3 channels");
          }
          return Value.concatenate(function.apply(Splitting.split(Formulas.working(x), 3, 3)), 3)
              .cast(x.dtype());
        });
  }

  private static Value floats(Value images) {
    if (!Checks.real(images.dtype()).isFloat()) {
      throw invalid("needs floats from 0 to 1, not " + images.dtype());
    }
    return images;
  }
}
