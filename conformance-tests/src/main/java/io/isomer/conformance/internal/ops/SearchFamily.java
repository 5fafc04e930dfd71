package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.SearchSide;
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
        Bounds.EXACT,
        s -> arguments(s.wild(s.d.length()), s.wild(s.m, s.n), s.option(SearchSide.class)));
    row("digitize", Bounds.EXACT, s -> arguments(s.wild(s.m, s.n), s.wild(s.p)));
    row(
        "isin",
        Bounds.EXACT,
        s -> arguments(s.wild(s.m, s.n), s.wild(s.d.length()), s.d.maybe(true)));
    row("argpartition", Bounds.EXACT, s -> arguments(s.wild(s.m, s.n), s.d.axis(s.n)));
    row("in_top_k", Bounds.EXACT, s -> arguments(s.whole(0, s.n - 1, s.m), s.wild(s.m, s.n), s.p));
    row("nonzero", Bounds.EXACT, Sample::elements);
    row(
        "unravel_index",
        Bounds.EXACT,
        s -> arguments(s.d.indices((long) s.m * s.n, s.p), list(s.m, s.n)));
  }

  private void counts() {
    row(
        "bincount",
        MeasuredBounds.WHOLE,
        s -> arguments(s.whole(0, 5, s.m, s.n), s.d.maybe(s.tame(s.m, s.n)), s.d.maybe(2 * s.p)));
    row(
        "histogram",
        Bounds.ANY_ZERO,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.p), s.d.maybe(List.of(-1.5, 2.0))));
    row(
        "unique",
        Bounds.ANY_ZERO,
        s ->
            arguments(
                s.wild(s.m + 3L, s.n),
                s.d.maybe(true),
                s.d.maybe(true),
                s.d.maybe(true),
                s.d.maybe(0),
                s.d.maybe(s.p),
                s.d.maybe(1)));
  }
}
