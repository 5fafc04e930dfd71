package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.PadMode;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Operators that reshape, join, cut and pad. */
final class Shaping {
  private Shaping() {}

  static void addTo(Table t) {
    t.addStructural("Identity", "input", c -> List.of(c.value(0)));
    t.addStructural(
        "Transpose",
        "data; perm",
        c -> {
          int rank = c.value(0).rank();
          return List.of(
              c.value(0)
                  .transposed(
                      c.k,
                      Layout.of(
                          Dims.ints(
                              c.has("perm")
                                  ? c.ints("perm")
                                  : Dims.make(rank, i -> rank - 1 - i)))));
        });
    t.add(
        "Reshape",
        "data #shape; allowzero",
        c -> {
          long[] dims = c.ints("shape");
          Arrays.setAll(
              dims, i -> dims[i] == 0 && !c.flag("allowzero") ? c.value(0).dim(i) : dims[i]);
          return c.in(0).reshape(dims);
        });
    t.add(
        "Flatten",
        "input; axis=1",
        c -> {
          long[] dims = c.value(0).dims();
          int axis = c.integer("axis") == dims.length ? dims.length : c.axis("axis");
          return c.in(0)
              .reshape(Dims.product(dims, 0, axis), Dims.product(dims, axis, dims.length));
        });
    t.add(
        "Squeeze",
        "data #axes?; axes",
        c ->
            c.has("axes") && c.ints("axes").length > 0
                ? c.k.squeeze(c.in(0), Dims.ints(c.ints("axes")))
                : c.k.squeeze(c.in(0)));
    t.add(
        "Unsqueeze", "data #axes?; axes", c -> c.k.expandDims(c.in(0), Dims.ints(c.ints("axes"))));
    t.add(
        "Expand",
        "input #shape",
        c -> {
          long[] own = c.value(0).dims();
          long[] given = c.ints("shape");
          long[] dims = Dims.join(Dims.make(Math.max(0, own.length - given.length), i -> 1), given);
          int first = dims.length - own.length;
          Arrays.setAll(dims, i -> i >= first && dims[i] == 1 ? own[i - first] : dims[i]);
          return c.k.broadcastTo(c.in(0), dims);
        });
    t.add(
        "Tile", "input #repeats", c -> c.k.tile(c.in(0), c.ints("repeats", c.value(0).rank(), 1)));
    addJoinsAndCuts(t);
  }

  private static void addJoinsAndCuts(Table t) {
    t.addLaidOut("Concat", "inputs*; axis!", c -> concatenate(c.k, c.values(0), c.integer("axis")));
    t.addSeveral(
        "Split",
        "input #split?; axis=0 split num_outputs; *",
        c -> {
          Dims.require(
              c.integer("num_outputs", c.outputs()) == c.outputs(),
              "num_outputs is not the number of its outputs");
          long length = c.value(0).dim(c.axis("axis"));
          long each = (length + c.outputs() - 1) / c.outputs();
          return split(
              c,
              c.has("split") && c.ints("split").length > 0
                  ? c.ints("split", c.outputs(), 0)
                  : Dims.make(c.outputs(), i -> Math.max(0, Math.min(each, length - i * each))));
        });
    t.addLaidOut("Slice", "data #starts? #ends? #axes? #steps?; starts ends axes", Shaping::slice);
    t.addLaidOut(
        "Pad",
        "data #pads? #constant_value? #axes?; mode=constant|reflect|edge|wrap pads value",
        Shaping::pad);
    t.add(
        "CenterCropPad",
        "input_data #shape; axes",
        c -> {
          Layout plain = Layout.plain(c.value(0).rank());
          int[] axes = plain.axes(axes(c, plain.rank()));
          long[] wanted = c.ints("shape", axes.length, 0);
          long[] growth = new long[plain.rank()];
          IntStream.range(0, axes.length)
              .forEach(i -> growth[axes[i]] = wanted[i] - c.value(0).dim(axes[i]));
          return Dims.padded(
              c.in(0),
              Dims.make(growth.length, i -> growth[i] / 2),
              Dims.make(growth.length, i -> growth[i] - growth[i] / 2),
              PadMode.CONSTANT,
              null);
        });
    Layout images = Layout.channelsLast(4);
    t.addLaidOut(
        "SpaceToDepth",
        "input; blocksize!",
        c -> images.wrap(blocks(c, "n (h i) (w j) c -> n h w (i j c)")));
    t.addLaidOut(
        "DepthToSpace",
        "input; blocksize! mode=DCR|CRD",
        c ->
            images.wrap(
                blocks(
                    c,
                    "n h w "
                        + (c.is("mode", "DCR") ? "(i j c)" : "(c i j)")
                        + " -> n (h i) (w j) c")));
    t.add(
        "Trilu",
        "input #k?; upper=1",
        c ->
            c.flag("upper")
                ? c.k.triu(c.in(0), c.integer("k", 0))
                : c.k.tril(c.in(0), c.integer("k", 0)));
  }

  /** The axes that a node names, or else the first so many. */
  static long[] axes(Call c, int count) {
    return c.has("axes") ? c.ints("axes") : Dims.range(0, count);
  }

  static Value concatenate(Backend k, List<Value> parts, long axis) {
    Layout layout =
        parts.stream()
            .max(Comparator.comparingLong(Value::size))
            .orElseThrow(() -> new IllegalArgumentException("there is nothing to join"))
            .layout();
    Dims.require(parts.stream().allMatch(part -> part.rank() == layout.rank()), "the ranks differ");
    // As in ONNX Runtime, an empty cache need not match in its other axes.
    List<Value> filled = parts.stream().filter(part -> part.dim(axis) > 0).toList();
    return layout.wrap(
        k.concatenate(
            (filled.isEmpty() ? parts : filled)
                .stream().map(part -> part.tensor(k, layout)).toList(),
            layout.axis(axis)));
  }

  static List<Value> split(Call c, long[] lengths) {
    Layout layout = c.value(0).layout();
    Dims.require(
        Arrays.stream(lengths).allMatch(length -> length >= 0)
            && Arrays.stream(lengths).sum() == c.value(0).dim(c.axis("axis")),
        "the parts do not add up to the axis");
    long[] ends = Arrays.copyOf(lengths, Math.max(0, lengths.length - 1));
    Arrays.parallelPrefix(ends, Long::sum);
    return c.k.split(c.value(0).tensor(c.k, layout), ends, layout.axis(c.axis("axis"))).stream()
        .limit(lengths.length)
        .map(layout::wrap)
        .toList();
  }

  private static Value slice(Call c) {
    Layout layout = c.value(0).layout();
    long[] starts = c.ints("starts");
    long[] ends = c.ints("ends", starts.length, 0);
    long[] steps = c.ints("steps", starts.length, 1);
    long[] axes = axes(c, starts.length);
    Object[] key = new Object[layout.rank()];
    Arrays.fill(key, Span.all());
    for (int i = 0; i < starts.length; i++) {
      long length = c.value(0).dim(axes[i]);
      long start = starts[i] < 0 ? starts[i] + length : starts[i];
      long end = ends[i] < 0 ? ends[i] + length : ends[i];
      long step = Math.max(-length - 1, Math.min(length + 1, steps[i]));
      key[layout.axis(axes[i])] =
          new Span(
              Math.max(0, Math.min(length, start)),
              step < 0 && end < 0 ? null : Math.max(0, Math.min(length, end)),
              step);
    }
    return layout.wrap(c.value(0).tensor(c.k, layout).get(key));
  }

  private static Value pad(Call c) {
    Layout layout = c.value(0).layout();
    int[] axes = layout.axes(axes(c, layout.rank()));
    long[] pads = c.ints("pads", 2 * axes.length, 0);
    long[] before = new long[layout.rank()];
    long[] after = new long[layout.rank()];
    for (int i = 0; i < axes.length; i++) {
      before[axes[i]] = pads[i];
      after[axes[i]] = pads[axes.length + i];
    }
    PadMode mode = PadMode.valueOf(c.text("mode").toUpperCase(Locale.ROOT));
    Object fill =
        mode != PadMode.CONSTANT
            ? null
            : c.has("constant_value") && c.value("constant_value").size() > 0
                ? c.in("constant_value").reshape()
                : c.has("value") ? c.number("value") : null;
    Tensor x = c.value(0).tensor(c.k, layout);
    if (mode != PadMode.CONSTANT) {
      // What is cropped is not reflected.
      x = Dims.padded(x, atMostZero(before), atMostZero(after), mode, null);
      Arrays.setAll(before, i -> Math.max(0, before[i]));
      Arrays.setAll(after, i -> Math.max(0, after[i]));
    }
    return layout.wrap(Dims.padded(x, before, after, mode, fill));
  }

  private static long[] atMostZero(long[] pads) {
    return Dims.make(pads.length, i -> Math.min(0, pads[i]));
  }

  private static Tensor blocks(Call c, String pattern) {
    long size = c.positive("blocksize");
    return c.k.rearrange(
        c.value(0).tensor(c.k, Layout.channelsLast(4)), pattern, Map.of("i", size, "j", size));
  }
}
