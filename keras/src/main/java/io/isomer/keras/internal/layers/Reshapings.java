package io.isomer.keras.internal.layers;

import io.isomer.DataFormat;
import io.isomer.Interpolation;
import io.isomer.ResizeOptions;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The layers that move elements. */
final class Reshapings {
  private Reshapings() {}

  static void addTo(Table<Kind> table) {
    table.add("Flatten", Layout.OPTION, Kind.dropsMask(Reshapings::flatten));
    table.add("Reshape", "target_shape", Kind.dropsMask(Reshapings::reshape));
    table.add(
        "Permute",
        "dims",
        Kind.dropsMask(
            call ->
                call.backend()
                    .transpose(
                        call.input(),
                        IntStream.concat(
                                IntStream.of(0), Arrays.stream(call.config().integers("dims")))
                            .toArray())));
    table.add(
        "RepeatVector",
        "n",
        Kind.dropsMask(
            call ->
                call.backend()
                    .repeat(
                        call.backend().expandDims(call.input(2, 2), 1),
                        call.config().positive("n"),
                        1)));
    for (int rank = 1; rank <= 3; rank++) {
      table.add(
          "ZeroPadding" + rank + "D",
          "padding=1" + Layout.OPTION,
          spatial(
              rank,
              (call, layout) ->
                  layout.pad(layout.input(call), widths(call.config(), "padding", layout))));
      table.add(
          "Cropping" + rank + "D",
          (rank == 2 ? "cropping=0" : "cropping=1") + Layout.OPTION,
          spatial(
              rank,
              (call, layout) ->
                  layout.crop(layout.input(call), widths(call.config(), "cropping", layout))));
      table.add(
          "UpSampling" + rank + "D",
          (rank == 2 ? "size=2 interpolation=nearest" : "size=2") + Layout.OPTION,
          spatial(rank, Reshapings::upSample));
    }
  }

  static Kind spatial(int rank, BiFunction<Call, Layout, Tensor> formula) {
    return Kind.dropsMask(call -> formula.apply(call, Layout.of(call.config(), rank)));
  }

  private static Tensor flatten(Call call) {
    Tensor x = call.input();
    boolean moves =
        x.rank() > 1 && Layout.of(call.config(), 1).format() == DataFormat.CHANNELS_FIRST;
    return (moves ? call.backend().moveaxis(x, 1, -1) : x)
        .reshape(Dims.dim(x, 0), Dims.product(Dims.between(x, 1, x.rank())));
  }

  private static Tensor reshape(Call call) {
    Tensor x = call.input();
    long[] target = Dims.longs(call.config().integers("target_shape"));
    long rest =
        Dims.product(Dims.between(x, 1, x.rank())) / Math.max(1, Math.abs(Dims.product(target)));
    return x.reshape(
        Dims.join(
            Dims.dim(x, 0), Arrays.stream(target).map(dim -> dim == -1 ? rest : dim).toArray()));
  }

  /** One width for all, one for each axis, or a pair for each. In one dimension, a pair. */
  private static long[][] widths(Config c, String option, Layout layout) {
    List<?> given = layout.rank() == 1 ? Collections.singletonList(c.get(option)) : c.list(option);
    if (given.size() != 1 && given.size() != layout.rank()) {
      throw c.invalid(
          option, "an integer, or one or a pair for each of " + layout.rank() + " axes");
    }
    long[][] widths = new long[layout.rank()][];
    Arrays.setAll(
        widths, i -> Dims.longs(c.with(option, given.get(i % given.size())).integers(option, 2)));
    if (Arrays.stream(widths).flatMapToLong(Arrays::stream).anyMatch(width -> width < 0)) {
      throw c.invalid(option, "0 or more");
    }
    return widths;
  }

  private static Tensor upSample(Call call, Layout layout) {
    Config c = call.config();
    Tensor x = layout.input(call);
    int[] factors = c.integers("size", layout.rank());
    int[] axes = layout.spatialAxes();
    if (c.has("interpolation")
        && c.choice("interpolation", Interpolation.class) != Interpolation.NEAREST) {
      long[] size = {Dims.dim(x, axes[0]) * factors[0], Dims.dim(x, axes[1]) * factors[1]};
      return call.backend()
          .image()
          .resize(
              x,
              size,
              ResizeOptions.defaults()
                  .withInterpolation(c.choice("interpolation", Interpolation.class))
                  .withDataFormat(layout.format()));
    }
    for (int i = 0; i < axes.length; i++) {
      x = call.backend().repeat(x, factors[i], axes[i]);
    }
    return x;
  }
}
