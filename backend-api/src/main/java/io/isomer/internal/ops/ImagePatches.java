package io.isomer.internal.ops;

import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.internal.runtime.Value;
import org.jspecify.annotations.Nullable;

/** Extracts the patches of images and volumes. */
@Ops(Family.IMAGE)
public final class ImagePatches {

  private ImagePatches() {}

  /**
   * Extracts patches from images, and flattens each into the channels.
   *
   * <p>A patch is flattened by row, then column, then channel. A size of three numbers takes
   * volumes, as {@code extractPatches3d} does.
   *
   * <pre>{@code
   * k.image().extractPatches(k.ones(8, 32, 32, 3), new int[] {4}); // shape [8, 8, 8, 48]
   * }</pre>
   *
   * @param images images of any dtype, of shape {@code [height, width, channels]} or {@code [batch,
   *     height, width, channels]}, or the channels-first form of either
   * @param size a patch's {@code {height, width}}, or one number for both
   * @param strides the distance between patches, as one number or one for each spatial axis; null,
   *     the default, means the size
   * @param dilationRate the distance between a patch's elements, as one number or one for each
   *     spatial axis; 1 by default
   * @param padding {@code VALID}, the default, for whole patches only, or {@code SAME} to pad with
   *     zeros
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the same dtype and layout, with the grid of patches as its spatial axes and
   *     {@code patchHeight * patchWidth * channels} channels
   * @throws IllegalArgumentException if the rank is wrong, or a size, stride or dilation is below 1
   *     or their number is wrong
   */
  @Op
  public static Value extractPatches(
      Value images,
      int[] size,
      @Default("null") int @Nullable [] strides,
      @Default("{1}") int[] dilationRate,
      @Default("Padding.VALID") Padding padding,
      @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return Patches.extract(
        images, size.length == 3 ? 3 : 2, size, strides, dilationRate, padding, dataFormat);
  }

  /**
   * Extracts patches from volumes, and flattens each into the channels.
   *
   * <p>A patch is flattened in row-major order, with the channel last.
   *
   * @param volumes a tensor of any dtype, of shape {@code [depth, height, width, channels]} or
   *     {@code [batch, depth, height, width, channels]}, or the channels-first form of either
   * @param size a patch's {@code {depth, height, width}}, or one number for all
   * @param strides the distance between patches, as one number or one for each spatial axis; null,
   *     the default, means the size
   * @param dilationRate the distance between a patch's elements, as one number or one for each
   *     spatial axis; 1 by default
   * @param padding {@code VALID}, the default, for whole patches only, or {@code SAME} to pad with
   *     zeros
   * @param dataFormat whether the channels come after the spatial axes or before them; {@code
   *     CHANNELS_LAST} by default
   * @return a tensor of the same dtype and layout, with the grid of patches as its spatial axes and
   *     the channels multiplied by a patch's volume
   * @throws IllegalArgumentException if the rank is not 4 or 5, or a size, stride or dilation is
   *     below 1 or their number is wrong
   */
  @Op
  public static Value extractPatches3d(
      Value volumes,
      int[] size,
      @Default("null") int @Nullable [] strides,
      @Default("{1}") int[] dilationRate,
      @Default("Padding.VALID") Padding padding,
      @Default("DataFormat.CHANNELS_LAST") DataFormat dataFormat) {
    return Patches.extract(volumes, 3, size, strides, dilationRate, padding, dataFormat);
  }
}
