package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.ScatterReduction;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers and scatters. */
final class Indexing {
  private static final String REDUCTION = " reduction=none|add|mul|max|min";

  private Indexing() {}

  static void addTo(Table t) {
    t.add("Gather", "data #indices; axis=0", c -> c.k.take(c.in(0), c.in(1), c.axis("axis")));
    t.add(
        "GatherElements",
        "data #indices; axis=0",
        c -> {
          int axis = c.axis("axis");
          Object[] reached =
              IntStream.range(0, c.value(0).rank())
                  .mapToObj(i -> i == axis ? Span.all() : Span.to(c.value(1).dim(i)))
                  .toArray();
          return c.k.takeAlongAxis(c.in(0).get(reached), c.in(1), axis);
        });
    t.add(
        "GatherND",
        "data #indices; batch_dims=0",
        c -> {
          Tensor indices = c.in(1);
          List<Tensor> key = new ArrayList<>();
          for (int i = 0; i < c.integer("batch_dims"); i++) {
            key.add(Dims.positions(c.k, Dims.dim(indices, i), i, indices.rank() - 1));
          }
          key.addAll(c.k.unstack(indices, -1));
          return c.in(0).get(key.toArray());
        });
    t.add(
        "ScatterND",
        "data #indices updates;" + REDUCTION,
        c -> c.k.scatterUpdate(c.in(0), c.in(1), c.in(2), reduction(c)));
    t.add(
        "Scatter ScatterElements",
        "data #indices updates; axis=0" + REDUCTION,
        c -> scatterAlong(c.in(0), c.in(1), c.in(2), c.axis("axis"), reduction(c)));
    t.add(
        "TensorScatter",
        "past_cache update #write_indices?; axis=-2 mode=linear|circular",
        c -> {
          Tensor update = c.in(1);
          int axis = c.axis("axis");
          Tensor places = Dims.positions(c.k, Dims.dim(update, axis), axis, axis + 1);
          places = c.has("write_indices") ? places.plus(Dims.along(c.in(2), 0, axis + 1)) : places;
          places = c.is("mode", "circular") ? c.k.mod(places, c.value(0).dim(axis)) : places;
          return scatterAlong(
              c.in(0),
              c.k.broadcastTo(places, Arrays.copyOf(Dims.of(update), axis + 1)),
              update,
              axis,
              null);
        });
    t.add(
        "ReverseSequence",
        "input #sequence_lens; batch_axis=1 time_axis=0",
        c -> {
          int rank = c.value(0).rank();
          Tensor steps =
              Dims.positions(c.k, c.value(0).dim(c.axis("time_axis")), c.axis("time_axis"), rank);
          Tensor lengths = Dims.along(c.in(1), c.axis("batch_axis"), rank);
          return c.k.takeAlongAxis(
              c.in(0),
              c.k.where(c.k.less(steps, lengths), lengths.minus(1).minus(steps), steps),
              c.axis("time_axis"));
        });
  }

  private static @Nullable ScatterReduction reduction(Call c) {
    return c.is("reduction", "none")
        ? null
        : ScatterReduction.valueOf(c.text("reduction").toUpperCase(Locale.ROOT));
  }

  /** Each update goes to its own position, but for one axis. */
  private static Tensor scatterAlong(
      Tensor x, Tensor indices, Tensor updates, int axis, @Nullable ScatterReduction reduction) {
    Backend k = x.backend();
    List<Tensor> coordinates =
        IntStream.range(0, indices.rank())
            .mapToObj(
                i ->
                    i == axis
                        ? indices.cast(DType.INT64)
                        : k.broadcastTo(
                            Dims.positions(k, Dims.dim(indices, i), i, indices.rank()),
                            indices.shape()))
            .toList();
    return k.scatterUpdate(x, k.stack(coordinates, -1), updates, reduction);
  }
}
