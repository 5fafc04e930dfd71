package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.tensors;
import static io.isomer.conformance.internal.ops.Parameter.text;

import io.isomer.Backend;
import io.isomer.CorrelateMode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows for the products that are composed. */
final class ProductFamily extends Family {
  ProductFamily() {
    products();
    smooth(
        "einsum",
        "dot",
        "inner",
        "vdot",
        "outer",
        "kron",
        "tensordot",
        "cross",
        "correlate",
        "cdist",
        "trace");
  }

  private void products() {
    row(
        "einsum",
        List.of(text("subscripts"), tensors("operands")),
        MeasuredBounds.WHOLE,
        ProductFamily::drawEinsum,
        (k, a) -> k.einsum(a.text("subscripts"), a.tensors("operands")));
    row(
        "dot",
        List.of(data("x1"), data("x2")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.oneIn(3) ? s.tame(s.n) : s.tame(2, s.n, s.p)),
        (k, a) -> k.dot(a.x(), a.tensor("x2")));
    row(
        "inner",
        List.of(data("x1"), data("x2")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.tame(s.p, s.n)),
        (k, a) -> k.inner(a.x(), a.tensor("x2")));
    row(
        "vdot",
        List.of(data("x1"), data("x2")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.tame(s.n, s.m)),
        (k, a) -> k.vdot(a.x(), a.tensor("x2")));
    row(
        "outer",
        List.of(data("x1"), data("x2")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.tame(s.p)),
        (k, a) -> k.outer(a.x(), a.tensor("x2")));
    row(
        "kron",
        List.of(data("x1"), data("x2")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.oneIn(2) ? s.tame(s.p) : s.tame(2, s.p)),
        (k, a) -> k.kron(a.x(), a.tensor("x2")));
    row(
        "tensordot",
        List.of(data("x1"), data("x2"), Parameter.widths("axes").or(2)),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.n, s.p),
                s.tame(s.n, s.p, s.m),
                s.d.maybe(List.of(List.of(0, 2), List.of(-1, 1)))),
        ProductFamily::tensordot);
    row(
        "cross",
        List.of(
            data("x1"),
            data("x2"),
            integer("axisa").or(-1),
            integer("axisb").or(-1),
            integer("axisc").or(-1),
            integer("axis").optional()),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.d.between(2, 3)),
                s.tame(s.d.between(2, 3), s.m),
                null,
                0,
                s.d.maybe(0)),
        (k, a) ->
            k.cross(a.x(), a.tensor("x2"), axis(a, "axisa"), axis(a, "axisb"), axis(a, "axisc")));
    row(
        "correlate",
        List.of(data("x1"), data("x2"), choice("mode", CorrelateMode.VALID)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2L * s.m), s.tame(s.n), s.option(CorrelateMode.class)),
        (k, a) -> k.correlate(a.x(), a.tensor("x2"), a.choice("mode", CorrelateMode.class)));
    row(
        "cdist",
        List.of(X, data("y")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2, s.m, s.p), s.tame(s.n, s.p)),
        (k, a) -> k.cdist(a.x(), a.tensor("y")));
    row(
        "trace",
        List.of(X, integer("offset").or(0), integer("axis1").or(0), integer("axis2").or(1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n, s.p), s.d.between(-1, 1), s.d.maybe(-1)),
        (k, a) -> k.trace(a.x(), a.int64("offset"), a.int32("axis1"), a.int32("axis2")));
  }

  private static int axis(Arguments a, String name) {
    return a.int32(a.has("axis") ? "axis" : name);
  }

  private static Object tensordot(Backend k, Arguments a) {
    if (!(a.get("axes") instanceof List<?> both)) {
      return k.tensordot(a.x(), a.tensor("x2"), a.int32("axes"));
    }
    if (both.size() != 2) {
      throw new IllegalArgumentException("tensordot: axes must be a number, or two lists");
    }
    return k.tensordot(
        a.x(), a.tensor("x2"), a.int32s("axes", both.get(0)), a.int32s("axes", both.get(1)));
  }

  /** Up to three operands, with letters repeated, summed and kept at random. */
  private static List<@Nullable Object> drawEinsum(Sample s) {
    long[] lengths = {s.m, s.n, s.p, 2};
    List<String> terms =
        IntStream.range(0, s.d.between(1, 3))
            .mapToObj(
                i ->
                    IntStream.range(0, s.d.between(0, 3))
                        .mapToObj(j -> Character.toString('a' + s.d.between(0, 3)))
                        .collect(Collectors.joining()))
            .toList();
    String kept =
        Stream.of("c", "a", "d", "b")
            .filter(letter -> String.join("", terms).contains(letter) && s.d.oneIn(2))
            .collect(Collectors.joining());
    return arguments(
        String.join(",", terms) + (s.d.oneIn(4) ? "" : "->" + kept),
        terms.stream()
            .map(term -> s.tame(term.chars().mapToLong(letter -> lengths[letter - 'a']).toArray()))
            .toList());
  }
}
