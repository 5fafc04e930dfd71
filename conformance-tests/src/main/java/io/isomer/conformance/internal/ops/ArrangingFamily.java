package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.tensors;
import static io.isomer.conformance.internal.ops.Parameter.text;

import io.isomer.Backend;
import io.isomer.DataFormat;
import io.isomer.GridOrder;
import io.isomer.Tensor;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The rows that rearrange tensors by way of the layout operations. */
final class ArrangingFamily extends Family {
  private static final String SECTIONS = "indices_or_sections";

  ArrangingFamily() {
    moves();
    blocks();
    joins();
    smooth(
        "copy",
        "ravel",
        "fliplr",
        "flipud",
        "moveaxis",
        "roll",
        "rot90",
        "repeat",
        "diagonal",
        "diag",
        "diagflat",
        "extract_sequences",
        "space_to_depth",
        "depth_to_space",
        "append",
        "hstack",
        "vstack",
        "dstack",
        "unstack",
        "array_split",
        "meshgrid",
        "rearrange",
        "hsplit",
        "vsplit",
        "dsplit");
  }

  private void moves() {
    unary("copy", Bounds.BITS, s -> arguments(s.any(s.m, s.n)), Backend::copy);
    unary("ravel", Bounds.BITS, s -> arguments(s.any(s.m, s.n)), Backend::ravel);
    unary("fliplr", Bounds.BITS, s -> arguments(s.any(s.m, s.n, s.p)), Backend::fliplr);
    unary("flipud", Bounds.BITS, s -> arguments(s.any(s.m, s.n)), Backend::flipud);
    row(
        "moveaxis",
        List.of(X, integers("source"), integers("destination")),
        Bounds.BITS,
        s ->
            arguments(
                s.any(s.m, s.n, s.p),
                s.d.permutation(3).subList(0, 2),
                s.d.permutation(3).subList(0, 2)),
        (k, a) -> k.moveaxis(a.x(), a.int32s("source"), a.int32s("destination")));
    row(
        "roll",
        List.of(X, integers("shift"), integers("axis").optional()),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n), s.d.between(-9, 9), s.d.maybe(s.d.axes(2))),
        (k, a) -> k.roll(a.x(), a.int64s("shift"), a.axes()));
    row(
        "rot90",
        List.of(data("array"), integer("k").or(1), integers("axes").or(List.of(0, 1))),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n, s.p), s.d.between(-4, 4), s.d.permutation(3).subList(0, 2)),
        (k, a) -> k.rot90(a.x(), a.int32("k"), a.int32s("axes")));
    row(
        "repeat",
        List.of(X, data("repeats"), integer("axis").optional()),
        Bounds.BITS,
        s ->
            arguments(
                s.any(s.m, s.n),
                s.d.oneIn(2) ? s.d.between(0, 3) : s.whole(0, 3, s.n),
                s.d.oneIn(5) ? null : 1),
        (k, a) ->
            a.get("repeats") instanceof Number
                ? k.repeat(a.x(), a.int64("repeats"), a.axis())
                : k.repeat(a.x(), a.tensor("repeats"), a.axis()));
    row(
        "diagonal",
        List.of(X, integer("offset").or(0), integer("axis1").or(0), integer("axis2").or(1)),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n, s.p), s.d.between(-2, 2), s.d.maybe(-1)),
        (k, a) -> k.diagonal(a.x(), a.int64("offset"), a.int32("axis1"), a.int32("axis2")));
    row(
        "diag",
        List.of(X, integer("k").or(0)),
        Bounds.BITS,
        s -> arguments(s.d.oneIn(2) ? s.any(s.m) : s.any(s.m, s.n), s.d.between(-2, 2)),
        (k, a) -> k.diag(a.x(), a.int64("k")));
    row(
        "diagflat",
        List.of(X, integer("k").or(0)),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n), s.d.between(-2, 2)),
        (k, a) -> k.diagflat(a.x(), a.int64("k")));
    row(
        "extract_sequences",
        List.of(X, integer("sequence_length"), integer("sequence_stride")),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n + 4L), s.p, s.d.between(1, 3)),
        (k, a) ->
            k.extractSequences(a.x(), a.int64("sequence_length"), a.int64("sequence_stride")));
  }

  private void blocks() {
    row(
        "space_to_depth",
        List.of(X, integer("block_size"), choice("data_format", DataFormat.CHANNELS_LAST)),
        Bounds.BITS,
        s -> arguments(s.any(s.m, 2L * s.n, 4, 2L * s.p), 2, s.option(DataFormat.class)),
        (k, a) ->
            k.spaceToDepth(
                a.x(), a.int32("block_size"), a.choice("data_format", DataFormat.class)));
    row(
        "depth_to_space",
        List.of(X, integer("block_size"), choice("data_format", DataFormat.CHANNELS_LAST)),
        Bounds.BITS,
        s -> arguments(s.any(s.m, 4, s.n, 4L * s.p), 2, s.option(DataFormat.class)),
        (k, a) ->
            k.depthToSpace(
                a.x(), a.int32("block_size"), a.choice("data_format", DataFormat.class)));
    row(
        "rearrange",
        List.of(data("tensor"), text("pattern"), Parameter.LENGTHS),
        Bounds.BITS,
        s ->
            arguments(
                s.any(s.m, 2L * s.n, s.p),
                s.d.pick(List.of("a (h w) c -> w (c h) a", "... (w h) c -> (h ...) 1 c w")),
                Map.of("h", 2)),
        (k, a) -> k.rearrange(a.x(), a.text("pattern"), a.lengths()));
  }

  private void joins() {
    row(
        "append",
        List.of(data("x1"), data("x2"), integer("axis").optional()),
        Bounds.CONVERTED,
        s -> arguments(s.any(s.m, s.n), s.any(s.p, s.n), s.d.maybe(0)),
        (k, a) -> k.append(a.x(), a.tensor("x2"), a.axis()));
    row(
        "hstack",
        List.of(tensors("xs")),
        Bounds.CONVERTED,
        s -> arguments(List.of(s.any(s.m, s.n), s.any(s.m, s.p))),
        (k, a) -> k.hstack(a.tensors("xs")));
    row(
        "vstack",
        List.of(tensors("xs")),
        Bounds.CONVERTED,
        s -> arguments(List.of(s.any(s.m, s.n), s.any(s.n))),
        (k, a) -> k.vstack(a.tensors("xs")));
    row(
        "dstack",
        List.of(tensors("xs")),
        Bounds.CONVERTED,
        s -> arguments(List.of(s.any(s.m, s.n), s.any(s.m, s.n, s.p))),
        (k, a) -> k.dstack(a.tensors("xs")));
    row(
        "unstack",
        List.of(X, integer("num").optional(), integer("axis").or(0)),
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n), null, s.d.axis(2)),
        ArrangingFamily::unstack);
    splitting(
        "array_split",
        List.of(integer("axis").or(0)),
        (k, a) -> k.arraySplit(a.x(), a.int32(SECTIONS), a.int32("axis")),
        (k, a) -> k.split(a.x(), a.int64s(SECTIONS), a.int32("axis")));
    splitting(
        "hsplit",
        List.of(),
        (k, a) -> k.hsplit(a.x(), a.int32(SECTIONS)),
        (k, a) -> k.hsplit(a.x(), a.int64s(SECTIONS)));
    splitting(
        "vsplit",
        List.of(),
        (k, a) -> k.vsplit(a.x(), a.int32(SECTIONS)),
        (k, a) -> k.vsplit(a.x(), a.int64s(SECTIONS)));
    splitting(
        "dsplit",
        List.of(),
        (k, a) -> k.dsplit(a.x(), a.int32(SECTIONS)),
        (k, a) -> k.dsplit(a.x(), a.int64s(SECTIONS)));
    row(
        "meshgrid",
        List.of(tensors("x"), choice("indexing", GridOrder.XY)),
        Bounds.BITS,
        s -> arguments(List.of(s.any(s.m), s.any(s.n), s.any(s.p)), s.option(GridOrder.class)),
        (k, a) -> k.meshgrid(a.tensors("x"), a.choice("indexing", GridOrder.class)));
  }

  private void splitting(
      String name,
      List<Parameter> more,
      BiFunction<Backend, Arguments, Object> equal,
      BiFunction<Backend, Arguments, Object> atIndices) {
    row(
        name,
        Stream.concat(Stream.of(X, integers(SECTIONS)), more.stream()).toList(),
        Bounds.BITS,
        s -> arguments(s.any(2L * s.m, 4, 2L * s.n), s.d.oneIn(2) ? 2 : list(1, s.p)),
        (k, a) -> (a.get(SECTIONS) instanceof List ? atIndices : equal).apply(k, a));
  }

  /** Java has no need of the count, which Keras takes for shapes that it does not know. */
  private static Object unstack(Backend k, Arguments a) {
    List<Tensor> slices = k.unstack(a.x(), a.int32("axis"));
    if (a.has("num") && a.int64("num") != slices.size()) {
      throw new IllegalArgumentException("unstack: num must be " + slices.size());
    }
    return slices;
  }
}
