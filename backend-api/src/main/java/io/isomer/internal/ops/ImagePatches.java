package io.isomer.internal.ops;

import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.internal.runtime.Value;
import org.jspecify.annotations.Nullable;

/** Extracts the patches of images and volumes. */
@Ops(Family.IMAGE)
public final class ImagePatches {

  private ImagePatches() {}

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
