package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DataFormat;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pads and crops images. */
@Ops(Family.IMAGE)
public final class Borders {

  private Borders() {}

  @Op
  public static Value padImages(
      Value images,
      @Nullable Long topPadding,
      @Nullable Long leftPadding,
      @Nullable Long bottomPadding,
      @Nullable Long rightPadding,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      DataFormat dataFormat) {
    return Images.channelsLast(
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

  @Op
  public static Value padImages(Value images, long top, long left, long bottom, long right) {
    return padImages(images, top, left, bottom, right, null, null, DataFormat.CHANNELS_LAST);
  }

  @Op
  public static Value cropImages(
      Value images,
      @Nullable Long topCropping,
      @Nullable Long leftCropping,
      @Nullable Long bottomCropping,
      @Nullable Long rightCropping,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      DataFormat dataFormat) {
    return Images.channelsLast(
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

  @Op
  public static Value cropImages(Value images, long top, long left, long bottom, long right) {
    return cropImages(images, top, left, bottom, right, null, null, DataFormat.CHANNELS_LAST);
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
    return Pads.resized(x, axis, -sign * (before == null ? rest : first), length);
  }
}
