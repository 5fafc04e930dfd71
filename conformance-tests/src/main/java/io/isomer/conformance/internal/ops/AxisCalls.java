package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Random arguments for reductions, searches and sorts. */
final class AxisCalls {
  private AxisCalls() {}

  static List<@Nullable Object> overAxes(Draw d) {
    HostTensor x = input(d);
    return arguments(x, d.oneIn(4) ? null : d.axes(x.type().rank()));
  }

  static List<@Nullable Object> alongAxis(Draw d) {
    HostTensor x = input(d);
    return arguments(x, d.oneIn(4) ? null : d.axis(x.type().rank()));
  }

  static List<@Nullable Object> reduction(Draw d) {
    return followedBy(overAxes(d), d.maybe(d.oneIn(2)));
  }

  static List<@Nullable Object> prod(Draw d) {
    return followedBy(reduction(d), d.seldom(d.dtype()));
  }

  static List<@Nullable Object> extreme(Draw d) {
    return followedBy(reduction(d), d.seldom(d.number(d.computedDtype())));
  }

  static List<@Nullable Object> search(Draw d) {
    return followedBy(alongAxis(d), d.maybe(d.oneIn(2)));
  }

  static List<@Nullable Object> cumsum(Draw d) {
    return followedBy(alongAxis(d), d.seldom(d.dtype()));
  }

  static List<@Nullable Object> topK(Draw d) {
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
