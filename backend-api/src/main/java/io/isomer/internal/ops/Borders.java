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

  /**
   * Adds borders of zeros to images, given by their widths or by a target size.
   *
   * <p>Give exactly two of top, bottom and height, and exactly two of left, right and width. Pass
   * null for the third, which is inferred.
   *
   * @param images images of any dtype, of shape {@code [height, width, channels]} or {@code [batch,
   *     height, width, channels]}, or the channels-first form of either
   * @param topPadding the rows to add above, or null
   * @param leftPadding the columns to add on the left, or null
   * @param bottomPadding the rows to add below, or null
   * @param rightPadding the columns to add on the right, or null
   * @param targetHeight the height of the result, or null
   * @param targetWidth the width of the result, or null
   * @param dataFormat whether the channels come after the spatial axes or before them
   * @return images of the same dtype and layout, with the target size
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, an axis does not have
   *     exactly two of its three numbers, or a given or inferred one is negative
   */
  @Op
  public static Value padImages(
      Value images,
      @Nullable Long topPadding,
      @Nullable Long leftPadding,
      @Nullable Long bottomPadding,
      @Nullable Long rightPadding,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      @Keras(byDefault = "DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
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

  /**
   * Adds borders of zeros to channels-last images.
   *
   * @param images images of any dtype, of shape {@code [height, width, channels]} or {@code [batch,
   *     height, width, channels]}
   * @param top the rows to add above
   * @param left the columns to add on the left
   * @param bottom the rows to add below
   * @param right the columns to add on the right
   * @return images of the same dtype, larger by the borders
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, or a border is negative
   */
  @Op(byName = false)
  public static Value padImages(Value images, long top, long left, long bottom, long right) {
    return padImages(images, top, left, bottom, right, null, null, DataFormat.CHANNELS_LAST);
  }

  /**
   * Removes borders from images, given by their widths or by a target size.
   *
   * <p>Give exactly two of top, bottom and height, and exactly two of left, right and width. Pass
   * null for the third, which is inferred.
   *
   * @param images images of any dtype, of shape {@code [height, width, channels]} or {@code [batch,
   *     height, width, channels]}, or the channels-first form of either
   * @param topCropping the rows to remove above, or null
   * @param leftCropping the columns to remove on the left, or null
   * @param bottomCropping the rows to remove below, or null
   * @param rightCropping the columns to remove on the right, or null
   * @param targetHeight the height of the result, or null
   * @param targetWidth the width of the result, or null
   * @param dataFormat whether the channels come after the spatial axes or before them
   * @return images of the same dtype and layout, with the target size
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, an axis does not have
   *     exactly two of its three numbers, or a given or inferred one is negative
   */
  @Op
  public static Value cropImages(
      Value images,
      @Nullable Long topCropping,
      @Nullable Long leftCropping,
      @Nullable Long bottomCropping,
      @Nullable Long rightCropping,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      @Keras(byDefault = "DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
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

  /**
   * Removes borders from channels-last images.
   *
   * @param images images of any dtype, of shape {@code [height, width, channels]} or {@code [batch,
   *     height, width, channels]}
   * @param top the rows to remove above
   * @param left the columns to remove on the left
   * @param bottom the rows to remove below
   * @param right the columns to remove on the right
   * @return images of the same dtype, smaller by the borders
   * @throws IllegalArgumentException if the rank of images is not 3 or 4, a border is negative, or
   *     two borders exceed their axis
   */
  @Op(byName = false)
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
