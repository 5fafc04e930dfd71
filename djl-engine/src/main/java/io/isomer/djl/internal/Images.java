package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Interpolation;
import io.isomer.ResizeOptions;
import io.isomer.Tensor;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Resizing, augmentation and anchor boxes. */
interface Images extends Extension {
  @Override
  default NDArray interpolation(long[] size, int mode, boolean alignCorners) {
    return getArray()
        .call(
            call -> {
              Tensor x = call.readChannelsLast(getArray());
              return call.publishChannelsLast(
                  alignCorners
                      ? aligned(call.k, aligned(call.k, x, size[0], -3, mode), size[1], -2, mode)
                      : resized(call.k, x, size, mode));
            });
  }

  @Override
  default NDArray resize(int width, int height, int interpolation) {
    if (getArray().isEmpty()) {
      throw new IllegalArgumentException(
          "resize: the image " + getArray().getShape() + " is empty");
    }
    return edited((k, x) -> resized(k, x, new long[] {height, width}, interpolation));
  }

  @Override
  default NDArray randomFlipLeftRight() {
    return randomFlip(-2);
  }

  @Override
  default NDArray randomFlipTopBottom() {
    return randomFlip(-3);
  }

  @Override
  default NDArray randomBrightness(float brightness) {
    return randomColorJitter(brightness, 0, 0, 0);
  }

  @Override
  default NDArray randomHue(float hue) {
    return randomColorJitter(0, 0, 0, hue);
  }

  @Override
  default NDArray randomColorJitter(float brightness, float contrast, float saturation, float hue) {
    SplittableRandom random = random();
    return edited(
        (k, x) -> {
          Tensor y = x.times(1 + within(random, brightness));
          if (contrast > 0) {
            Tensor gray = k.mean(k.image().rgbToGrayscale(y), new int[] {-3, -2}, true);
            y = y.plus(y.minus(gray).times(within(random, contrast)));
          }
          if (saturation > 0) {
            y = y.plus(y.minus(k.image().rgbToGrayscale(y)).times(within(random, saturation)));
          }
          if (hue > 0) {
            Tensor hsv = k.image().rgbToHsv(y);
            Tensor turned = k.mod(hsv.get("...", 0).plus(within(random, hue)), 1);
            y = k.image().hsvToRgb(k.setItem(hsv, turned, "...", 0));
          }
          return y;
        });
  }

  @Override
  default NDList multiBoxPrior(
      List<Float> sizes, List<Float> ratios, List<Float> steps, List<Float> offsets, boolean clip) {
    return getArray()
        .call(
            call -> {
              Backend k = call.k;
              long height = getArray().size(2);
              long width = getArray().size(3);
              boolean hasSteps = steps.get(0) > 0 && steps.get(1) > 0;
              Tensor ys =
                  k.arange(height, DType.FLOAT32)
                      .plus(offsets.get(0))
                      .times(hasSteps ? steps.get(0) : 1f / height);
              Tensor xs =
                  k.arange(width, DType.FLOAT32)
                      .plus(offsets.get(1))
                      .times(hasSteps ? steps.get(1) : 1f / width);
              Tensor centres = k.stack(k.meshgrid(List.of(xs, ys)), -1).reshape(-1, 1, 2);
              // Every size with the first ratio, then the first size with every other ratio.
              Tensor sides =
                  k.array(
                      Stream.concat(
                              sizes.stream(), ratios.stream().skip(1).map(unused -> sizes.get(0)))
                          .toList());
              Tensor stretch =
                  k.sqrt(
                      k.array(
                          Stream.concat(
                                  sizes.stream().map(unused -> ratios.get(0)),
                                  ratios.stream().skip(1))
                              .toList()));
              Tensor halves =
                  k.stack(
                          List.of(
                              sides.times(stretch).times((float) height / width),
                              sides.div(stretch)),
                          -1)
                      .div(2);
              Tensor boxes =
                  k.concatenate(List.of(centres.minus(halves), centres.plus(halves)), -1)
                      .reshape(1, -1, 4);
              return new NDList(call.publish(clip ? k.clip(boxes, 0, 1) : boxes));
            });
  }

  @Override
  default NDList multiBoxTarget(
      NDList inputs,
      float iouThreshold,
      float ignoreLabel,
      float negativeMiningRatio,
      float negativeMiningThreshold,
      int minNegativeSamples) {
    throw Types.unsupported("multiBoxTarget");
  }

  @Override
  default NDList multiBoxDetection(
      NDList inputs,
      boolean clip,
      float threshold,
      int backgroundId,
      float nmsThreshold,
      boolean forceSuppress,
      int nmsTopK) {
    throw Types.unsupported("multiBoxDetection");
  }

  private NDArray randomFlip(int axis) {
    return random().nextBoolean() ? getArray().flip(axis) : getArray().copy();
  }

  private SplittableRandom random() {
    return getArray().getManager().getEngine().nextRandom();
  }

  private static double within(SplittableRandom random, float limit) {
    return limit > 0 ? random.nextDouble(-limit, limit) : 0;
  }

  /** Works in floats, and returns to the pixels' own type. */
  private NDArray edited(BiFunction<Backend, Tensor, Tensor> edit) {
    return getArray()
        .compute(
            (k, x) -> {
              Tensor y = edit.apply(k, Promotion.inexact(x));
              // PyTorch truncates. The nudge keeps rounding errors from darkening an even area.
              return (x.dtype().isFloat() ? y : y.plus(1e-3)).cast(x.dtype());
            });
  }

  /** The modes are the ordinals of DJL's {@code Image.Interpolation}. */
  private static Tensor resized(Backend k, Tensor x, long[] size, int mode) {
    ResizeOptions smooth = ResizeOptions.defaults().withAntialias(true);
    return switch (mode) {
      case 0 -> nearest(k, nearest(k, x, size[0], -3), size[1], -2);
      case 1 -> k.image().resize(x, size, smooth);
      case 2 ->
          x.rank() == 3
              ? resized(k, k.expandDims(x, 0), size, mode).get(0)
              : k.adaptiveAveragePool(x, Types.ints(size));
      case 3 -> k.image().resize(x, size, smooth.withInterpolation(Interpolation.BICUBIC));
      default -> throw Types.unsupported("the interpolation " + mode);
    };
  }

  /** Resizes one axis so that its first and last pixels stay where they are. */
  private static Tensor aligned(Backend k, Tensor image, long length, int axis, int mode) {
    if (mode != 1 && mode != 3) {
      throw new IllegalArgumentException("interpolation: alignCorners needs BILINEAR or BICUBIC");
    }
    Tensor x = k.moveaxis(Promotion.inexact(image), axis, -1);
    long last = Types.dim(x, -1) - 1;
    Tensor at = k.arange(length, DType.FLOAT64).times(last).div(Math.max(1, length - 1));
    int reach = mode == 1 ? 1 : 2;
    Tensor taps = k.floor(at).reshape(-1, 1).plus(k.arange(1 - reach, 1 + reach, 1, DType.FLOAT64));
    Tensor distance = k.abs(taps.minus(at.reshape(-1, 1)));
    Tensor weights = mode == 1 ? k.subtract(1, distance) : cubic(k, distance);
    Tensor pixels = k.take(x, k.clip(taps, 0, last).cast(DType.INT64), -1);
    return k.moveaxis(
        k.sum(pixels.times(weights.cast(x.dtype())), new int[] {-1}, false), -1, axis);
  }

  /** Keys' kernel, with PyTorch's a = -0.75. */
  private static Tensor cubic(Backend k, Tensor d) {
    return k.where(
        k.less(d, 1),
        d.times(1.25).minus(2.25).times(k.square(d)).plus(1),
        d.minus(1).times(k.square(d.minus(2))).times(-0.75));
  }

  /** PyTorch takes the pixel at each new one's corner, and Keras that at its centre. */
  private static Tensor nearest(Backend k, Tensor x, long length, int axis) {
    return k.take(
        x, k.floorDivide(k.arange(length, DType.INT64).times(Types.dim(x, axis)), length), axis);
  }
}
