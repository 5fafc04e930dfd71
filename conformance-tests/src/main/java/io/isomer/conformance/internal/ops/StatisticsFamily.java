package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.choice;
import static io.isomer.conformance.internal.ops.Parameter.data;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;

import io.isomer.Backend;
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
    reduction("amax", Bounds.ANY_ZERO, Sample::wildReduction, Backend::amax);
    reduction("amin", Bounds.ANY_ZERO, Sample::wildReduction, Backend::amin);
    reduction("ptp", Bounds.ANY_ZERO, Sample::wildReduction, Backend::ptp);
    reduction("std", MeasuredBounds.WHOLE, Sample::reduction, Backend::std);
    reduction("median", MeasuredBounds.WHOLE, Sample::reduction, Backend::median);
    row(
        "moments",
        List.of(
            X,
            integers("axes").optional(),
            flag("keepdims").or(false),
            flag("synchronized").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n, s.p), s.d.axes(3), s.d.maybe(true)),
        (k, a) -> k.moments(a.x(), a.ifGiven("axes", a::int32s), a.flag("keepdims")));
    row(
        "count_nonzero",
        List.of(X, integers("axis").optional()),
        Bounds.EXACT,
        s -> ReductionFamily.drawOverAxes(s.d),
        (k, a) -> k.countNonzero(a.x(), a.axes()));
    row(
        "average",
        List.of(X, integers("axis").optional(), data("weights").optional()),
        MeasuredBounds.WHOLE,
        s ->
            arguments(
                s.tame(s.m, s.n),
                1,
                s.d.maybe(s.d.oneIn(2) ? s.positive(s.n) : s.positive(s.m, s.n))),
        (k, a) -> k.average(a.x(), a.axes(), a.optionalTensor("weights")));
    row(
        "cumprod",
        List.of(X, integer("axis").optional(), DTYPE),
        MeasuredBounds.WHOLE,
        StatisticsFamily::drawRunning,
        (k, a) -> k.cumprod(a.x(), a.axis(), a.dtype()));
    row(
        "diff",
        List.of(data("a"), integer("n").or(1), integer("axis").or(-1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n + 2L), s.d.between(0, 3), s.d.maybe(0)),
        (k, a) -> k.diff(a.x(), a.int32("n"), a.int32("axis")));
    row(
        "trapezoid",
        List.of(data("y"), data("x").optional(), number("dx").or(1.0), integer("axis").or(-1)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m, s.n), s.d.maybe(s.tame(s.n)), s.d.maybe(0.5)),
        (k, a) -> k.trapezoid(a.x(), a.optionalTensor("x"), a.real("dx"), a.int32("axis")));
    unary(
        "corrcoef", MeasuredBounds.WHOLE, s -> arguments(s.tame(s.m, s.n + 3L)), Backend::corrcoef);
  }

  private void quantiles() {
    row(
        "quantile",
        List.of(
            X,
            data("q"),
            integers("axis").optional(),
            choice("method", QuantileMethod.LINEAR),
            flag("keepdims").or(false)),
        MeasuredBounds.WHOLE,
        s -> drawQuantile(s, 1),
        (k, a) ->
            k.quantile(
                a.x(),
                a.tensor("q"),
                a.axes(),
                a.choice("method", QuantileMethod.class),
                a.flag("keepdims")));
    row(
        "percentile",
        List.of(
            X,
            data("q"),
            integers("axis").optional(),
            choice("method", QuantileMethod.LINEAR),
            flag("keepdims").or(false)),
        MeasuredBounds.WHOLE,
        s -> drawQuantile(s, 100),
        (k, a) ->
            k.percentile(
                a.x(),
                a.tensor("q"),
                a.axes(),
                a.choice("method", QuantileMethod.class),
                a.flag("keepdims")));
    row(
        "nanquantile",
        List.of(
            X,
            data("q"),
            integers("axis").optional(),
            choice("method", QuantileMethod.LINEAR),
            flag("keepdims").or(false)),
        MeasuredBounds.WHOLE,
        s -> drawQuantile(s, 1),
        (k, a) ->
            k.nanquantile(
                a.x(),
                a.tensor("q"),
                a.axes(),
                a.choice("method", QuantileMethod.class),
                a.flag("keepdims")));
    row(
        "nanpercentile",
        List.of(
            X,
            data("q"),
            integers("axis").optional(),
            choice("method", QuantileMethod.LINEAR),
            flag("keepdims").or(false)),
        MeasuredBounds.WHOLE,
        s -> drawQuantile(s, 100),
        (k, a) ->
            k.nanpercentile(
                a.x(),
                a.tensor("q"),
                a.axes(),
                a.choice("method", QuantileMethod.class),
                a.flag("keepdims")));
  }

  private void skippingNaN() {
    reduction("nansum", MeasuredBounds.WHOLE, Sample::reduction, Backend::nansum);
    reduction("nanprod", MeasuredBounds.WHOLE, Sample::reduction, Backend::nanprod);
    reduction("nanmax", Bounds.ANY_ZERO, Sample::wildReduction, Backend::nanmax);
    reduction("nanmin", Bounds.ANY_ZERO, Sample::wildReduction, Backend::nanmin);
    reduction("nanmean", MeasuredBounds.WHOLE, Sample::reduction, Backend::nanmean);
    reduction("nanvar", MeasuredBounds.WHOLE, Sample::reduction, Backend::nanvar);
    reduction("nanstd", MeasuredBounds.WHOLE, Sample::reduction, Backend::nanstd);
    reduction("nanmedian", MeasuredBounds.WHOLE, Sample::reduction, Backend::nanmedian);
    row(
        "nanargmax",
        List.of(X, integer("axis").optional(), flag("keepdims").or(false)),
        Bounds.EXACT,
        s -> ReductionFamily.drawSearch(s.d),
        (k, a) -> k.nanargmax(a.x(), a.axis(), a.flag("keepdims")));
    row(
        "nanargmin",
        List.of(X, integer("axis").optional(), flag("keepdims").or(false)),
        Bounds.EXACT,
        s -> ReductionFamily.drawSearch(s.d),
        (k, a) -> k.nanargmin(a.x(), a.axis(), a.flag("keepdims")));
    row(
        "nancumsum",
        List.of(X, integer("axis").optional(), DTYPE),
        MeasuredBounds.WHOLE,
        StatisticsFamily::drawRunning,
        (k, a) -> k.nancumsum(a.x(), a.axis(), a.dtype()));
    row(
        "nancumprod",
        List.of(X, integer("axis").optional(), DTYPE),
        MeasuredBounds.WHOLE,
        StatisticsFamily::drawRunning,
        (k, a) -> k.nancumprod(a.x(), a.axis(), a.dtype()));
  }

  private void segments() {
    row(
        "segment_max",
        List.of(
            data("data"),
            data("segment_ids"),
            integer("num_segments").optional(),
            flag("sorted").or(false)),
        Bounds.ANY_ZERO,
        s -> arguments(s.tame(s.m + 2L, s.n), s.whole(-1, s.p - 1, s.m + 2L), s.d.maybe(s.p + 1)),
        (k, a) ->
            k.segmentMax(a.x(), a.tensor("segment_ids"), a.ifGiven("num_segments", a::int64)));
    row(
        "segment_min",
        List.of(
            data("data"),
            data("segment_ids"),
            integer("num_segments").optional(),
            flag("sorted").or(false)),
        Bounds.ANY_ZERO,
        s -> arguments(s.tame(s.m + 2L, s.n), s.whole(-1, s.p - 1, s.m + 2L), s.d.maybe(s.p + 1)),
        (k, a) ->
            k.segmentMin(a.x(), a.tensor("segment_ids"), a.ifGiven("num_segments", a::int64)));
    row(
        "segment_prod",
        List.of(
            data("data"),
            data("segment_ids"),
            integer("num_segments").optional(),
            flag("sorted").or(false)),
        MeasuredBounds.WHOLE,
        s -> arguments(s.tame(s.m + 2L, s.n), s.whole(-1, s.p - 1, s.m + 2L), s.d.maybe(s.p + 1)),
        (k, a) ->
            k.segmentProd(a.x(), a.tensor("segment_ids"), a.ifGiven("num_segments", a::int64)));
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
