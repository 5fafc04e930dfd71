package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.Padding;
import io.isomer.PoolOptions;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Pooling layers. */
final class Poolings {
  static final String WINDOW = "; ceil_mode" + Window.SIGNATURE;

  private Poolings() {}

  static void addTo(Table t) {
    t.addSeveral(
        "MaxPool",
        "X" + WINDOW + " storage_order; 2",
        c -> {
          Layout layout = Layout.channelsLast(c.value(0).rank());
          Tensor x = c.value(0).tensor(c.k, layout);
          Window window = window(c, x);
          return Arrays.<@Nullable Value>asList(
              layout.wrap(max(window, x)), c.wants(1) ? layout.wrap(indices(c, window, x)) : null);
        });
    pool(t, "AveragePool", WINDOW + " count_include_pad", Poolings::average);
    pool(
        t,
        "LpPool",
        WINDOW + " p=2",
        (c, x) -> {
          Window window = window(c, x);
          return norm(
              c,
              x,
              powers ->
                  mean(window, window.padded(powers, 0))
                      .times(Dims.product(window.sizes, 0, window.rank)));
        });
    pool(t, "GlobalAveragePool", "", (c, x) -> c.k.mean(x, spatialAxes(x), true));
    pool(t, "GlobalMaxPool", "", (c, x) -> c.k.max(x, spatialAxes(x), true));
    pool(
        t,
        "GlobalLpPool",
        "; p=2",
        (c, x) -> norm(c, x, powers -> c.k.sum(powers, spatialAxes(x), true)));
    t.add("MaxUnpool", "X #I #output_shape?; kernel_shape! pads strides", Poolings::unpool);
  }

  private static void pool(
      Table t, String name, String attributes, BiFunction<Call, Tensor, Tensor> f) {
    t.addLaidOut(
        name,
        "X" + attributes,
        c -> {
          Layout layout = Layout.channelsLast(c.value(0).rank());
          return layout.wrap(f.apply(c, c.value(0).tensor(c.k, layout)));
        });
  }

  static int[] spatialAxes(Tensor x) {
    return IntStream.range(1, x.rank() - 1).toArray();
  }

  private static Window window(Call c, Tensor x) {
    return new Window(c, Arrays.copyOfRange(Dims.of(x), 1, x.rank() - 1), c.ints("kernel_shape"));
  }

  private static PoolOptions options(Window window) {
    return PoolOptions.size(Dims.ints(window.sizes)).withStrides(Dims.ints(window.strides));
  }

  private static Tensor max(Window window, Tensor x) {
    Backend k = x.backend();
    if (window.isSame() && !window.isDilated()) {
      return k.maxPool(x, options(window).withPadding(Padding.SAME));
    }
    if (window.isDilated()) {
      return window.taps(window.padded(x, Dims.lowest(x.dtype()))).stream()
          .reduce(k::maximum)
          .orElseThrow();
    }
    // A window that reaches the padding has the edge in it too. Backends pool infinities more
    // slowly.
    return k.maxPool(window.padded(x, null), options(window));
  }

  /** Where each largest value is, in the flattened input. */
  private static Tensor indices(Call c, Window window, Tensor x) {
    Backend k = c.k;
    long[] dims = c.value(0).dims();
    int[] order =
        IntStream.range(0, dims.length)
            .map(i -> i < 2 || !c.flag("storage_order") ? i : dims.length + 1 - i)
            .toArray();
    Tensor numbers =
        Layout.of(order)
            .wrap(
                k.arange(x.size(), DType.INT64)
                    .reshape(Dims.make(dims.length, i -> dims[order[i]])))
            .tensor(k, Layout.channelsLast(dims.length));
    Tensor best = k.argmax(k.stack(window.taps(window.padded(x, Dims.lowest(x.dtype())))), 0, true);
    // If padding won, so would the first real element, which has the largest of these.
    Tensor places = k.stack(window.taps(window.padded(numbers, Long.MAX_VALUE)));
    Tensor chosen = k.takeAlongAxis(places, best, 0).get(0);
    return k.where(k.equal(chosen, Long.MAX_VALUE), k.min(places, 0), chosen);
  }

  private static Tensor mean(Window window, Tensor padded) {
    List<Tensor> taps = window.isDilated() ? window.taps(padded) : List.of();
    return taps.isEmpty()
        ? padded.backend().averagePool(padded, options(window))
        : taps.stream().reduce(Tensor::plus).orElseThrow().div(taps.size());
  }

  static Tensor average(Call c, Tensor x) {
    Window window = window(c, x);
    boolean countsPadding = c.flag("count_include_pad");
    if (window.isSame() && !window.isDilated() && !countsPadding) {
      return c.k.averagePool(x, options(window).withPadding(Padding.SAME));
    }
    Tensor means = mean(window, window.padded(x, 0));
    if (!window.isPadded()) {
      return means;
    }
    Tensor ones =
        c.k.ones(
            Shape.of(Dims.make(x.rank(), i -> i == 0 || i == x.rank() - 1 ? 1 : Dims.dim(x, i))),
            x.dtype());
    Tensor counted =
        Window.padded(
            Window.padded(ones, window.before, window.after, countsPadding ? 1 : 0),
            new long[window.rank],
            window.extra,
            0);
    return means.div(mean(window, counted));
  }

  private static Tensor norm(Call c, Tensor x, UnaryOperator<Tensor> sum) {
    return c.k.power(sum.apply(c.k.power(c.k.abs(x), c.number("p"))), 1 / c.number("p"));
  }

  /** The indices are into the shape that the window implies, which output_shape only pads. */
  private static Tensor unpool(Call c) {
    long[] own = c.value(0).dims();
    Window window = new Window(c, Window.spatial(c.value(0)), c.ints("kernel_shape"));
    long[] dims =
        Dims.make(
            own.length,
            i ->
                i < 2
                    ? own[i]
                    : (own[i] - 1) * window.strides[i - 2]
                        + window.sizes[i - 2]
                        - window.before[i - 2]
                        - window.after[i - 2]);
    long[] wanted = c.has("output_shape") ? c.ints("output_shape", dims.length, 0) : dims;
    Tensor y =
        c.k.scatterUpdate(
            c.k.zeros(Shape.of(Dims.product(dims, 0, dims.length)), c.value(0).dtype()),
            c.in(1).reshape(-1, 1),
            c.in(0).reshape(-1));
    return Dims.padded(
        y.reshape(dims),
        new long[dims.length],
        Dims.make(dims.length, i -> wanted[i] - dims[i]),
        PadMode.CONSTANT,
        null);
  }
}
