package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;
import static io.isomer.conformance.internal.ops.Parameter.numbers;
import static io.isomer.conformance.internal.ops.Parameter.text;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.FillMode;
import io.isomer.Interpolation;
import io.isomer.Padding;
import io.isomer.ResizeOptions;
import io.isomer.SsimOptions;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows for images. */
final class ImageFamily extends Family {
  private static final Parameter FORMAT = choice("data_format", DataFormat.CHANNELS_LAST);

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
    row(
        "image.rgb_to_grayscale",
        List.of(data("images"), choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m, s.n, 3)),
        (k, a) -> k.image().rgbToGrayscale(a.x(), a.choice("data_format", DataFormat.class)));
    row(
        "image.rgb_to_hsv",
        List.of(data("images"), choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(3, s.n, 3), s.option(DataFormat.class)),
        (k, a) -> k.image().rgbToHsv(a.x(), a.choice("data_format", DataFormat.class)));
    row(
        "image.hsv_to_rgb",
        List.of(data("images"), choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(s.m, 3, s.n, 3), s.option(DataFormat.class)),
        (k, a) -> k.image().hsvToRgb(a.x(), a.choice("data_format", DataFormat.class)));
  }

  private void borders() {
    borders(
        "pad",
        "padding",
        (k, a) ->
            k.image()
                .padImages(
                    a.x(),
                    side(a, 1),
                    side(a, 2),
                    side(a, 3),
                    side(a, 4),
                    side(a, 5),
                    side(a, 6),
                    a.choice("data_format", DataFormat.class)));
    borders(
        "crop",
        "cropping",
        (k, a) ->
            k.image()
                .cropImages(
                    a.x(),
                    side(a, 1),
                    side(a, 2),
                    side(a, 3),
                    side(a, 4),
                    side(a, 5),
                    side(a, 6),
                    a.choice("data_format", DataFormat.class)));
    row(
        "image.extract_patches",
        List.of(
            data("images"),
            integers("size"),
            integers("strides").optional(),
            integers("dilation_rate").or(1),
            choice("padding", Padding.VALID),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        Bounds.BITS,
        s ->
            arguments(
                s.any(2, 5, 6, s.m),
                list(s.n, 2),
                s.d.maybe(s.p),
                s.d.seldom(2),
                s.option(Padding.class),
                s.option(DataFormat.class)),
        (k, a) ->
            k.image()
                .extractPatches(
                    a.x(),
                    a.int32s("size"),
                    a.ifGiven("strides", a::int32s),
                    a.int32s("dilation_rate"),
                    a.choice("padding", Padding.class),
                    a.choice("data_format", DataFormat.class)));
    row(
        "image.extract_patches_3d",
        List.of(
            data("volumes"),
            integers("size"),
            integers("strides").optional(),
            integers("dilation_rate").or(1),
            choice("padding", Padding.VALID),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        Bounds.BITS,
        s ->
            arguments(
                s.any(3, 4, 3, s.m),
                2,
                s.d.maybe(s.p),
                s.d.seldom(2),
                s.option(Padding.class),
                s.option(DataFormat.class)),
        (k, a) ->
            k.image()
                .extractPatches3d(
                    a.x(),
                    a.int32s("size"),
                    a.ifGiven("strides", a::int32s),
                    a.int32s("dilation_rate"),
                    a.choice("padding", Padding.class),
                    a.choice("data_format", DataFormat.class)));
  }

  private void filters() {
    row(
        "image.gaussian_blur",
        List.of(
            data("images"),
            integers("kernel_size").or(List.of(3, 3)),
            numbers("sigma").or(List.of(1.0, 1.0)),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(5, 4, s.m),
                list(s.n, s.p),
                s.d.maybe(List.of(0.6, 1.5)),
                s.option(DataFormat.class)),
        (k, a) ->
            k.image()
                .gaussianBlur(
                    a.x(),
                    a.int32s("kernel_size"),
                    a.reals("sigma"),
                    a.choice("data_format", DataFormat.class)));
    row(
        "image.sobel_edges",
        List.of(data("images"), choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, s.m, s.n, s.p), s.option(DataFormat.class)),
        (k, a) -> k.image().sobelEdges(a.x(), a.choice("data_format", DataFormat.class)));
    row(
        "image.ssim",
        List.of(
            data("image1"),
            data("image2"),
            number("max_val").or(1.0),
            integer("filter_size").or(11),
            number("filter_sigma").or(1.5),
            number("k1").or(0.01),
            number("k2").or(0.03),
            FORMAT),
        MeasuredBounds.WHOLE,
        s -> arguments(s.positive(2, 5, 4, s.m), s.positive(2, 5, 4, s.m), s.d.maybe(2.0), s.n),
        (k, a) ->
            k.image()
                .ssim(
                    a.x(),
                    a.tensor("image2"),
                    SsimOptions.defaults()
                        .withMaxVal(a.real("max_val"))
                        .withFilterSize(a.int32("filter_size"))
                        .withFilterSigma(a.real("filter_sigma"))
                        .withK1(a.real("k1"))
                        .withK2(a.real("k2"))
                        .withDataFormat(a.choice("data_format", DataFormat.class))));
  }

  private void resizing() {
    row(
        "image.resize",
        List.of(
            data("images"),
            integers("size"),
            choice("interpolation", Interpolation.BILINEAR),
            flag("antialias").or(false),
            flag("crop_to_aspect_ratio").or(false),
            flag("pad_to_aspect_ratio").or(false),
            choice("fill_mode", FillMode.CONSTANT),
            number("fill_value").or(0.0),
            FORMAT),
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
                null,
                s.d.maybe(1.0),
                s.option(DataFormat.class)),
        ImageFamily::resize);
    row(
        "image.scale_and_translate",
        List.of(
            data("images"),
            integers("output_shape"),
            data("scale"),
            data("translation"),
            integers("spatial_dims"),
            text("method"),
            flag("antialias").or(true)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(5, s.m),
                list(s.n, s.m),
                s.positive(1),
                s.positive(1),
                list(0),
                s.d.pick(List.of("linear", "cubic", "lanczos3")),
                s.d.maybe(false)),
        (k, a) ->
            k.image()
                .scaleAndTranslate(
                    a.x(),
                    a.int64s("output_shape"),
                    a.tensor("scale"),
                    a.tensor("translation"),
                    a.int32s("spatial_dims"),
                    method(a.text("method")),
                    a.flag("antialias")));
  }

  private void warps() {
    row(
        "image.map_coordinates",
        List.of(
            data("inputs"),
            data("coordinates"),
            integer("order"),
            choice("fill_mode", FillMode.CONSTANT),
            number("fill_value").or(0.0)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.positive(s.m, s.n),
                s.d.oneIn(3) ? List.of(places(s, s.p), places(s, s.p)) : places(s, 2, s.p),
                s.d.between(0, 1),
                s.option(FillMode.class),
                s.d.maybe(0.5)),
        ImageFamily::mapCoordinates);
    row(
        "image.affine_transform",
        List.of(
            data("images"),
            data("transform"),
            choice("interpolation", Interpolation.BILINEAR),
            choice("fill_mode", FillMode.CONSTANT),
            number("fill_value").or(0.0),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(2, s.m, s.n, 2),
                s.positive(8),
                s.d.seldom(Interpolation.NEAREST),
                s.option(FillMode.class),
                s.d.maybe(0.5),
                s.option(DataFormat.class)),
        (k, a) ->
            k.image()
                .affineTransform(
                    a.x(),
                    a.tensor("transform"),
                    a.choice("interpolation", Interpolation.class),
                    a.choice("fill_mode", FillMode.class),
                    a.real("fill_value"),
                    a.choice("data_format", DataFormat.class)));
  }

  private void distortions() {
    row(
        "image.perspective_transform",
        List.of(
            data("images"),
            data("start_points"),
            data("end_points"),
            choice("interpolation", Interpolation.BILINEAR),
            number("fill_value").or(0.0),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(s.m, s.n, 2), places(s, 4, 2), places(s, 4, 2), null, s.d.maybe(0.5)),
        (k, a) ->
            k.image()
                .perspectiveTransform(
                    a.x(),
                    a.tensor("start_points"),
                    a.tensor("end_points"),
                    a.choice("interpolation", Interpolation.class),
                    a.real("fill_value"),
                    a.choice("data_format", DataFormat.class)));
    row(
        "image.elastic_transform",
        List.of(
            data("images"),
            data("key"),
            number("alpha").or(20.0),
            number("sigma").or(5.0),
            choice("interpolation", Interpolation.BILINEAR),
            choice("fill_mode", FillMode.REFLECT),
            number("fill_value").or(0.0),
            choice("data_format", DataFormat.CHANNELS_LAST)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.distinct(s.m + 2L, s.n + 2L, 2),
                s.d.tensor(DType.UINT32, 2),
                2.0,
                0.5 * s.p,
                null,
                s.option(FillMode.class)),
        (k, a) ->
            k.image()
                .elasticTransform(
                    a.x(),
                    a.tensor("key"),
                    a.real("alpha"),
                    a.real("sigma"),
                    a.choice("interpolation", Interpolation.class),
                    a.choice("fill_mode", FillMode.class),
                    a.real("fill_value"),
                    a.choice("data_format", DataFormat.class)));
  }

  private void borders(
      String verb, String noun, BiFunction<Backend, Arguments, Object> invocation) {
    Stream<String> names =
        Stream.concat(
            Stream.of("top_", "left_", "bottom_", "right_").map(side -> side + noun),
            Stream.of("target_height", "target_width"));
    row(
        "image." + verb + "_images",
        Stream.of(
                Stream.of(data("images")),
                names.map(name -> integer(name).optional()),
                Stream.of(FORMAT))
            .flatMap(part -> part)
            .toList(),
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
                s.option(DataFormat.class)),
        invocation);
  }

  /**
   * Coordinates are float64 whatever the images are, as their dtype does not bear on the result's.
   */
  private static HostTensor places(Sample s, long... dims) {
    return HostTensor.ofParts(
        TensorType.of(DType.FLOAT64, dims),
        i -> Double.doubleToLongBits(s.d.between(0, 1 << 30) * 0x1p-28 - 2));
  }

  private static Object mapCoordinates(Backend k, Arguments a) {
    int order = a.int32("order");
    FillMode mode = a.choice("fill_mode", FillMode.class);
    double fill = a.real("fill_value");
    return a.get("coordinates") instanceof List<?> list
            && list.stream().anyMatch(Tensor.class::isInstance)
        ? k.image().mapCoordinates(a.x(), a.tensors("coordinates"), order, mode, fill)
        : k.image().mapCoordinates(a.x(), a.tensor("coordinates"), order, mode, fill);
  }

  private static @Nullable Long side(Arguments a, int position) {
    return a.ifGiven(a.name(position), a::int64);
  }

  private static Object resize(Backend k, Arguments a) {
    if (a.choice("fill_mode", FillMode.class) != FillMode.CONSTANT) {
      throw new IllegalArgumentException("resize: fill_mode must be constant");
    }
    return k.image()
        .resize(
            a.x(),
            a.int64s("size"),
            ResizeOptions.defaults()
                .withInterpolation(a.choice("interpolation", Interpolation.class))
                .withAntialias(a.flag("antialias"))
                .withCropToAspectRatio(a.flag("crop_to_aspect_ratio"))
                .withPadToAspectRatio(a.flag("pad_to_aspect_ratio"))
                .withFillValue(a.real("fill_value"))
                .withDataFormat(a.choice("data_format", DataFormat.class)));
  }

  /** Keras has several names for each kernel. */
  private static Interpolation method(String name) {
    return Parameter.constant(
        "method",
        Interpolation.class,
        name.replaceFirst("^(tri)?(linear|cubic)$", "bi$2").replace("triangle", "bilinear"));
  }
}
