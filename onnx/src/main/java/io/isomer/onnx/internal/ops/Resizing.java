package io.isomer.onnx.internal.ops;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.tensorflow.ndarray.Shape;

/**
 * Resize, one axis at a time: each output is a weighted sum of a few inputs, which Java works out.
 */
final class Resizing {
  private final Call c;
  private final long length;
  private final int count;
  private final double scale;

  /** The part of the axis that is cropped, from 0 to 1. */
  private final double from;

  private final double to;

  private Resizing(Call c, long length, long count, double scale, double from, double to) {
    this.c = c;
    this.length = length;
    this.count = Math.toIntExact(count);
    this.scale = scale;
    this.from = from;
    this.to = to;
  }

  static void addTo(Table t) {
    t.addLaidOut(
        "Upsample Resize",
        "X #scales?; mode=nearest|linear|bilinear scales height_scale width_scale",
        Resizing::resize);
    t.addLaidOut(
        "Resize@11",
        "X #roi? #scales? #sizes?; mode=nearest|linear|cubic antialias axes cubic_coeff_a=-0.75 exclude_outside extrapolation_value=0"
            + " coordinate_transformation_mode=half_pixel|half_pixel_symmetric|pytorch_half_pixel|align_corners|asymmetric|tf_half_pixel_for_nn|tf_crop_and_resize"
            + " keep_aspect_ratio_policy=stretch|not_larger|not_smaller nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil",
        Resizing::resize);
  }

  private static String transformation(Call c) {
    return c.has("coordinate_transformation_mode")
        ? c.text("coordinate_transformation_mode")
        : "asymmetric";
  }

  private static Value resize(Call c) {
    Value input = c.value(0);
    long[] axes = Shaping.axes(c, input.rank());
    long[] lengths = Arrays.stream(axes).map(input::dim).toArray();
    double[] scales = new double[axes.length];
    long[] counts;
    if (c.has("sizes") && c.value("sizes").size() > 0) {
      counts = c.ints("sizes", axes.length, 0);
      Arrays.setAll(scales, i -> (double) counts[i] / (double) lengths[i]);
      if (!c.is("keep_aspect_ratio_policy", "stretch")) {
        Arrays.fill(
            scales,
            (c.is("keep_aspect_ratio_policy", "not_larger")
                    ? Arrays.stream(scales).min()
                    : Arrays.stream(scales).max())
                .orElse(1));
        Arrays.setAll(counts, i -> Math.round(scales[i] * (double) lengths[i]));
      }
    } else {
      double[] given =
          c.has("height_scale")
              ? new double[] {1, 1, c.number("height_scale"), c.number("width_scale")}
              : c.numbers("scales");
      Dims.require(
          given.length == axes.length && Arrays.stream(given).allMatch(each -> each > 0),
          "it needs a size, or a positive scale, for each axis");
      Arrays.setAll(scales, i -> given[i]);
      // In float32, as exporters assume: 0.7f times 10 is 7.
      counts = Dims.make(axes.length, i -> (long) ((float) scales[i] * (float) lengths[i]));
    }
    boolean crops = transformation(c).equals("tf_crop_and_resize");
    double[] roi = crops ? c.numbers("roi") : new double[0];
    Layout layout = input.layout();
    Tensor x = input.tensor(c.k, layout);
    // The backend refuses a result that is too large, before Java makes tables for it.
    c.k.evalShape(() -> List.of(c.k.zeros(Shape.of(counts), DType.FLOAT32)));
    x = c.is("mode", "nearest") ? x : Dims.wide(x);
    for (int i = 0; i < axes.length; i++) {
      Resizing axis =
          new Resizing(
              c,
              lengths[i],
              counts[i],
              scales[i],
              crops ? roi[i] : 0,
              crops ? roi[axes.length + i] : 1);
      x =
          scales[i] == 1 && axis.from == 0 && axis.to == 1
              ? x
              : axis.apply(x, layout.axis(axes[i]));
    }
    return layout.wrap(
        (x.dtype().isFloat() && input.dtype().isInteger() ? c.k.round(x) : x).cast(input.dtype()));
  }

  /** Where an output lies in the input. */
  private double source(int i) {
    double exact =
        Math.abs(scale * (double) length - count) < 1e-9 * count ? count : scale * (double) length;
    double last = (double) (length - 1);
    double centered = (i + 0.5) / scale - 0.5;
    double source =
        switch (transformation(c)) {
          case "asymmetric" -> i / scale;
          case "align_corners" -> exact == 1 ? 0 : i * last / (exact - 1);
          case "pytorch_half_pixel" -> count == 1 ? 0 : centered;
          case "half_pixel_symmetric" -> (double) length / 2 * (1 - count / exact) + centered;
          case "tf_half_pixel_for_nn" -> centered + 0.5;
          case "tf_crop_and_resize" ->
              last * (from + (to - from) * (exact == 1 ? 0.5 : i / (exact - 1)));
          default -> centered;
        };
    // Rounding must not decide which pixel is nearest.
    double half = Math.rint(2 * source) / 2;
    return Math.abs(source - half) < 1e-7 * Math.max(1, Math.abs(source)) ? half : source;
  }

  private Tensor apply(Tensor x, int axis) {
    double[] sources = IntStream.range(0, count).mapToDouble(this::source).toArray();
    Tensor y =
        c.is("mode", "nearest")
            ? taken(x, axis, i -> nearest(sources[i]))
            : interpolated(x, axis, sources);
    if (!transformation(c).equals("tf_crop_and_resize")) {
      return y;
    }
    Tensor inside =
        c.k.array(
            Dims.make(count, i -> sources[i] >= 0 && sources[i] <= (double) (length - 1) ? 1 : 0),
            DType.BOOL);
    return c.k.where(
        Dims.along(inside, axis, x.rank()),
        y,
        c.k.array(c.number("extrapolation_value")).cast(y.dtype()));
  }

  private long nearest(double source) {
    return (long)
        switch (c.has("nearest_mode") ? c.text("nearest_mode") : scale < 1 ? "ceil" : "floor") {
          case "floor" -> Math.floor(source);
          case "ceil" -> Math.ceil(source);
          case "round_prefer_ceil" -> Math.floor(source + 0.5);
          default -> Math.ceil(source - 0.5);
        };
  }

  private Tensor taken(Tensor x, int axis, IntToLongFunction index) {
    return c.k.take(
        x,
        c.k.array(Dims.make(count, i -> Math.max(0, Math.min(length - 1, index.applyAsLong(i))))),
        axis);
  }

  private Tensor interpolated(Tensor x, int axis, double[] sources) {
    boolean cubic = c.is("mode", "cubic");
    double a = c.number("cubic_coeff_a", 0);
    double shrink = c.flag("antialias") && count > 0 ? Math.min(1, scale) : 1;
    boolean excludes = c.flag("exclude_outside");
    int radius = (int) Math.ceil((cubic ? 2 : 1) / shrink);
    double[][] weights = new double[2 * radius][count];
    double[] totals = new double[count];
    for (int tap = 0; tap < weights.length; tap++) {
      for (int i = 0; i < count; i++) {
        double index = Math.floor(sources[i]) + tap + 1 - radius;
        double d = Math.abs(index - sources[i]) * shrink;
        double weight =
            !cubic
                ? Math.max(0, 1 - d)
                : d <= 1
                    ? ((a + 2) * d - a - 3) * d * d + 1
                    : d < 2 ? a * (((d - 5) * d + 8) * d - 4) : 0;
        weights[tap][i] = excludes && (index < 0 || index >= (double) length) ? 0 : weight;
        totals[i] += weights[tap][i];
      }
    }
    return IntStream.range(0, weights.length)
        .mapToObj(
            tap -> {
              Arrays.setAll(weights[tap], i -> weights[tap][i] / totals[i]);
              return taken(x, axis, i -> (long) Math.floor(sources[i]) + tap + 1 - radius)
                  .times(Dims.along(c.k.array(weights[tap], x.dtype()), axis, x.rank()));
            })
        .reduce(Tensor::plus)
        .orElseThrow();
  }
}
