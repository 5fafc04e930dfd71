package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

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
    row("einsum", MeasuredBounds.WHOLE, ProductFamily::drawEinsum);
    row(
        "dot",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.oneIn(3) ? s.tame(s.n) : s.tame(2, s.n, s.p)));
    row("inner", MeasuredBounds.WHOLE, s -> arguments(s.tame(s.m, s.n), s.tame(s.p, s.n)));
    row("vdot", MeasuredBounds.WHOLE, s -> arguments(s.tame(s.m, s.n), s.tame(s.n, s.m)));
    row("outer", MeasuredBounds.WHOLE, s -> arguments(s.tame(s.m, s.n), s.tame(s.p)));
    row(
        "kron",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.oneIn(2) ? s.tame(s.p) : s.tame(2, s.p)));
    row(
        "tensordot",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.n, s.p),
                s.tame(s.n, s.p, s.m),
                s.d.maybe(List.of(List.of(0, 2), List.of(-1, 1)))));
    row(
        "cross",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.d.between(2, 3)),
                s.tame(s.d.between(2, 3), s.m),
                null,
                0,
                s.d.maybe(0)));
    row(
        "correlate",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(2L * s.m), s.tame(s.n), s.option(CorrelateMode.class)));
    row("cdist", MeasuredBounds.WHOLE, s -> arguments(s.tame(2, s.m, s.p), s.tame(s.n, s.p)));
    row(
        "trace",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n, s.p), s.d.between(-1, 1), s.d.maybe(-1)));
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
