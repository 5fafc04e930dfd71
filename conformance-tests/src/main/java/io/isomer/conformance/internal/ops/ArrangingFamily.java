package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.DataFormat;
import io.isomer.GridOrder;
import java.util.List;
import java.util.Map;

/** The rows that rearrange tensors by way of the layout operations. */
final class ArrangingFamily extends Family {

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
    row("copy", Bounds.BITS, s -> arguments(s.any(s.m, s.n)));
    row("ravel", Bounds.BITS, s -> arguments(s.any(s.m, s.n)));
    row("fliplr", Bounds.BITS, s -> arguments(s.any(s.m, s.n, s.p)));
    row("flipud", Bounds.BITS, s -> arguments(s.any(s.m, s.n)));
    row(
        "moveaxis",
        Bounds.BITS,
        s ->
            arguments(
                s.any(s.m, s.n, s.p),
                s.d.permutation(3).subList(0, 2),
                s.d.permutation(3).subList(0, 2)));
    row(
        "roll",
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n), s.d.between(-9, 9), s.d.maybe(s.d.axes(2))));
    row(
        "rot90",
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n, s.p), s.d.between(-4, 4), s.d.permutation(3).subList(0, 2)));
    row(
        "repeat",
        Bounds.BITS,
        s ->
            arguments(
                s.any(s.m, s.n),
                s.d.oneIn(2) ? s.d.between(0, 3) : s.whole(0, 3, s.n),
                s.d.oneIn(5) ? null : 1));
    row(
        "diagonal",
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n, s.p), s.d.between(-2, 2), s.d.maybe(-1)));
    row(
        "diag",
        Bounds.BITS,
        s -> arguments(s.d.oneIn(2) ? s.any(s.m) : s.any(s.m, s.n), s.d.between(-2, 2)));
    row("diagflat", Bounds.BITS, s -> arguments(s.any(s.m, s.n), s.d.between(-2, 2)));
    row(
        "extract_sequences",
        Bounds.BITS,
        s -> arguments(s.any(s.m, s.n + 4L), s.p, s.d.between(1, 3)));
  }

  private void blocks() {
    row(
        "space_to_depth",
        Bounds.BITS,
        s -> arguments(s.any(s.m, 2L * s.n, 4, 2L * s.p), 2, s.option(DataFormat.class)));
    row(
        "depth_to_space",
        Bounds.BITS,
        s -> arguments(s.any(s.m, 4, s.n, 4L * s.p), 2, s.option(DataFormat.class)));
    row(
        "rearrange",
        Bounds.BITS,
        s ->
            arguments(
                s.any(s.m, 2L * s.n, s.p),
                s.d.pick(List.of("a (h w) c -> w (c h) a", "... (w h) c -> (h ...) 1 c w")),
                Map.of("h", 2)));
  }

  private void joins() {
    row("append", Bounds.CONVERTED, s -> arguments(s.any(s.m, s.n), s.any(s.p, s.n), s.d.maybe(0)));
    row("hstack", Bounds.CONVERTED, s -> arguments(List.of(s.any(s.m, s.n), s.any(s.m, s.p))));
    row("vstack", Bounds.CONVERTED, s -> arguments(List.of(s.any(s.m, s.n), s.any(s.n))));
    row("dstack", Bounds.CONVERTED, s -> arguments(List.of(s.any(s.m, s.n), s.any(s.m, s.n, s.p))));
    row("unstack", Bounds.BITS, s -> arguments(s.any(s.m, s.n), null, s.d.axis(2)));
    splitting("array_split");
    splitting("hsplit");
    splitting("vsplit");
    splitting("dsplit");
    row(
        "meshgrid",
        Bounds.BITS,
        s -> arguments(List.of(s.any(s.m), s.any(s.n), s.any(s.p)), s.option(GridOrder.class)));
  }

  private void splitting(String name) {
    row(
        name,
        Bounds.BITS,
        s -> arguments(s.any(2L * s.m, 4, 2L * s.n), s.d.oneIn(2) ? 2 : list(1, s.p)));
  }
}
