package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/**
 * oneDNN's float32 kernels for products and windows, which beat TensorFlow's own on all but the
 * smallest work.
 */
final class OneDnn {
  // Below these, preparing a kernel costs more than it saves: in products of elements, and in
  // elements.
  private static final long MIN_PRODUCTS = 1 << 14;
  private static final long MIN_IN_A_BATCH = 1 << 21;
  private static final long MIN_CONVOLVED = 1 << 18;
  private static final long MIN_POOLED = 1 << 14;

  private OneDnn() {}

  static Launch product(String kernel, Operation operation, Node a, Node b) {
    long least = kernel.equals("MatMul") ? MIN_PRODUCTS : MIN_IN_A_BATCH;
    return suits(a, Layers.products(operation), least)
        ? launch("_Mkl" + kernel, a, b)
        : a.builder().kernel(kernel, a, b);
  }

  /** A convolution or one of its gradients. */
  static Launch convolution(String kernel, Operation forward, Node... inputs) {
    TensorType weights = forward.input(1);
    double products =
        (double) forward.result().size() * (double) weights.size(0, weights.rank() - 1);
    Node data = inputs[0].dtype().isFloat() ? inputs[0] : inputs[1];
    return kernel.startsWith("Conv2D") && suits(data, products, MIN_CONVOLVED)
        ? launch("_MklNative" + kernel, inputs)
        : data.builder().kernel(kernel, inputs);
  }

  static boolean pools(Node x) {
    return suits(x, (double) x.builder().elements(), MIN_POOLED);
  }

  /** The maxima, and then the record of their positions that the gradient takes. */
  static List<Node> maxPool(Node x, Attributes.Window window) {
    return pooling(launch("_MklNativeMaxPool", x), window)
        .shared()
        .runAll(DType.FLOAT32, DType.UINT8);
  }

  static Node maxPoolGradient(Node x, List<Node> pooled, Node cotangent, Attributes.Window window) {
    return pooling(
            launch("_MklNativeMaxPoolGrad", x, pooled.get(0), cotangent, pooled.get(1)), window)
        .run();
  }

  private static Launch pooling(Launch launch, Attributes.Window window) {
    return Layers.pooling(launch, window).with("workspace_enabled", true);
  }

  private static boolean suits(Node data, double work, long least) {
    Use use = data.builder().device.oneDnn();
    return data.dtype() == DType.FLOAT32
        && !data.builder().isFused()
        && (use == Use.ALWAYS || (use == Use.AUTO && work >= (double) least));
  }

  private static Launch launch(String kernel, Node... inputs) {
    return inputs[0].builder().kernel(kernel, inputs).with("_kernel", "MklNameChangeOp");
  }
}
