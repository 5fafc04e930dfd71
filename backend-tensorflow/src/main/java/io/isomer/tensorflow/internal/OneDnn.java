package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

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
  private static final long MIN_FOR_SOFTMAX = 1 << 15;

  /** Its softmax adds term by term in each lane, which a longer row would show. */
  private static final long LONGEST_SOFTMAX = 1 << 12;

  /**
   * Without AVX-512 its convolution copies out every window, and from this many channels on,
   * TensorFlow's own is faster.
   */
  private static final long MIN_DEEP = 64;

  private static final boolean HAS_AVX_512 = hasAvx512();

  private OneDnn() {}

  /** Only Linux tells. */
  private static boolean hasAvx512() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("flags"))
          .limit(1)
          .allMatch(flags -> flags.contains("avx512"));
    } catch (IOException | UncheckedIOException e) {
      return true;
    }
  }

  static Launch product(String kernel, Operation operation, Node a, Node b) {
    long least = kernel.equals("MatMul") ? MIN_PRODUCTS : MIN_IN_A_BATCH;
    return suits(a, Layers.products(operation), least)
        ? launch("_Mkl" + kernel, a, b)
        : a.builder().kernel(kernel, a, b);
  }

  /** A convolution or one of its gradients. */
  static Launch convolution(String kernel, Operation forward, Node... inputs) {
    Node data = inputs[0].dtype().isFloat() ? inputs[0] : inputs[1];
    boolean slower =
        kernel.equals("Conv2D")
            && forward.input(0).dim(-1) >= MIN_DEEP
            && !HAS_AVX_512
            && data.builder().device.oneDnn() == Use.AUTO;
    return kernel.startsWith("Conv2D")
            && !slower
            && suits(data, Layers.convolved(forward), MIN_CONVOLVED)
        ? launch("_MklNative" + kernel, inputs)
        : data.builder().kernel(kernel, inputs);
  }

  /**
   * On some processors oneDNN's gives 0 beside a NaN, so it gets only rows whose largest is finite.
   */
  static Node softmax(Node x, TensorType type) {
    KernelBuilder builder = x.builder();
    int rank = type.rank();
    if (rank > Kernels.NATIVE_RANK
        || type.dim(-1) > LONGEST_SOFTMAX
        || !suits(x, (double) builder.elements(), MIN_FOR_SOFTMAX)) {
      return x.apply("Softmax");
    }
    return builder.shortcut(
        () -> x.reduce("Max", new int[] {rank - 1}, true).extreme("Sum", rank).test("IsFinite"),
        () -> launch("_MklSoftmax", x).run(),
        () -> x.apply("Softmax"));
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
