package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows for reductions, searches and sorts, and their random arguments. */
final class ReductionFamily extends Family {
  ReductionFamily() {
    row("sum", SumBounds.SUM, s -> drawReduction(s.d));
    op("prod", SumBounds.PRODUCT, ReductionFamily::drawProd);
    row("mean", SumBounds.MEAN, s -> drawReduction(s.d));
    row("var", SumBounds.VARIANCE, s -> drawReduction(s.d));
    op("max", Bounds.ANY_ZERO, ReductionFamily::drawExtreme);
    op("min", Bounds.ANY_ZERO, ReductionFamily::drawExtreme);
    row("all", Bounds.EXACT, s -> drawReduction(s.d));
    row("any", Bounds.EXACT, s -> drawReduction(s.d));
    row("logsumexp", Bounds.LOGSUMEXP, s -> drawReduction(s.d));
    op("argmax", Bounds.EXACT, ReductionFamily::drawSearch);
    op("argmin", Bounds.EXACT, ReductionFamily::drawSearch);
    op("cumsum", SumBounds.SUM, ReductionFamily::drawCumsum);
    op("sort", Bounds.ANY_ZERO, ReductionFamily::drawAlongAxis);
    op("argsort", Bounds.EXACT, ReductionFamily::drawAlongAxis);
    op("top_k", Bounds.ANY_ZERO, ReductionFamily::drawTopK);
    smooth("sum", "prod", "mean", "var", "max", "min", "logsumexp", "cumsum", "sort", "top_k");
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
