package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/** Operators that read images at coordinates which are tensors. */
final class Sampling {
  private static final Layout IMAGES = Layout.channelsLast(4);

  /** A pixel along one axis, and its share. */
  private record Tap(Tensor index, Tensor weight) {}

  private Sampling() {}

  static void addTo(Table t) {
    t.addLaidOut(
        "GridSample",
        "X grid; align_corners mode=linear|nearest|cubic|bilinear|bicubic padding_mode=zeros|border|reflection",
        Sampling::grid);
    t.add("AffineGrid", "theta #size; align_corners", Sampling::affine);
    t.addLaidOut(
        "DeformConv",
        "X W offset B? mask?; dilations group=1 kernel_shape offset_group=1 pads strides",
        Sampling::deformed);
    t.addLaidOut(
        "RoiAlign",
        "X #rois #batch_indices; mode=avg|max output_height=1 output_width=1 sampling_ratio=0 spatial_scale=1",
        Sampling::regions);
    t.addLaidOut(
        "RoiAlign@16",
        "X #rois #batch_indices; mode=avg|max output_height=1 output_width=1 sampling_ratio=0 spatial_scale=1"
            + " coordinate_transformation_mode=half_pixel|output_half_pixel",
        Sampling::regions);
  }

  /**
   * The weighted pixels of every combination of taps. The image has its channels last, and the
   * indices broadcast.
   */
  private static Stream<Tensor> corners(Tensor x, Tensor images, List<List<Tap>> axes) {
    Backend k = x.backend();
    List<Tap> corners = List.of(new Tap(images, k.ones(Shape.scalar(), x.dtype())));
    for (int i = 0; i < axes.size(); i++) {
      long length = Dims.dim(x, i + 1);
      List<Tap> taps = axes.get(i);
      corners =
          corners.stream()
              .flatMap(
                  corner ->
                      taps.stream()
                          .map(
                              tap ->
                                  new Tap(
                                      corner
                                          .index
                                          .times(length)
                                          .plus(k.clip(tap.index.cast(DType.INT64), 0, length - 1)),
                                      corner.weight.times(tap.weight.cast(x.dtype())))))
              .toList();
    }
    Tensor pixels = x.reshape(Dims.product(Dims.of(x), 0, x.rank() - 1), Dims.dim(x, -1));
    return corners.stream()
        .map(corner -> k.take(pixels, corner.index, 0).times(k.expandDims(corner.weight, -1)));
  }

  private static List<Tap> linear(Tensor at) {
    Tensor low = at.backend().floor(at);
    return List.of(new Tap(low, low.plus(1).minus(at)), new Tap(low.plus(1), at.minus(low)));
  }

  private static List<Tap> cubic(Tensor at) {
    Backend k = at.backend();
    return IntStream.rangeClosed(-1, 2)
        .mapToObj(
            step -> {
              Tensor index = k.floor(at).plus(step);
              Tensor d = k.abs(index.minus(at));
              return new Tap(
                  index,
                  step == 0 || step == 1
                      ? d.times(1.25).minus(2.25).times(d).times(d).plus(1)
                      : d.minus(5).times(d).plus(8).times(d).minus(4).times(-0.75));
            })
        .toList();
  }

  private static Tensor zeroOutside(Tensor x, Tensor at, double least, double most) {
    Backend k = x.backend();
    return k.where(k.logicalAnd(k.greaterEqual(at, least), k.lessEqual(at, most)), x, 0);
  }

  private static List<Tap> withZeros(List<Tap> taps, long length) {
    return taps.stream()
        .map(
            tap -> new Tap(tap.index, zeroOutside(tap.weight, tap.index, 0, (double) (length - 1))))
        .toList();
  }

  private static Value grid(Call c) {
    Backend k = c.k;
    Layout layout = Layout.channelsLast(c.value(0).rank());
    Tensor x = Dims.wide(c.value(0).tensor(k, layout));
    List<Tensor> coordinates = k.unstack(k.flip(Dims.wide(c.in(1)), -1), -1);
    Dims.require(
        coordinates.size() == x.rank() - 2, "the grid needs a coordinate for each spatial axis");
    List<List<Tap>> axes = new ArrayList<>();
    for (Tensor unit : coordinates) {
      long length = Dims.dim(x, axes.size() + 1);
      double edge = c.flag("align_corners") ? 0 : -0.5;
      double span = (double) (length - 1) - 2 * edge;
      Tensor at = unit.plus(1).times(span / 2).plus(edge);
      List<Tap> taps =
          c.is("mode", "nearest")
              ? List.of(new Tap(k.round(at), k.onesLike(at)))
              : c.text("mode").endsWith("cubic") ? cubic(at) : linear(at);
      UnaryOperator<Tensor> reflected =
          index -> k.subtract(span + edge, k.abs(k.mod(index.minus(edge), 2 * span).minus(span)));
      axes.add(
          c.is("padding_mode", "zeros")
              ? withZeros(taps, length)
              : c.is("padding_mode", "border") || span == 0
                  ? taps
                  : taps.stream()
                      .map(tap -> new Tap(reflected.apply(tap.index), tap.weight))
                      .toList());
    }
    return layout.wrap(
        corners(x, Dims.positions(k, Dims.dim(x, 0), 0, x.rank() - 1), axes)
            .reduce(Tensor::plus)
            .orElseThrow()
            .cast(c.value(0).dtype()));
  }

  private static Tensor affine(Call c) {
    Backend k = c.k;
    long[] size = Dims.from(c.ints("size"), 2);
    DType dtype = c.value(0).dtype();
    List<Tensor> columns = new ArrayList<>();
    for (int i = size.length - 1; i >= 0; i--) {
      Tensor steps = Dims.positions(k, size[i], i, size.length).cast(dtype);
      columns.add(
          k.broadcastTo(
              (c.flag("align_corners")
                      ? steps.times(2).div(Math.max(1, size[i] - 1))
                      : steps.times(2).plus(1).div(size[i]))
                  .minus(1),
              size));
    }
    columns.add(k.ones(Shape.of(size), dtype));
    return k.stack(columns, -1)
        .reshape(-1, columns.size())
        .matmul(k.swapaxes(c.in(0), 1, 2))
        .reshape(Dims.join(new long[] {-1}, size, new long[] {size.length}));
  }

  /** Its samples are [batch, offset group, tap, output position, channel]. */
  private static Value deformed(Call c) {
    Backend k = c.k;
    long[] lengths = Window.spatial(c.value(0));
    Window window = new Window(c, lengths, Window.spatial(c.value(1)));
    int rank = window.rank;
    long batch = c.value(0).dim(0);
    long groups = c.positive("offset_group");
    long taps = Dims.product(window.sizes, 0, rank);
    long positions = Dims.product(window.counts, 0, rank);
    List<Tensor> offsets =
        k.unstack(c.in("offset").reshape(batch, groups, taps, rank, positions), 3);
    List<List<Tap>> axes = new ArrayList<>();
    for (int i = 0; i < rank; i++) {
      Tensor inWindow =
          k.broadcastTo(Dims.positions(k, window.sizes[i], i, rank), window.sizes)
              .reshape(taps, 1)
              .times(window.dilations[i]);
      Tensor starts =
          k.broadcastTo(Dims.positions(k, window.counts[i], i, rank), window.counts)
              .reshape(positions)
              .times(window.strides[i]);
      axes.add(
          withZeros(
              linear(
                  offsets
                      .get(i)
                      .plus(
                          starts
                              .plus(inWindow)
                              .minus(window.before[i])
                              .cast(offsets.get(i).dtype()))),
              lengths[i]));
    }
    Tensor x =
        k.moveaxis(c.in(0).reshape(Dims.join(new long[] {batch * groups, -1}, lengths)), 1, -1);
    Tensor samples =
        corners(x, k.arange(batch * groups, DType.INT64).reshape(batch, groups, 1, 1), axes)
            .reduce(Tensor::plus)
            .orElseThrow();
    samples =
        c.has("mask")
            ? samples.times(c.in("mask").reshape(batch, groups, taps, positions, 1))
            : samples;
    long channels = c.value(1).dim(1);
    Tensor columns =
        k.transpose(samples, 0, 3, 1, 4, 2)
            .reshape(batch, positions, c.positive("group"), channels * taps);
    Tensor y =
        k.einsum(
            "npgc,gfc->npgf", columns, c.in(1).reshape(c.positive("group"), -1, channels * taps));
    return Layout.channelsLast(rank + 2)
        .wrap(
            Dims.plus(
                y.reshape(Dims.join(new long[] {batch}, window.counts, new long[] {-1})),
                c.inOrNull("B")));
  }

  /** Regions that take as many samples for each bin are done together. */
  private static Value regions(Call c) {
    Backend k = c.k;
    Tensor x = c.value(0).tensor(k, IMAGES);
    long[] bins = {c.positive("output_height"), c.positive("output_width")};
    boolean half =
        c.has("coordinate_transformation_mode")
            && c.is("coordinate_transformation_mode", "half_pixel");
    // The columns become y1, x1, y2, x2.
    Tensor boxes =
        k.take(c.in(1), k.array(new int[] {1, 0, 3, 2}), 1)
            .times(c.number("spatial_scale"))
            .minus(half ? 0.5 : 0);
    Tensor starts = boxes.get(":, :2");
    Tensor sizes = boxes.get(":, 2:").minus(starts);
    Tensor steps = (half ? sizes : k.maximum(sizes, 1)).div(k.array(bins, boxes.dtype()));
    long ratio = c.integer("sampling_ratio");
    long[] samples =
        ratio > 0
            ? Dims.make((int) steps.size(), i -> ratio)
            : c.run.read(Value.of(k.maximum(k.ceil(steps), 1))).longs();
    Map<List<Long>, List<Long>> groups =
        LongStream.range(0, Dims.dim(boxes, 0))
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> List.of(samples[2 * i.intValue()], samples[2 * i.intValue() + 1]),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Tensor> parts =
        new ArrayList<>(
            List.of(k.zeros(Shape.of(0, bins[0], bins[1], Dims.dim(x, -1)), x.dtype())));
    groups.forEach(
        (counts, members) -> {
          Tensor rows = k.array(members.stream().mapToLong(Long::longValue).toArray());
          List<List<Tap>> axes = new ArrayList<>();
          for (int i = 0; i < 2; i++) {
            // The axes are the region, and then a bin and a sample for y and for x.
            Tensor inBins =
                Dims.positions(k, bins[i], 1 + 2 * i, 5)
                    .cast(boxes.dtype())
                    .plus(
                        Dims.positions(k, counts.get(i), 2 + 2 * i, 5)
                            .cast(boxes.dtype())
                            .plus(0.5)
                            .div(counts.get(i)));
            Tensor at =
                Dims.extended(starts.get(rows, i), 5)
                    .plus(inBins.times(Dims.extended(steps.get(rows, i), 5)));
            long length = Dims.dim(x, i + 1);
            axes.add(
                linear(k.clip(at, 0, length - 1)).stream()
                    .map(
                        tap -> new Tap(tap.index, zeroOutside(tap.weight, at, -1, (double) length)))
                    .toList());
          }
          Stream<Tensor> corners =
              corners(x, Dims.extended(c.in(2).get(rows).cast(DType.INT64), 5), axes);
          int[] inBin = {2, 4};
          parts.add(
              c.is("mode", "avg")
                  ? k.mean(corners.reduce(Tensor::plus).orElseThrow(), inBin)
                  : k.max(corners.reduce(k::maximum).orElseThrow(), inBin));
        });
    Tensor order =
        k.array(
            groups.values().stream().flatMap(List::stream).mapToLong(Long::longValue).toArray());
    return IMAGES.wrap(k.take(k.concatenate(parts), k.argsort(order), 0));
  }
}
