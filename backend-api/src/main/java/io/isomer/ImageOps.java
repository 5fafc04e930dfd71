package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ImageRules;
import io.isomer.internal.ops.Patches;
import io.isomer.internal.ops.ResizeRules;
import io.isomer.internal.ops.WarpRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Operations on one image or a batch. Get them from {@link Backend#image()}. Do not implement this
 * interface: it grows.
 */
public interface ImageOps {
  /** {@link #rgbToGrayscale(Tensor, DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor rgbToGrayscale(Tensor images) {
    return rgbToGrayscale(images, DataFormat.CHANNELS_LAST);
  }

  /** The brightness, as one channel in the dtype of the images. Integers are rounded. */
  default Tensor rgbToGrayscale(Tensor images, DataFormat dataFormat) {
    return Calls.run(
        this,
        "rgb_to_grayscale",
        context -> ImageRules.rgbToGrayscale(context.use(images, "images"), dataFormat));
  }

  /** {@link #rgbToHsv(Tensor, DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor rgbToHsv(Tensor images) {
    return rgbToHsv(images, DataFormat.CHANNELS_LAST);
  }

  /** Hue, saturation and value, from floats. All run from 0 to 1. */
  default Tensor rgbToHsv(Tensor images, DataFormat dataFormat) {
    return Calls.run(
        this,
        "rgb_to_hsv",
        context -> ImageRules.rgbToHsv(context.use(images, "images"), dataFormat));
  }

  /** {@link #hsvToRgb(Tensor, DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor hsvToRgb(Tensor images) {
    return hsvToRgb(images, DataFormat.CHANNELS_LAST);
  }

  /** The inverse of {@code rgbToHsv}. */
  default Tensor hsvToRgb(Tensor images, DataFormat dataFormat) {
    return Calls.run(
        this,
        "hsv_to_rgb",
        context -> ImageRules.hsvToRgb(context.use(images, "images"), dataFormat));
  }

  /**
   * {@link #padImages(Tensor, Long, Long, Long, Long, Long, Long, DataFormat)} by four borders,
   * channels last.
   */
  default Tensor padImages(Tensor images, long top, long left, long bottom, long right) {
    return padImages(images, top, left, bottom, right, null, null, DataFormat.CHANNELS_LAST);
  }

  /** Adds borders of zeros. For each axis, give two of its borders and its target. */
  default Tensor padImages(
      Tensor images,
      @Nullable Long topPadding,
      @Nullable Long leftPadding,
      @Nullable Long bottomPadding,
      @Nullable Long rightPadding,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "pad_images",
        context ->
            ImageRules.padImages(
                context.use(images, "images"),
                topPadding,
                leftPadding,
                bottomPadding,
                rightPadding,
                targetHeight,
                targetWidth,
                dataFormat));
  }

  /**
   * {@link #cropImages(Tensor, Long, Long, Long, Long, Long, Long, DataFormat)} by four borders,
   * channels last.
   */
  default Tensor cropImages(Tensor images, long top, long left, long bottom, long right) {
    return cropImages(images, top, left, bottom, right, null, null, DataFormat.CHANNELS_LAST);
  }

  /** Takes borders off. For each axis, give two of its borders and its target. */
  default Tensor cropImages(
      Tensor images,
      @Nullable Long topCropping,
      @Nullable Long leftCropping,
      @Nullable Long bottomCropping,
      @Nullable Long rightCropping,
      @Nullable Long targetHeight,
      @Nullable Long targetWidth,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "crop_images",
        context ->
            ImageRules.cropImages(
                context.use(images, "images"),
                topCropping,
                leftCropping,
                bottomCropping,
                rightCropping,
                targetHeight,
                targetWidth,
                dataFormat));
  }

  /**
   * {@link #extractPatches(Tensor, int[], int[], int[], Padding, DataFormat)} with Keras's defaults
   * for the rest.
   */
  default Tensor extractPatches(Tensor images, int[] size) {
    return extractPatches(
        images, size, null, new int[] {1}, Padding.VALID, DataFormat.CHANNELS_LAST);
  }

  /**
   * The windows, each flattened into the channels. Strides are by default the size. A size of three
   * numbers takes volumes.
   */
  default Tensor extractPatches(
      Tensor images,
      int[] size,
      int @Nullable [] strides,
      int[] dilationRate,
      Padding padding,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "extract_patches",
        context ->
            Patches.extractPatches(
                context.use(images, "images"), size, strides, dilationRate, padding, dataFormat));
  }

  /**
   * {@link #extractPatches3d(Tensor, int[], int[], int[], Padding, DataFormat)} with Keras's
   * defaults for the rest.
   */
  default Tensor extractPatches3d(Tensor volumes, int[] size) {
    return extractPatches3d(
        volumes, size, null, new int[] {1}, Padding.VALID, DataFormat.CHANNELS_LAST);
  }

  /** The same for volumes, which have three spatial axes. */
  default Tensor extractPatches3d(
      Tensor volumes,
      int[] size,
      int @Nullable [] strides,
      int[] dilationRate,
      Padding padding,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "extract_patches_3d",
        context ->
            Patches.extractPatches3d(
                context.use(volumes, "volumes"), size, strides, dilationRate, padding, dataFormat));
  }

  /**
   * {@link #gaussianBlur(Tensor, int[], double[], DataFormat)} with Keras's defaults for the rest.
   */
  default Tensor gaussianBlur(Tensor images) {
    return gaussianBlur(
        images, new int[] {3, 3}, new double[] {1.0, 1.0}, DataFormat.CHANNELS_LAST);
  }

  /**
   * Blurs each channel, with zeros beyond the border. As in Keras, each pair gives the width first.
   */
  default Tensor gaussianBlur(
      Tensor images, int[] kernelSize, double[] sigma, DataFormat dataFormat) {
    return Calls.run(
        this,
        "gaussian_blur",
        context ->
            ImageRules.gaussianBlur(context.use(images, "images"), kernelSize, sigma, dataFormat));
  }

  /** {@link #sobelEdges(Tensor, DataFormat)} with {@code dataFormat} CHANNELS_LAST. */
  default Tensor sobelEdges(Tensor images) {
    return sobelEdges(images, DataFormat.CHANNELS_LAST);
  }

  /**
   * The gradients of a batch, downwards and to the right, along a new last axis. The images are
   * mirrored at the border, as {@link FillMode#MIRROR} shows.
   */
  default Tensor sobelEdges(Tensor images, DataFormat dataFormat) {
    return Calls.run(
        this,
        "sobel_edges",
        context -> ImageRules.sobelEdges(context.use(images, "images"), dataFormat));
  }

  /** {@link #ssim(Tensor, Tensor, SsimOptions)} with {@code options} SsimOptions.defaults(). */
  default Tensor ssim(Tensor image1, Tensor image2) {
    return ssim(image1, image2, SsimOptions.defaults());
  }

  /** The structural similarity of each pair of images. */
  default Tensor ssim(Tensor image1, Tensor image2, SsimOptions options) {
    return Calls.run(
        this,
        "ssim",
        context ->
            ImageRules.ssim(context.use(image1, "image1"), context.use(image2, "image2"), options));
  }

  /**
   * {@link #resize(Tensor, long[], ResizeOptions)} with {@code options} ResizeOptions.defaults().
   */
  default Tensor resize(Tensor images, long[] size) {
    return resize(images, size, ResizeOptions.defaults());
  }

  /**
   * Resizes to a height and a width, with pixels at their centres. Integers give floats, unless it
   * takes the nearest.
   */
  default Tensor resize(Tensor images, long[] size, ResizeOptions options) {
    return Calls.run(
        this,
        "resize",
        context -> ResizeRules.resize(context.use(images, "images"), size, options));
  }

  /**
   * {@link #scaleAndTranslate(Tensor, long[], Tensor, Tensor, int[], Interpolation, boolean)} with
   * {@code antialias} true.
   */
  default Tensor scaleAndTranslate(
      Tensor images,
      long[] outputShape,
      Tensor scale,
      Tensor translation,
      int[] spatialDims,
      Interpolation method) {
    return scaleAndTranslate(images, outputShape, scale, translation, spatialDims, method, true);
  }

  /**
   * Resamples some axes of any tensor, so that place x goes to {@code x * scale + translation}.
   * What comes from outside is 0.
   */
  default Tensor scaleAndTranslate(
      Tensor images,
      long[] outputShape,
      Tensor scale,
      Tensor translation,
      int[] spatialDims,
      Interpolation method,
      boolean antialias) {
    return Calls.run(
        this,
        "scale_and_translate",
        context ->
            ResizeRules.scaleAndTranslate(
                context.use(images, "images"),
                outputShape,
                context.use(scale, "scale"),
                context.use(translation, "translation"),
                spatialDims,
                method,
                antialias));
  }

  /**
   * {@link #mapCoordinates(Tensor, Tensor, int, FillMode, double)} with {@code fillMode} CONSTANT
   * and {@code fillValue} 0.0.
   */
  default Tensor mapCoordinates(Tensor inputs, Tensor coordinates, int order) {
    return mapCoordinates(inputs, coordinates, order, FillMode.CONSTANT, 0.0);
  }

  /**
   * Reads a tensor of rank up to 8 at coordinates, whose first axis has one entry for each of its
   * axes. Order 0 takes the nearest element, and 1 interpolates.
   */
  default Tensor mapCoordinates(
      Tensor inputs, Tensor coordinates, int order, FillMode fillMode, double fillValue) {
    return Calls.run(
        this,
        "map_coordinates",
        context ->
            WarpRules.mapCoordinates(
                context.use(inputs, "inputs"),
                context.use(coordinates, "coordinates"),
                order,
                fillMode,
                fillValue));
  }

  /** {@link #mapCoordinates(Tensor, List, int, FillMode, double)} with zeros beyond the border. */
  default Tensor mapCoordinates(Tensor inputs, List<Tensor> coordinates, int order) {
    return mapCoordinates(inputs, coordinates, order, FillMode.CONSTANT, 0.0);
  }

  /**
   * The same with one tensor of coordinates for each axis. They broadcast to the result's shape.
   */
  default Tensor mapCoordinates(
      Tensor inputs, List<Tensor> coordinates, int order, FillMode fillMode, double fillValue) {
    return Calls.run(
        this,
        "map_coordinates",
        context ->
            WarpRules.mapCoordinates(
                context.use(inputs, "inputs"),
                context.useAll(coordinates),
                order,
                fillMode,
                fillValue));
  }

  /**
   * {@link #affineTransform(Tensor, Tensor, Interpolation, FillMode, double, DataFormat)} with
   * Keras's defaults for the rest.
   */
  default Tensor affineTransform(Tensor images, Tensor transform) {
    return affineTransform(
        images,
        transform,
        Interpolation.BILINEAR,
        FillMode.CONSTANT,
        0.0,
        DataFormat.CHANNELS_LAST);
  }

  /**
   * For a transform (a0, a1, a2, b0, b1, b2, c0, c1), pixel (x, y) comes from {@code (a0 x + a1 y +
   * a2, b0 x + b1 y + b2) / (c0 x + c1 y + 1)}, read nearest or bilinear.
   */
  default Tensor affineTransform(
      Tensor images,
      Tensor transform,
      Interpolation interpolation,
      FillMode fillMode,
      double fillValue,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "affine_transform",
        context ->
            WarpRules.affineTransform(
                context.use(images, "images"),
                context.use(transform, "transform"),
                interpolation,
                fillMode,
                fillValue,
                dataFormat));
  }

  /**
   * {@link #perspectiveTransform(Tensor, Tensor, Tensor, Interpolation, double, DataFormat)} with
   * Keras's defaults for the rest.
   */
  default Tensor perspectiveTransform(Tensor images, Tensor startPoints, Tensor endPoints) {
    return perspectiveTransform(
        images, startPoints, endPoints, Interpolation.BILINEAR, 0.0, DataFormat.CHANNELS_LAST);
  }

  /** The projection that takes four points (x, y) to four others. */
  default Tensor perspectiveTransform(
      Tensor images,
      Tensor startPoints,
      Tensor endPoints,
      Interpolation interpolation,
      double fillValue,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "perspective_transform",
        context ->
            WarpRules.perspectiveTransform(
                context.use(images, "images"),
                context.use(startPoints, "start_points"),
                context.use(endPoints, "end_points"),
                interpolation,
                fillValue,
                dataFormat));
  }

  /**
   * {@link #elasticTransform(Tensor, Tensor, double, double, Interpolation, FillMode, double,
   * DataFormat)} with Keras's defaults for the rest.
   */
  default Tensor elasticTransform(Tensor images, Tensor key) {
    return elasticTransform(
        images,
        key,
        20.0,
        5.0,
        Interpolation.BILINEAR,
        FillMode.REFLECT,
        0.0,
        DataFormat.CHANNELS_LAST);
  }

  /**
   * Moves each pixel by normal noise from a random key, blurred by sigma, times alpha and sigma.
   */
  default Tensor elasticTransform(
      Tensor images,
      Tensor key,
      double alpha,
      double sigma,
      Interpolation interpolation,
      FillMode fillMode,
      double fillValue,
      DataFormat dataFormat) {
    return Calls.run(
        this,
        "elastic_transform",
        context ->
            WarpRules.elasticTransform(
                context.use(images, "images"),
                context.use(key, "key"),
                alpha,
                sigma,
                interpolation,
                fillMode,
                fillValue,
                dataFormat));
  }
}
