package io.isomer.onnx.internal.ops;

import static io.isomer.onnx.internal.ops.Catalog.MICROSOFT;

import io.isomer.Backend;
import io.isomer.ConvOptions;
import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Call;
import io.isomer.onnx.internal.graph.Layout;
import io.isomer.onnx.internal.graph.Table;
import io.isomer.onnx.internal.graph.Value;

/** Convolutions. They run with channels last, and their results stay so. */
final class Convolutions {
  static final String SIGNATURE = "; group=1" + Window.SIGNATURE;

  private Convolutions() {}

  static void addTo(Table t) {
    t.addLaidOut("Conv", "X W B?" + SIGNATURE, Convolutions::biased);
    t.addLaidOut(
        MICROSOFT + "FusedConv",
        "X W B? Z?" + SIGNATURE + " activation_params" + Activations.MERGED + "|Clip",
        Convolutions::biased);
    t.addLaidOut(
        "ConvTranspose",
        "X W B?" + SIGNATURE + " output_padding output_shape",
        Convolutions::transposed);
    t.add(
        "Col2Im",
        "input #image_shape #block_shape; dilations pads strides",
        Convolutions::columnsToImage);
  }

  private static Value biased(Call c) {
    Layout layout = Layout.channelsLast(c.value(0).rank());
    Tensor y = Dims.plus(convolve(c, c.value(0), c.value(1)), c.inOrNull("B"));
    if (c.has("activation")) {
      y =
          Activations.merged(
              c,
              c.has("Z") ? y.plus(c.value("Z").tensor(c.k, layout)) : y,
              c.has("activation_params") ? c.numbers("activation_params") : new double[0]);
    }
    return layout.wrap(y);
  }

  /** The result has its channels last. */
  static Tensor convolve(Call c, Value input, Value weights) {
    Window window = new Window(c, Window.spatial(input), Window.spatial(weights));
    Dims.require(
        input.dim(1) == weights.dim(1) * c.positive("group"),
        "the input's channels are not the weights' times the groups");
    Tensor x = input.tensor(c.k, Layout.channelsLast(input.rank()));
    ConvOptions options =
        ConvOptions.defaults()
            .withStrides(Dims.ints(window.strides))
            .withDilationRate(Dims.ints(window.dilations));
    Tensor kernel = weights.tensor(c.k, Layout.kernel(input.rank()));
    return window.isSame()
        ? c.k.conv(x, kernel, options.withPadding(Padding.SAME))
        : c.k.conv(window.padded(x, 0), kernel, options);
  }

  private static Value transposed(Call c) {
    long[] lengths = Window.spatial(c.value(0));
    int rank = lengths.length;
    Window window = new Window(c, lengths, Window.spatial(c.value(1)));
    Layout layout = Layout.channelsLast(rank + 2);
    Tensor whole =
        spread(
            c,
            window,
            c.value(0).tensor(c.k, layout),
            c.value(1).tensor(c.k, Layout.kernel(rank + 2)));
    long[] more = c.ints("output_padding", rank, 0);
    long[] before = window.before;
    long[] after = window.after;
    if (c.has("output_shape") || c.text("auto_pad").startsWith("SAME")) {
      long[] wanted =
          c.has("output_shape")
              ? c.ints("output_shape")
              : Dims.make(rank, i -> lengths[i] * window.strides[i]);
      for (int i = 0; i < rank; i++) {
        long excess = Dims.dim(whole, i + 1) + more[i] - wanted[wanted.length - rank + i];
        before[i] = Math.max(0, c.is("auto_pad", "SAME_UPPER") ? excess / 2 : excess - excess / 2);
        after[i] = excess - before[i];
      }
    }
    return layout.wrap(
        Dims.plus(
            Window.padded(
                whole,
                Dims.make(rank, i -> -before[i]),
                Dims.make(rank, i -> more[i] - after[i]),
                0),
            c.inOrNull("B")));
  }

  /** A transposed convolution without any padding. */
  private static Tensor spread(Call c, Window window, Tensor x, Tensor kernel) {
    Backend k = c.k;
    int rank = window.rank;
    int groups = c.positive("group");
    ConvOptions options = ConvOptions.defaults().withDilationRate(Dims.ints(window.dilations));
    if (groups == 1) {
      return k.convTranspose(
          x, kernel, options.withStrides(Dims.ints(window.strides)), new int[] {0});
    }
    // Only conv has groups: it runs the flipped kernel over the input with zeros in between.
    Tensor spaced = x;
    for (int axis = 1; axis <= rank; axis++) {
      long[] dims = Dims.of(spaced);
      dims[axis] *= window.strides[axis - 1];
      spaced =
          Dims.resized(k.expandDims(spaced, axis + 1), axis + 1, window.strides[axis - 1])
              .reshape(dims);
    }
    long filters = Dims.dim(kernel, -2);
    long channels = Dims.dim(kernel, -1) / groups;
    Tensor regrouped =
        k.swapaxes(
                kernel.reshape(Dims.join(window.sizes, new long[] {filters, groups, channels})),
                rank,
                rank + 2)
            .reshape(Dims.join(window.sizes, new long[] {channels, groups * filters}));
    return k.conv(
        Window.padded(
            spaced,
            Dims.make(rank, i -> window.reach(i) - 1),
            Dims.make(rank, i -> window.reach(i) - window.strides[i]),
            0),
        k.flip(regrouped, Dims.ints(Dims.range(0, rank))),
        options);
  }

  /** Each element is added to the pixel that it would have been taken from. */
  private static Tensor columnsToImage(Call c) {
    Backend k = c.k;
    long[] image = c.ints("image_shape");
    long pixels = Dims.product(image, 0, image.length);
    Window window = new Window(c, image, c.ints("block_shape"));
    Tensor numbers =
        k.arange(pixels, DType.INT64).reshape(Dims.join(new long[] {1}, image, new long[] {1}));
    Tensor targets = k.stack(window.taps(window.padded(numbers, pixels))).reshape(-1);
    Tensor sums =
        k.segmentSum(k.transpose(c.in(0).reshape(-1, targets.size())), targets, pixels + 1);
    return k.transpose(sums.get(Span.to(pixels)))
        .reshape(Dims.join(new long[] {c.value(0).dim(0), -1}, image));
  }
}
