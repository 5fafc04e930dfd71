package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.DType;
import io.isomer.ScatterReduction;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows for the operations that send values to places, and their random arguments. */
final class ScatterFamily extends Family {

  ScatterFamily() {
    op("scatter", SumBounds.scattered(a -> a.x().size(), "values"), ScatterFamily::drawScatter);
    op("scatter_update", updateBound(), ScatterFamily::drawUpdate);
    op(
        "segment_sum",
        SumBounds.scattered(a -> a.tensor("segment_ids").size(), "data"),
        ScatterFamily::drawSegments);
    smooth("scatter", "scatter_update", "segment_sum");
  }

  private static Bound updateBound() {
    Bound sum =
        SumBounds.scattered(a -> 1.0 + (double) a.tensor("indices").size(), "inputs", "updates");
    return new Bound(
        "exact, but for the sign of a zero; add: the sum bound; mul: as prod",
        sum.terms(),
        (call, p, flushing) -> {
          Object reduction = call.arguments().optional("reduction");
          if (reduction == ScatterReduction.MUL) {
            return SumBounds.product(
                call,
                List.of("inputs", "updates"),
                logarithms ->
                    call.backend()
                        .scatterUpdate(
                            logarithms.get(0),
                            call.arguments().tensor("indices"),
                            logarithms.get(1),
                            ScatterReduction.ADD));
          }
          return reduction == ScatterReduction.ADD
              ? sum.formula().of(call, p, flushing)
              : Tolerance.within(0, 0);
        });
  }

  static List<@Nullable Object> drawScatter(Draw d) {
    long[] dims = d.shortShape(d.between(1, 3));
    HostTensor indices = places(d, dims);
    return arguments(indices, values(d, d.computedDtype(), dims, indices), list(dims));
  }

  static List<@Nullable Object> drawUpdate(Draw d) {
    HostTensor x = d.tensor(d.computedDtype(), d.shortShape(d.between(1, 3)));
    HostTensor indices = places(d, x.type().dims());
    return arguments(
        x,
        indices,
        values(d, d.partner(x.dtype()), x.type().dims(), indices),
        d.oneIn(3) ? null : d.pick(List.of(ScatterReduction.values())));
  }

  static List<@Nullable Object> drawSegments(Draw d) {
    int rows = Math.min(d.length(), 5000);
    int segments = d.dim();
    HostTensor ids =
        HostTensor.ofParts(
            TensorType.of(d.oneIn(2) ? DType.INT32 : DType.INT64, rows + (d.invalid() ? 1 : 0)),
            i -> d.between(-1, segments - 1));
    return arguments(
        d.oneIn(2) ? d.tensor(d.computedDtype(), rows) : d.tensor(d.computedDtype(), rows, d.dim()),
        ids,
        d.maybe(segments - (d.invalid() ? 1 : 0)));
  }

  private static HostTensor places(Draw d, long[] dims) {
    int depth = d.between(1, dims.length);
    long shortest = Arrays.stream(dims, 0, depth).min().orElseThrow();
    return d.oneIn(4)
        ? d.indices(shortest, d.dim(), d.dim(), depth)
        : d.indices(shortest, d.oneIn(8) ? d.vectorLength() : d.dim(), depth);
  }

  private static HostTensor values(Draw d, DType dtype, long[] target, HostTensor indices) {
    long[] dims =
        LongStream.concat(
                Arrays.stream(indices.type().dims(), 0, indices.type().rank() - 1),
                Arrays.stream(target).skip(indices.type().dim(-1)))
            .toArray();
    return d.tensor(dtype, d.oneIn(6) ? d.broadcastable(dims) : dims);
  }
}
