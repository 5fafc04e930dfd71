package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.UniqueOptions;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Known;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Operators that choose elements by their values. All but TopK read them, since the shape depends
 * on them.
 */
final class Selection {
  private Selection() {}

  static void addTo(Table t) {
    t.addSeveral("TopK", "X #k?; k axis=-1 largest=1 sorted; 2", Selection::top);
    t.add(
        "NonZero",
        "X",
        c -> {
          c.requireValues();
          return c.k.stack(c.k.nonzero(Dims.extended(c.in(0), 1))).cast(DType.INT64);
        });
    t.add(
        "Compress",
        "input #condition; axis",
        c -> {
          Known kept =
              c.run
                  .read(c.value(1))
                  .map(condition -> condition.backend().nonzero(condition).get(0));
          return c.k.take(
              c.in(0), Value.of(kept).tensor(c.k), c.has("axis") ? c.axis("axis") : null);
        });
    t.addSeveral("Unique", "X; axis sorted=1; 4", Selection::unique);
    t.add(
        "NonMaxSuppression",
        "#boxes #scores #max_output_boxes_per_class? #iou_threshold? #score_threshold?; center_point_box",
        Selection::suppress);
    t.add("MaxRoiPool", "X #rois; pooled_shape! spatial_scale=1", Selection::poolRegions);
  }

  private static List<@Nullable Value> top(Call c) {
    Backend k = c.k;
    int axis = c.axis("axis");
    Tensor x = k.moveaxis(c.in(0), axis, -1);
    Tensor keys = c.flag("largest") ? x : x.dtype().isFloat() ? x.unaryMinus() : k.bitwiseNot(x);
    Tensor indices = k.topK(keys, Math.toIntExact(c.integer("k"))).indices();
    return Dims.values(
        k.moveaxis(k.takeAlongAxis(x, indices, -1), -1, axis),
        k.moveaxis(indices, -1, axis).cast(DType.INT64));
  }

  private static List<@Nullable Value> unique(Call c) {
    c.requireValues();
    Backend k = c.k;
    Integer axis = c.has("axis") ? c.axis("axis") : null;
    List<Tensor> found =
        k.unique(
            c.in(0),
            UniqueOptions.defaults()
                .withIndex(true)
                .withInverse(true)
                .withCounts(true)
                .withAxis(axis));
    Tensor order = c.flag("sorted") ? k.arange(found.get(1).size()) : k.argsort(found.get(1));
    return Dims.values(
        k.take(found.get(0), order, axis),
        k.take(found.get(1), order).cast(DType.INT64),
        k.take(k.argsort(order), found.get(2).reshape(-1)).cast(DType.INT64),
        k.take(found.get(3), order).cast(DType.INT64));
  }

  private static Tensor suppress(Call c) {
    long[] dims = c.value(1).dims();
    Dims.require(
        dims.length == 3 && Arrays.equals(c.value(0).dims(), new long[] {dims[0], dims[2], 4}),
        "it needs boxes [batch, n, 4] and scores [batch, classes, n]");
    double[] boxes = c.numbers("boxes");
    double[] scores = c.numbers("scores");
    long most = c.integer("max_output_boxes_per_class", 0);
    double overlap = c.number("iou_threshold", 0);
    double least = c.number("score_threshold", Double.NEGATIVE_INFINITY);
    boolean centers = c.flag("center_point_box");
    int count = (int) dims[2];
    LongStream.Builder chosen = LongStream.builder();
    for (int row = 0; row < dims[0] * dims[1]; row++) {
      int first = row * count;
      int image = (int) (row / dims[1]);
      List<float[]> kept = new ArrayList<>();
      Iterator<Integer> best =
          IntStream.range(0, count)
              .filter(i -> scores[first + i] > least)
              .boxed()
              .sorted(Comparator.comparingDouble(i -> -scores[first + i]))
              .iterator();
      while (kept.size() < most && best.hasNext()) {
        int index = best.next();
        float[] box = corners(boxes, 4 * (image * count + index), centers);
        if (kept.stream().noneMatch(other -> intersectionOverUnion(box, other) > overlap)) {
          kept.add(box);
          chosen.add(image).add(row % dims[1]).add(index);
        }
      }
    }
    long[] triples = chosen.build().toArray();
    return c.k.array(triples).reshape(triples.length / 3, 3);
  }

  /** The least and the greatest coordinate along one axis, and then along the other. */
  private static float[] corners(double[] boxes, int at, boolean centers) {
    float[] corners = new float[4];
    for (int axis = 0; axis < 2; axis++) {
      float a = (float) boxes[at + axis];
      float b = (float) boxes[at + axis + 2];
      corners[2 * axis] = centers ? a - b / 2 : Math.min(a, b);
      corners[2 * axis + 1] = centers ? a + b / 2 : Math.max(a, b);
    }
    return corners;
  }

  private static float intersectionOverUnion(float[] a, float[] b) {
    float both =
        Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0]))
            * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[2], b[2]));
    return both == 0
        ? 0
        : both / ((a[1] - a[0]) * (a[3] - a[2]) + (b[1] - b[0]) * (b[3] - b[2]) - both);
  }

  private static Tensor poolRegions(Call c) {
    Backend k = c.k;
    double[] rois = c.numbers("rois");
    long[] bins = c.ints("pooled_shape", 2, 0);
    Tensor x = c.in(0);
    List<Tensor> regions =
        new ArrayList<>(List.of(k.zeros(Shape.of(0, Dims.dim(x, 1), bins[0], bins[1]), x.dtype())));
    for (int at = 0; at < rois.length; at += 5) {
      Tensor region = x.get(Span.of((long) rois[at], (long) rois[at] + 1));
      for (int i = 0; i < 2; i++) {
        long start = Math.round(rois[at + 2 - i] * c.number("spatial_scale"));
        float step =
            (float)
                    Math.max(
                        1, Math.round(rois[at + 4 - i] * c.number("spatial_scale")) - start + 1)
                / (float) bins[i];
        List<Tensor> maxima = new ArrayList<>();
        for (int bin = 0; bin < bins[i]; bin++) {
          Span span =
              Span.of(
                  Math.max(0, start + (long) Math.floor(bin * step)),
                  Math.max(0, start + (long) Math.ceil((bin + 1) * step)));
          maxima.add(
              k.max(
                  Dims.slice(region, 2 + i, span),
                  new int[] {2 + i},
                  true,
                  Double.NEGATIVE_INFINITY));
        }
        region = k.concatenate(maxima, 2 + i);
      }
      regions.add(k.where(k.isneginf(region), 0, region));
    }
    return k.concatenate(regions);
  }
}
