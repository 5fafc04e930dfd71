package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Parameter.absent;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;
import static io.isomer.conformance.internal.ops.Parameter.numbers;

import io.isomer.SearchSide;
import io.isomer.UniqueOptions;
import java.util.List;

/** The rows that find and count values. */
final class SearchFamily extends Family {
  SearchFamily() {
    searches();
    counts();
    smooth("bincount");
  }

  private void searches() {
    row(
        "searchsorted",
        List.of(data("sorted_sequence"), data("values"), choice("side", SearchSide.LEFT)),
        Bounds.EXACT,
        s -> arguments(s.wild(s.d.length()), s.wild(s.m, s.n), s.option(SearchSide.class)),
        (k, a) -> k.searchsorted(a.x(), a.tensor("values"), a.choice("side", SearchSide.class)));
    row(
        "digitize",
        List.of(X, data("bins")),
        Bounds.EXACT,
        s -> arguments(s.wild(s.m, s.n), s.wild(s.p)),
        (k, a) -> k.digitize(a.x(), a.tensor("bins")));
    row(
        "isin",
        List.of(data("x1"), data("x2"), flag("assume_unique").or(false), flag("invert").or(false)),
        Bounds.EXACT,
        s -> arguments(s.wild(s.m, s.n), s.wild(s.d.length()), null, s.d.maybe(true)),
        (k, a) -> k.isin(a.x(), a.tensor("x2"), a.flag("invert")));
    row(
        "argpartition",
        List.of(X, integer("kth"), integer("axis").or(-1).orNull()),
        Bounds.EXACT,
        s -> arguments(s.wild(s.m, s.n), s.d.axis(s.n)),
        (k, a) -> k.argpartition(a.x(), a.int64("kth"), a.axis()));
    row(
        "in_top_k",
        List.of(data("targets"), data("predictions"), integer("k")),
        Bounds.EXACT,
        s -> arguments(s.whole(0, s.n - 1, s.m), s.wild(s.m, s.n), s.p),
        (k, a) -> k.inTopK(a.x(), a.tensor("predictions"), a.int32("k")));
    row("nonzero", List.of(X), Bounds.EXACT, Sample::elements, (k, a) -> k.nonzero(a.x()));
    row(
        "unravel_index",
        List.of(data("indices"), integers("shape")),
        Bounds.EXACT,
        s -> arguments(s.d.indices((long) s.m * s.n, s.p), list(s.m, s.n)),
        (k, a) -> k.unravelIndex(a.x(), a.int64s("shape")));
  }

  private void counts() {
    row(
        "bincount",
        List.of(X, data("weights").optional(), integer("minlength").or(0), absent("sparse")),
        MeasuredBounds.WHOLE,
        s -> arguments(s.whole(0, 5, s.m, s.n), s.d.maybe(s.tame(s.m, s.n)), s.d.maybe(2 * s.p)),
        (k, a) -> k.bincount(a.x(), a.optionalTensor("weights"), a.int64("minlength")));
    row(
        "histogram",
        List.of(X, integer("bins").or(10), numbers("range").optional()),
        Bounds.ANY_ZERO,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.p), s.d.maybe(List.of(-1.5, 2.0))),
        (k, a) -> k.histogram(a.x(), a.int32("bins"), a.ifGiven("range", a::reals)));
    row(
        "unique",
        List.of(
            X,
            flag("sorted").or(true),
            flag("return_index").or(false),
            flag("return_inverse").or(false),
            flag("return_counts").or(false),
            integer("axis").optional(),
            integer("size").optional(),
            number("fill_value").optional()),
        Bounds.ANY_ZERO,
        s ->
            arguments(
                s.wild(s.m + 3L, s.n),
                null,
                s.d.maybe(true),
                s.d.maybe(true),
                s.d.maybe(true),
                s.d.maybe(0),
                s.d.maybe(s.p),
                s.d.maybe(1)),
        (k, a) ->
            alone(
                k.unique(
                    a.x(),
                    UniqueOptions.defaults()
                        .withIndex(a.flag("return_index"))
                        .withInverse(a.flag("return_inverse"))
                        .withCounts(a.flag("return_counts"))
                        .withAxis(a.axis())
                        .withSize(a.ifGiven("size", a::int64))
                        .withFillValue(a.ifGiven("fill_value", a::number)))));
  }
}
