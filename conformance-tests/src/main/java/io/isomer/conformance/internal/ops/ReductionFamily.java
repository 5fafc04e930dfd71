package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Parameter.dtype;
import static io.isomer.conformance.internal.ops.Parameter.flag;
import static io.isomer.conformance.internal.ops.Parameter.integer;
import static io.isomer.conformance.internal.ops.Parameter.integers;
import static io.isomer.conformance.internal.ops.Parameter.number;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.TopK;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for reductions, searches and sorts, and their random arguments. */
final class ReductionFamily extends Family {
  ReductionFamily() {
    reduction("sum", SumBounds.SUM, Backend::sum);
    op(
        "prod",
        List.of(X, integers("axis").optional(), flag("keepdims").or(false), DTYPE),
        SumBounds.PRODUCT,
        ReductionFamily::drawProd,
        (k, a) -> k.prod(a.x(), a.axes(), a.keepdims(), a.dtype()));
    reduction("mean", SumBounds.MEAN, Backend::mean);
    reduction("var", SumBounds.VARIANCE, Backend::var);
    op(
        "max",
        List.of(
            X,
            integers("axis").optional(),
            flag("keepdims").or(false),
            number("initial").optional()),
        Bounds.ANY_ZERO,
        ReductionFamily::drawExtreme,
        (k, a) ->
            a.has("initial")
                ? k.max(a.x(), a.axes(), a.keepdims(), a.number("initial"))
                : k.max(a.x(), a.axes(), a.keepdims()));
    op(
        "min",
        List.of(
            X,
            integers("axis").optional(),
            flag("keepdims").or(false),
            number("initial").optional()),
        Bounds.ANY_ZERO,
        ReductionFamily::drawExtreme,
        (k, a) ->
            a.has("initial")
                ? k.min(a.x(), a.axes(), a.keepdims(), a.number("initial"))
                : k.min(a.x(), a.axes(), a.keepdims()));
    reduction("all", Bounds.EXACT, Backend::all);
    reduction("any", Bounds.EXACT, Backend::any);
    reduction("logsumexp", Bounds.LOGSUMEXP, Backend::logsumexp);
    op(
        "argmax",
        List.of(X, integer("axis").optional(), flag("keepdims").or(false)),
        Bounds.EXACT,
        ReductionFamily::drawSearch,
        (k, a) -> k.argmax(a.x(), a.axis(), a.keepdims()));
    op(
        "argmin",
        List.of(X, integer("axis").optional(), flag("keepdims").or(false)),
        Bounds.EXACT,
        ReductionFamily::drawSearch,
        (k, a) -> k.argmin(a.x(), a.axis(), a.keepdims()));
    op(
        "cumsum",
        List.of(X, integer("axis").optional(), DTYPE),
        SumBounds.SUM,
        ReductionFamily::drawCumsum,
        (k, a) -> k.cumsum(a.x(), a.axis(), a.dtype()));
    op(
        "sort",
        List.of(X, integer("axis").or(-1).orNull()),
        Bounds.ANY_ZERO,
        ReductionFamily::drawAlongAxis,
        (k, a) -> k.sort(a.x(), a.axis()));
    op(
        "argsort",
        List.of(X, integer("axis").or(-1).orNull()),
        Bounds.EXACT,
        ReductionFamily::drawAlongAxis,
        (k, a) -> k.argsort(a.x(), a.axis()));
    // A sorted result is a valid answer to sorted=false too.
    op(
        "top_k",
        List.of(X, integer("k"), flag("sorted").or(true)),
        Bounds.ANY_ZERO,
        ReductionFamily::drawTopK,
        (k, a) -> {
          TopK top = k.topK(a.x(), a.int32("k"));
          return List.of(top.values(), top.indices());
        });
    smooth("sum", "prod", "mean", "var", "max", "min", "logsumexp", "cumsum", "sort", "top_k");
  }

  private void reduction(String name, Bound bound, Reduction method) {
    reduction(name, bound, s -> drawReduction(s.d), method);
  }

  static List<@Nullable Object> drawOverAxes(Draw d) {
    HostTensor x = input(d);
    return arguments(x, d.oneIn(4) ? null : d.axes(x.type().rank()));
  }

  static List<@Nullable Object> drawAlongAxis(Draw d) {
    HostTensor x = input(d);
    return arguments(x, d.oneIn(4) ? null : d.axis(x.type().rank()));
  }

  static List<@Nullable Object> drawReduction(Draw d) {
    return followedBy(drawOverAxes(d), d.maybe(d.oneIn(2)));
  }

  static List<@Nullable Object> drawProd(Draw d) {
    return followedBy(drawReduction(d), d.seldom(d.dtype()));
  }

  static List<@Nullable Object> drawExtreme(Draw d) {
    return followedBy(drawReduction(d), d.seldom(d.number(d.computedDtype())));
  }

  static List<@Nullable Object> drawSearch(Draw d) {
    return followedBy(drawAlongAxis(d), d.maybe(d.oneIn(2)));
  }

  static List<@Nullable Object> drawCumsum(Draw d) {
    return followedBy(drawAlongAxis(d), d.seldom(d.dtype()));
  }

  static List<@Nullable Object> drawTopK(Draw d) {
    HostTensor x = d.inputWithAxes(d.computedDtype());
    long length = x.type().rank() == 0 ? 1 : x.type().dim(-1);
    return arguments(x, d.invalid() ? d.pick(List.of(-1L, length + 1)) : d.between(0, length));
  }

  /** Seldom a long axis of one value, along which the roundings of a sum all lean the same way. */
  private static HostTensor input(Draw d) {
    DType dtype = d.computedDtype();
    if (!d.oneIn(80)) {
      return d.input(dtype);
    }
    long[] dims = {d.between(1, 2), d.between(1, 3), d.between(1, 3)};
    dims[d.between(0, 2)] = d.between(1000, 30_000);
    return d.tensor(dtype).gather(dims, i -> 0);
  }

  private static List<@Nullable Object> followedBy(
      List<@Nullable Object> first, @Nullable Object last) {
    List<@Nullable Object> all = new ArrayList<>(first);
    all.add(last);
    return all;
  }
}
