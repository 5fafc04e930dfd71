package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;

import io.isomer.DType;
import io.isomer.DataFormat;
import io.isomer.Padding;
import io.isomer.conformance.internal.data.HostTensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows for the operations that networks are made of, and their random arguments. */
final class LayerFamily extends Family {
  LayerFamily() {
    productsAndActivations();
    windows();
    smooth(
        "matmul",
        "relu",
        "sigmoid",
        "silu",
        "gelu",
        "softmax",
        "log_softmax",
        "layer_normalization",
        "conv",
        "max_pool",
        "average_pool");
  }

  private void productsAndActivations() {
    op("matmul", SumBounds.products(a -> a.x().shape().get(-1)), LayerFamily::drawMatmul);
    op("relu", Bounds.ANY_ZERO, ElementwiseFamily::drawUnary);
    op("sigmoid", Bounds.FUNCTION, ElementwiseFamily::drawUnary);
    op("silu", Bounds.SILU, ElementwiseFamily::drawUnary);
    op("gelu", Bounds.GELU, LayerFamily::drawGelu);
    op("softmax", Bounds.SOFTMAX, ReductionFamily::drawOverAxes);
    op("log_softmax", Bounds.LOG_SOFTMAX, ReductionFamily::drawOverAxes);
    op(
        "layer_normalization",
        MeasuredBounds.unless(a -> !a.flag("rms_scaling"), SumBounds.NORMALIZATION, "rms_scaling"),
        LayerFamily::drawNormalization);
  }

  private void windows() {
    op(
        "conv",
        SumBounds.convolution(
            a -> (double) a.tensor("kernel").size() / a.tensor("kernel").shape().get(-1)),
        LayerFamily::drawConv);
    op("max_pool", Bounds.ANY_ZERO, LayerFamily::drawPool);
    op("average_pool", SumBounds.averages(LayerFamily::windowSize), LayerFamily::drawPool);
  }

  private static double windowSize(Arguments a) {
    int[] size = a.int32s("pool_size");
    return size.length == 1
        ? Math.pow(size[0], a.x().rank() - 2)
        : Arrays.stream(size).asDoubleStream().reduce(1, (p, q) -> p * q);
  }

  static List<@Nullable Object> drawMatmul(Draw d) {
    DType dtype = d.computedDtype();
    long[] sides = d.shortShape(3);
    if (d.oneIn(100)) {
      Arrays.setAll(sides, i -> d.vectorLength());
    } else {
      sides[d.between(0, 2)] = d.length();
    }
    boolean small = Arrays.stream(sides).allMatch(side -> side < 20);
    long[] batch = d.shortShape(!small || d.oneIn(2) ? 0 : d.between(1, 2));
    if (small && d.oneIn(15)) {
      batch = LongStream.range(0, d.between(4, 8)).map(i -> d.between(1, 2)).toArray();
    }
    long inner = sides[1] + (d.invalid() ? 1 : 0);
    long[] left =
        d.oneIn(8) ? new long[] {sides[1]} : joined(d.broadcastable(batch), sides[0], sides[1]);
    long[] right =
        d.oneIn(8) ? new long[] {inner} : joined(d.broadcastable(batch), inner, sides[2]);
    return arguments(d.tensor(dtype, left), d.tensor(d.partner(dtype), right));
  }

  static List<@Nullable Object> drawGelu(Draw d) {
    return arguments(d.input(d.computedDtype()), d.maybe(false));
  }

  static List<@Nullable Object> drawNormalization(Draw d) {
    HostTensor x = d.inputWithAxes(d.computedDtype());
    int rank = x.type().rank();
    List<Integer> axes = d.permutation(rank).subList(0, Math.min(rank, d.between(1, 2)));
    long[] dims =
        axes.stream()
            .mapToInt(axis -> Math.floorMod(axis, rank))
            .sorted()
            .mapToLong(x.type()::dim)
            .toArray();
    return arguments(
        x,
        d.maybe(d.tensor(d.partner(x.dtype()), dims)),
        d.maybe(d.tensor(x.dtype(), d.invalid() ? new long[] {7} : dims)),
        axes,
        d.maybe(d.pick(List.of(1e-3, 1e-5, 1e-12, 0.0))));
  }

  static List<@Nullable Object> drawConv(Draw d) {
    int spatial = d.between(1, 3);
    DType dtype = d.computedDtype();
    DataFormat format = d.pick(List.of(DataFormat.values()));
    int groups = d.oneIn(4) ? d.between(2, 3) : 1;
    long channels = spatial < 3 && d.oneIn(10) ? d.between(7, 17) : d.between(1, 3);
    long filters = (long) groups * (d.oneIn(10) ? d.between(0, 17) : d.between(1, 3));
    HostTensor kernel =
        d.tensor(d.partner(dtype), joined(perAxis(d, spatial, 3), channels, filters));
    HostTensor inputs =
        images(d, dtype, spatial, groups * channels + (d.invalid() ? 1 : 0), format);
    return arguments(
        inputs,
        kernel,
        d.maybe(option(d, spatial)),
        d.maybe(Padding.SAME),
        format,
        d.oneIn(3) ? option(d, spatial) : null);
  }

  static List<@Nullable Object> drawPool(Draw d) {
    int spatial = d.between(1, 3);
    DataFormat format = d.pick(List.of(DataFormat.values()));
    HostTensor inputs =
        images(
            d,
            d.computedDtype(),
            spatial,
            spatial < 3 && d.oneIn(10) ? d.between(7, 17) : d.dim(),
            format);
    return arguments(
        inputs, option(d, spatial), d.maybe(option(d, spatial)), d.maybe(Padding.SAME), format);
  }

  private static HostTensor images(
      Draw d, DType dtype, int spatial, long channels, DataFormat format) {
    long batch = d.oneIn(30) ? 0 : d.between(1, 2);
    long[] sides = perAxis(d, spatial, spatial < 3 && d.oneIn(200) ? 90 : 14 - 3 * spatial);
    return d.tensor(
        dtype,
        format == DataFormat.CHANNELS_FIRST
            ? joined(new long[] {batch, channels}, sides)
            : joined(joined(new long[] {batch}, sides), channels));
  }

  private static Object option(Draw d, int spatial) {
    return d.oneIn(2) ? list(perAxis(d, spatial, 3)) : d.between(d.invalid() ? -1 : 1, 3);
  }

  private static long[] perAxis(Draw d, int spatial, int largest) {
    return LongStream.range(0, spatial)
        .map(i -> d.oneIn(100) ? 0 : d.between(1, largest))
        .toArray();
  }

  private static long[] joined(long[] first, long... rest) {
    return LongStream.concat(Arrays.stream(first), Arrays.stream(rest)).toArray();
  }
}
