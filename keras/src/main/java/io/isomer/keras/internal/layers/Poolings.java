package io.isomer.keras.internal.layers;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.PoolOptions;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;

/** The poolings, in one to three dimensions. */
final class Poolings {
  private static final String WINDOW = "pool_size=2 strides=null padding=valid" + Layout.OPTION;
  private static final String GLOBAL = "keepdims=false" + Layout.OPTION;
  private static final String ADAPTIVE = "output_size" + Layout.OPTION;

  private interface Pool {
    Tensor of(Backend k, Config c, Layout layout, Tensor x);
  }

  private Poolings() {}

  static void addTo(Table<Kind> table) {
    for (int rank = 1; rank <= 3; rank++) {
      String name = "Pooling" + rank + "D";
      table.add(
          "Max" + name, WINDOW, kind(rank, (k, c, layout, x) -> k.maxPool(x, options(c, layout))));
      table.add(
          "Average" + name,
          WINDOW,
          kind(rank, (k, c, layout, x) -> k.averagePool(x, options(c, layout))));
      table.add(
          "AdaptiveMax" + name,
          ADAPTIVE,
          kind(
              rank,
              (k, c, layout, x) ->
                  k.adaptiveMaxPool(x, c.integers("output_size", layout.rank()), layout.format())));
      table.add(
          "AdaptiveAverage" + name,
          ADAPTIVE,
          kind(
              rank,
              (k, c, layout, x) ->
                  k.adaptiveAveragePool(
                      x, c.integers("output_size", layout.rank()), layout.format())));
      table.add(
          "GlobalMax" + name,
          GLOBAL,
          kind(rank, (k, c, layout, x) -> k.max(x, layout.spatialAxes(), c.flag("keepdims"))));
      table.add(
          "GlobalAverage" + name,
          GLOBAL,
          rank == 1
              ? Kind.dropsMask(Poolings::averageOverSteps).taking("inputs", "mask")
              : kind(
                  rank, (k, c, layout, x) -> k.mean(x, layout.spatialAxes(), c.flag("keepdims"))));
    }
  }

  private static Kind kind(int rank, Pool pool) {
    return Kind.dropsMask(
        call -> {
          Layout layout = Layout.of(call.config(), rank);
          return pool.of(call.backend(), call.config(), layout, layout.input(call));
        });
  }

  private static PoolOptions options(Config c, Layout layout) {
    return PoolOptions.size(c.integers("pool_size", layout.rank()))
        .withStrides(c.integers(c.has("strides") ? "strides" : "pool_size", layout.rank()))
        .withPadding(c.choice("padding", Padding.class))
        .withDataFormat(layout.format());
  }

  private static Tensor averageOverSteps(Call call) {
    Backend k = call.backend();
    Layout layout = Layout.of(call.config(), 1);
    Tensor x = layout.input(call);
    boolean keepdims = call.config().flag("keepdims");
    Tensor mask = call.mask();
    if (mask == null) {
      return k.mean(x, layout.spatialAxes(), keepdims);
    }
    Tensor seen = k.expandDims(mask.cast(DType.BOOL), layout.channelAxis());
    return k.sum(k.where(seen, x, 0), layout.spatialAxes(), keepdims)
        .div(k.sum(seen.cast(x.dtype()), layout.spatialAxes(), keepdims));
  }
}
