package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.FillMode;
import io.isomer.Interpolation;
import io.isomer.Padding;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.stream.Stream;

/** The rows for images. */
final class ImageFamily extends Family {

  /** The table by dtype shows a float32 call, which must not be the exception that NEAREST is. */
  private static final List<Interpolation> KERNELS =
      Stream.of(Interpolation.values()).filter(each -> each != Interpolation.NEAREST).toList();

  ImageFamily() {
    colours();
    borders();
    filters();
    resizing();
    warps();
    distortions();
    smooth(
        "image.rgb_to_grayscale",
        "image.rgb_to_hsv",
        "image.hsv_to_rgb",
        "image.extract_patches",
        "image.extract_patches_3d",
        "image.gaussian_blur",
        "image.sobel_edges",
        "image.ssim",
        "image.resize",
        "image.scale_and_translate",
        "image.map_coordinates",
        "image.affine_transform",
        "image.perspective_transform",
        "image.elastic_transform",
        "image.pad_images",
        "image.crop_images");
  }

  private void colours() {
    row("image.rgb_to_grayscale", MeasuredBounds.WHOLE, s -> arguments(s.positive(s.m, s.n, 3)));
    row(
        "image.rgb_to_hsv",
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(3, s.n, 3), s.option(DataFormat.class)));
    row(
        "image.hsv_to_rgb",
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m, 3, s.n, 3), s.option(DataFormat.class)));
  }

  private void borders() {
    borders("pad");
    borders("crop");
    row(
        "image.extract_patches",
        Bounds.BITS,
        s ->
            arguments(
                s.any(2, 5, 6, s.m),
                list(s.n, 2),
                s.d.maybe(s.p),
                s.d.seldom(2),
                s.option(Padding.class),
                s.option(DataFormat.class)));
    row(
        "image.extract_patches_3d",
        Bounds.BITS,
        s ->
            arguments(
                s.any(3, 4, 3, s.m),
                2,
                s.d.maybe(s.p),
                s.d.seldom(2),
                s.option(Padding.class),
                s.option(DataFormat.class)));
  }

  private void filters() {
    row(
        "image.gaussian_blur",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(5, 4, s.m),
                list(s.n, s.p),
                s.d.maybe(List.of(0.6, 1.5)),
                s.option(DataFormat.class)));
    row(
        "image.sobel_edges",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, s.m, s.n, s.p), s.option(DataFormat.class)));
    row(
        "image.ssim",
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(2, 5, 4, s.m), s.positive(2, 5, 4, s.m), s.d.maybe(2.0), s.n));
  }

  private void resizing() {
    row(
        "image.resize",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(2, s.m + 2L, 5, 2),
                list(2L * s.n, 2L * s.p),
                s.dtype == DType.FLOAT32
                    ? s.d.maybe(s.d.pick(KERNELS))
                    : s.option(Interpolation.class),
                s.d.maybe(true),
                s.d.seldom(true),
                s.d.seldom(true),
                s.d.maybe(1.0),
                s.option(DataFormat.class)));
    row(
        "image.scale_and_translate",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(5, s.m),
                list(s.n, s.m),
                s.positive(1),
                s.positive(1),
                list(0),
                s.d.pick(List.of("linear", "cubic", "lanczos3")),
                s.d.maybe(false)));
  }

  private void warps() {
    row(
        "image.map_coordinates",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.positive(s.m, s.n),
                s.d.oneIn(3) ? List.of(places(s, s.p), places(s, s.p)) : places(s, 2, s.p),
                s.d.between(0, 1),
                s.option(FillMode.class),
                s.d.maybe(0.5)));
    row(
        "image.affine_transform",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(2, s.m, s.n, 2),
                s.positive(8),
                s.d.seldom(Interpolation.NEAREST),
                s.option(FillMode.class),
                s.d.maybe(0.5),
                s.option(DataFormat.class)));
  }

  private void distortions() {
    row(
        "image.perspective_transform",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(s.m, s.n, 2), places(s, 4, 2), places(s, 4, 2), null, s.d.maybe(0.5)));
    row(
        "image.elastic_transform",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(s.m + 2L, s.n + 2L, 2),
                s.d.tensor(DType.UINT32, 2),
                2.0,
                0.5 * s.p,
                null,
                s.option(FillMode.class)));
  }

  private void borders(String verb) {
    row(
        "image." + verb + "_images",
        Bounds.BITS,
        s ->
            arguments(
                s.any(6, 6, 6),
                s.m - 1,
                null,
                1,
                s.n - 1,
                null,
                verb.equals("pad") ? 10 : 2,
                s.option(DataFormat.class)));
  }

  /**
   * Coordinates are float64 whatever the images are, as their dtype does not bear on the result's.
   */
  private static HostTensor places(Sample s, long... dims) {
    return HostTensor.ofParts(
        TensorType.of(DType.FLOAT64, dims),
        i -> Double.doubleToLongBits(s.d.between(0, 1 << 30) * 0x1p-28 - 2));
  }
}
