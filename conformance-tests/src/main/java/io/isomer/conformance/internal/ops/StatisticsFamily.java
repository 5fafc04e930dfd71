package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

import io.isomer.DType;
import io.isomer.QuantileMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for statistics, and for the reductions that skip NaN. */
final class StatisticsFamily extends Family {
  StatisticsFamily() {
    reductions();
    quantiles();
    skippingNaN();
    segments();
    smooth(
        "amax",
        "amin",
        "ptp",
        "std",
        "median",
        "moments",
        "average",
        "cumprod",
        "diff",
        "trapezoid",
        "corrcoef",
        "quantile",
        "percentile",
        "nanquantile",
        "nanpercentile",
        "nansum",
        "nanprod",
        "nanmax",
        "nanmin",
        "nanmean",
        "nanvar",
        "nanstd",
        "nanmedian",
        "nancumsum",
        "nancumprod",
        "segment_max",
        "segment_min",
        "segment_prod");
  }

  private void reductions() {
    row("amax", Bounds.ANY_ZERO, Sample::wildReduction);
    row("amin", Bounds.ANY_ZERO, Sample::wildReduction);
    row("ptp", Bounds.ANY_ZERO, Sample::wildReduction);
    row("std", MeasuredBounds.WHOLE, Sample::reduction);
    row("median", MeasuredBounds.WHOLE, Sample::reduction);
    row(
        "moments",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n, s.p), s.d.axes(3), s.d.maybe(true)));
    row("count_nonzero", Bounds.EXACT, s -> ReductionFamily.drawOverAxes(s.d));
    row(
        "average",
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.n),
                1,
                s.d.maybe(s.d.oneIn(2) ? s.positive(s.n) : s.positive(s.m, s.n))));
    row("cumprod", MeasuredBounds.WHOLE, StatisticsFamily::drawRunning);
    row(
        "diff",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n + 2L), s.d.between(0, 3), s.d.maybe(0)));
    row(
        "trapezoid",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.tame(s.n)), s.d.maybe(0.5)));
    row("corrcoef", MeasuredBounds.WHOLE, s -> arguments(s.tame(s.m, s.n + 3L)));
  }

  private void quantiles() {
    row("quantile", MeasuredBounds.WHOLE, s -> drawQuantile(s, 1));
    row("percentile", MeasuredBounds.WHOLE, s -> drawQuantile(s, 100));
    row("nanquantile", MeasuredBounds.WHOLE, s -> drawQuantile(s, 1));
    row("nanpercentile", MeasuredBounds.WHOLE, s -> drawQuantile(s, 100));
  }

  private void skippingNaN() {
    row("nansum", MeasuredBounds.WHOLE, Sample::reduction);
    row("nanprod", MeasuredBounds.WHOLE, Sample::reduction);
    row("nanmax", Bounds.ANY_ZERO, Sample::wildReduction);
    row("nanmin", Bounds.ANY_ZERO, Sample::wildReduction);
    row("nanmean", MeasuredBounds.WHOLE, Sample::reduction);
    row("nanvar", MeasuredBounds.WHOLE, Sample::reduction);
    row("nanstd", MeasuredBounds.WHOLE, Sample::reduction);
    row("nanmedian", MeasuredBounds.WHOLE, Sample::reduction);
    row("nanargmax", Bounds.EXACT, s -> ReductionFamily.drawSearch(s.d));
    row("nanargmin", Bounds.EXACT, s -> ReductionFamily.drawSearch(s.d));
    row("nancumsum", MeasuredBounds.WHOLE, StatisticsFamily::drawRunning);
    row("nancumprod", MeasuredBounds.WHOLE, StatisticsFamily::drawRunning);
  }

  private void segments() {
    row(
        "segment_max",
        Bounds.ANY_ZERO,
        s -> arguments(s.tame(s.m + 2L, s.n), s.whole(-1, s.p - 1, s.m + 2L), s.d.maybe(s.p + 1)));
    row(
        "segment_min",
        Bounds.ANY_ZERO,
        s -> arguments(s.tame(s.m + 2L, s.n), s.whole(-1, s.p - 1, s.m + 2L), s.d.maybe(s.p + 1)));
    row(
        "segment_prod",
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m + 2L, s.n), s.whole(-1, s.p - 1, s.m + 2L), s.d.maybe(s.p + 1)));
  }

  private static List<@Nullable Object> drawRunning(Sample s) {
    return arguments(s.gappy(s.m, s.n), s.d.maybe(s.d.axis(2)), s.d.seldom(DType.FLOAT64));
  }

  private static List<@Nullable Object> drawQuantile(Sample s, int whole) {
    // No share of these falls on a place, or halfway, where rounding would decide.
    return arguments(
        s.gappy(s.m, s.n, s.p),
        whole * s.d.pick(List.of(0.0, 0.137, 0.611, 1.0)),
        s.d.maybe(s.d.axes(3)),
        s.option(QuantileMethod.class),
        s.d.maybe(true));
  }
}
