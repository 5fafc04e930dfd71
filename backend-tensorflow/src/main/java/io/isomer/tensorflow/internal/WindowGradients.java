package io.isomer.tensorflow.internal;

import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;

/** The gradient kernels of convolution and pooling. */
final class WindowGradients {
  private WindowGradients() {}

  /**
   * They take what the forward kernel takes, but no dilation. Which of equals cuDNN chooses is not
   * stated.
   */
  static boolean hasKernel(Operation gradient, Device device) {
    return gradient.attributes(Attributes.Window.class).dilations().stream()
            .allMatch(rate -> rate == 1)
        && Layers.hasKernel(forward(gradient))
        && !(device.gpu() && gradient.code() == OpCode.MAX_POOL_GRADIENT);
  }

  /** The op that this is a gradient of. */
  static Operation forward(Operation gradient) {
    TensorType result = gradient.result();
    Attributes window = gradient.attributes();
    return switch (gradient.code()) {
      case CONV_INPUT_GRADIENT ->
          new Operation(OpCode.CONV, List.of(result, gradient.input(1)), gradient.input(0), window);
      case CONV_KERNEL_GRADIENT ->
          new Operation(OpCode.CONV, List.of(gradient.input(0), result), gradient.input(1), window);
      case MAX_POOL_GRADIENT ->
          new Operation(OpCode.MAX_POOL, List.of(result), gradient.input(1), window);
      default -> new Operation(OpCode.AVERAGE_POOL, List.of(result), gradient.input(0), window);
    };
  }

  static Node run(Node[] inputs, Operation gradient) {
    Attributes.Window window = gradient.attributes(Attributes.Window.class);
    KernelBuilder builder = inputs[0].builder();
    TensorType result = gradient.result();
    OpCode code = gradient.code();
    Operation forward = forward(gradient);
    Node first = planar(inputs[0], gradient.input(0));
    Node last =
        inputs.length == 1
            ? first
            : code == OpCode.CONV_INPUT_GRADIENT
                ? Layers.asWeights(inputs[1], forward)
                : planar(inputs[1], gradient.input(1));
    long[] dims = code == OpCode.CONV_KERNEL_GRADIENT ? Layers.weights(forward) : planar(result);
    Node shape = builder.ints(Arrays.stream(dims).mapToInt(Math::toIntExact).toArray());
    Node planar =
        switch (code) {
          case CONV_INPUT_GRADIENT ->
              Layers.windowed(
                      OneDnn.convolution(kernel(forward, "Input"), forward, shape, last, first),
                      window)
                  .run(result.dtype());
          case CONV_KERNEL_GRADIENT ->
              Layers.windowed(
                      OneDnn.convolution(kernel(forward, "Filter"), forward, first, shape, last),
                      window)
                  .run();
          case MAX_POOL_GRADIENT -> ofMaxPool(first, last, window);
          default ->
              Layers.pooling(builder.kernel("AvgPoolGrad", shape, first), window)
                  .run(result.dtype());
        };
    return Arrays.equals(dims, result.dims()) ? planar : planar.reshape(result.dims());
  }

  private static String kernel(Operation conv, String of) {
    return conv.result().rank() == 5
        ? "Conv3DBackprop" + of + "V2"
        : (Layers.isDepthwise(conv) ? "DepthwiseConv2dNative" : "Conv2D") + "Backprop" + of;
  }

  private static Node ofMaxPool(Node x, Node cotangent, Attributes.Window window) {
    KernelBuilder builder = x.builder();
    // The kernel finds the maxima again, and takes only the shape of its second input.
    BinaryOperator<Node> plain =
        (numbers, slopes) ->
            Layers.pooling(builder.kernel("MaxPoolGrad", numbers, slopes, slopes), window).run();
    // It does not handle NaN, so the windows that hold one go apart.
    Supplier<Node> careful =
        () -> {
          Node isNaN = x.test("IsNan");
          Node holdsNaN = Layers.anyInWindow(isNaN, window);
          return plain
              .apply(x, holdsNaN.select(x.real(0), cotangent))
              .apply(
                  "AddV2",
                  plain.apply(isNaN.convert(x.dtype()), holdsNaN.select(cotangent, x.real(0))));
        };
    if (!builder.takesShortcuts() || !OneDnn.pools(x)) {
      return builder.shortcut(
          () -> Layers.isAboveLowest(x), () -> plain.apply(x, cotangent), careful);
    }
    List<Node> pooled = OneDnn.maxPool(x, window);
    return builder.choose(
        Layers.isAboveLowest(x),
        () -> OneDnn.maxPoolGradient(x, pooled, cotangent, window),
        careful);
  }

  private static Node planar(Node x, TensorType type) {
    return type.rank() == 3 ? x.reshape(planar(type)) : x;
  }

  /** One spatial axis is two, of which the first has length 1. */
  private static long[] planar(TensorType type) {
    return type.rank() > 3 ? type.dims() : new long[] {type.dim(0), 1, type.dim(1), type.dim(2)};
  }
}
