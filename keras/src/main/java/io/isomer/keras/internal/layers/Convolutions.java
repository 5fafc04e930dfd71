package io.isomer.keras.internal.layers;

import io.isomer.ConvOptions;
import io.isomer.Padding;
import io.isomer.Tensor;
import io.isomer.keras.Call;
import io.isomer.keras.Config;
import io.isomer.keras.internal.Dims;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Table;
import java.util.Arrays;
import java.util.function.BiFunction;

/** The convolutions, in one to three dimensions. */
final class Convolutions {
  static final String WINDOW =
      " kernel_size strides=1 padding=valid dilation_rate=1" + Layout.OPTION;

  /** Keras 2 wrote the options of Conv2D for its subclasses too. */
  private static final String DEPTHWISE =
      WINDOW
          + " depth_multiplier=1 activation=linear use_bias=true @depthwise=glorot_uniform @bias=zeros"
          + " !groups=1 ~kernel_initializer !kernel_regularizer=null !kernel_constraint=null";

  private Convolutions() {}

  static void addTo(Table<Kind> table) {
    for (int rank = 1; rank <= 3; rank++) {
      table.add(
          "Conv" + rank + "D",
          "filters groups=1" + WINDOW + CoreLayers.AFFINE,
          kind(rank, Convolutions::conv));
      table.add(
          "Conv" + rank + "DTranspose",
          "filters output_padding=null !groups=1" + WINDOW + CoreLayers.AFFINE,
          kind(rank, Convolutions::transposed));
      if (rank < 3) {
        table.add("DepthwiseConv" + rank + "D", DEPTHWISE, kind(rank, Convolutions::depthwise));
        table.add(
            "SeparableConv" + rank + "D",
            "filters @pointwise=glorot_uniform" + DEPTHWISE,
            kind(rank, Convolutions::separable));
      }
    }
  }

  private static Kind kind(int rank, BiFunction<Call, Layout, Tensor> product) {
    return Kind.dropsMask(
        call -> {
          Layout layout = Layout.of(call.config(), rank);
          return CoreLayers.finish(call, product.apply(call, layout), layout.channelAxis());
        });
  }

  static ConvOptions options(Config c, Layout layout) {
    int[] strides = c.integers("strides", layout.rank());
    int[] rates = c.integers("dilation_rate", layout.rank());
    if (Arrays.stream(strides).anyMatch(n -> n > 1) && Arrays.stream(rates).anyMatch(n -> n > 1)) {
      throw c.invalid("strides", "1 if there is a dilation_rate, as in Keras");
    }
    return ConvOptions.defaults()
        .withStrides(strides)
        .withDilationRate(rates)
        .withPadding(c.choice("padding", Padding.class))
        .withDataFormat(layout.format());
  }

  static long[] kernelShape(Config c, Layout layout, long from, long to) {
    return Dims.join(Dims.longs(c.integers("kernel_size", layout.rank())), from, to);
  }

  private static Tensor conv(Call call, Layout layout) {
    Config c = call.config();
    Tensor x = layout.input(call);
    long channels = Dims.dim(x, layout.channelAxis());
    if (channels % c.positive("groups") != 0) {
      throw c.invalid("groups", "a divisor of the " + channels + " channels");
    }
    Tensor kernel =
        call.weight(
            "kernel",
            kernelShape(c, layout, channels / c.integer("groups"), c.positive("filters")));
    if (layout.rank() == 1 && c.text("padding").equalsIgnoreCase("causal")) {
      x =
          layout.pad(
              x, new long[] {c.integers("dilation_rate", 1)[0] * (Dims.dim(kernel, 0) - 1), 0});
      c = c.with("padding", "valid");
    }
    if (channels > 1 && c.integer("groups") == channels && layout.rank() < 3) {
      // One group for each channel is a depthwise convolution, which has faster kernels.
      return call.backend()
          .depthwiseConv(
              x, kernel.reshape(kernelShape(c, layout, channels, -1)), options(c, layout));
    }
    return call.backend().conv(x, kernel, options(c, layout));
  }

  private static Tensor transposed(Call call, Layout layout) {
    Config c = call.config();
    Tensor x = layout.input(call);
    Tensor kernel =
        call.weight(
            "kernel",
            kernelShape(c, layout, c.positive("filters"), Dims.dim(x, layout.channelAxis())));
    return call.backend()
        .convTranspose(
            x,
            kernel,
            options(c, layout),
            c.has("output_padding") ? c.integers("output_padding", layout.rank()) : null);
  }

  private static Tensor depthwise(Call call, Layout layout) {
    Config c = call.config();
    Tensor x = layout.input(call);
    long[] shape =
        kernelShape(c, layout, Dims.dim(x, layout.channelAxis()), c.positive("depth_multiplier"));
    return call.backend()
        .depthwiseConv(x, call.weight("depthwise_kernel", shape), options(c, layout));
  }

  private static Tensor separable(Call call, Layout layout) {
    Tensor y = depthwise(call, layout);
    Config c = call.config().with("kernel_size", 1);
    long[] shape = kernelShape(c, layout, Dims.dim(y, layout.channelAxis()), c.positive("filters"));
    return call.backend()
        .conv(
            y,
            call.weight("pointwise_kernel", shape),
            ConvOptions.defaults().withDataFormat(layout.format()));
  }
}
