package io.isomer.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Interpolation;
import io.isomer.Literal;
import io.isomer.Operand;
import io.isomer.Tensor;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The operations whose arguments in Keras do not map one to one onto a Java method's. In {@code
 * OpRegistry}, these methods replace the definitions of the same name.
 */
public final class KerasAdapters {
  private KerasAdapters() {}

  /** It stands beside the transforms of {@code GradientOps}, which is written by hand. */
  @Keras("stop_gradient")
  public static Tensor stopGradient(Backend k, Tensor variable) {
    return k.stopGradient(variable);
  }

  @Keras("arange")
  public static Tensor arange(
      Backend k,
      Number start,
      @Nullable Number stop,
      @Nullable Number step,
      @Nullable DType dtype) {
    // Bytes stand for what is left out, so that they never widen the dtype.
    Number by = step == null ? Byte.valueOf((byte) 1) : step;
    return stop == null ? k.arange((byte) 0, start, by, dtype) : k.arange(start, stop, by, dtype);
  }

  @Keras("linspace")
  public static List<Tensor> linspace(
      Backend k,
      Operand start,
      Operand stop,
      @Default("50") long num,
      @Default("true") boolean endpoint,
      @Default("false") boolean retstep,
      @Nullable DType dtype,
      @Default("0") int axis) {
    if (retstep) {
      return k.linspace(start, stop, num, endpoint, true, dtype, axis);
    }
    Object from = start instanceof Literal literal ? literal.value() : start;
    Object to = stop instanceof Literal literal ? literal.value() : stop;
    if (from instanceof Number first && to instanceof Number last && axis == 0) {
      return List.of(k.linspace(first, last, num, endpoint, dtype));
    }
    try (Tensor first = k.array(from);
        Tensor last = k.array(to)) {
      return List.of(k.linspace(first, last, num, endpoint, dtype, axis));
    }
  }

  @Keras("unstack")
  public static List<Tensor> unstack(
      Backend k, Tensor x, @Nullable Long num, @Default("0") int axis) {
    List<Tensor> slices = k.unstack(x, axis);
    if (num != null && num != slices.size()) {
      slices.forEach(Tensor::close);
      throw new IllegalArgumentException("unstack: num must be " + slices.size());
    }
    return slices;
  }

  @Keras("array_split")
  public static List<Tensor> arraySplit(
      Backend k, Tensor x, int indicesOrSections, @Default("0") int axis) {
    return k.arraySplit(x, indicesOrSections, axis);
  }

  @Keras("array_split")
  public static List<Tensor> arraySplit(
      Backend k, Tensor x, long[] indicesOrSections, @Default("0") int axis) {
    return k.split(x, indicesOrSections, axis);
  }

  @Keras("tensordot")
  public static Tensor tensordot(Backend k, Tensor x1, Tensor x2, @Default("2") int axes) {
    return k.tensordot(x1, x2, axes);
  }

  @Keras("tensordot")
  public static Tensor tensordot(Backend k, Tensor x1, Tensor x2, int[][] axes) {
    if (axes.length != 2) {
      throw new IllegalArgumentException("tensordot: axes must be a number, or two lists");
    }
    return k.tensordot(x1, x2, axes[0], axes[1]);
  }

  @Keras("cross")
  public static Tensor cross(
      Backend k,
      Tensor x1,
      Tensor x2,
      @Default("-1") int axisa,
      @Default("-1") int axisb,
      @Default("-1") int axisc,
      @Nullable Integer axis) {
    return axis == null ? k.cross(x1, x2, axisa, axisb, axisc) : k.cross(x1, x2, axis, axis, axis);
  }

  @Keras("image.scale_and_translate")
  public static Tensor scaleAndTranslate(
      Backend k,
      Tensor images,
      long[] outputShape,
      Tensor scale,
      Tensor translation,
      int[] spatialDims,
      String method,
      @Default("true") boolean antialias) {
    Interpolation kernel =
        switch (method.toLowerCase(Locale.ROOT)) {
          case "nearest" -> Interpolation.NEAREST;
          case "linear", "bilinear", "trilinear", "triangle" -> Interpolation.BILINEAR;
          case "cubic", "bicubic", "tricubic" -> Interpolation.BICUBIC;
          case "lanczos3" -> Interpolation.LANCZOS3;
          case "lanczos5" -> Interpolation.LANCZOS5;
          default ->
              throw new IllegalArgumentException(
                  "image.scale_and_translate: unknown method \"" + method + '"');
        };
    return k.image()
        .scaleAndTranslate(images, outputShape, scale, translation, spatialDims, kernel, antialias);
  }
}
