package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.Padding;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Matrix products, convolution and pooling. */
final class Layers {
  /** The rank at which oneDNN's batched product stops. */
  private static final int ONE_DNN_RANK = 12;

  /**
   * From this many multiplications on, the batched kernel wakes threads, even where that takes
   * longer.
   */
  private static final double MIN_ON_THREADS = 1 << 15;

  private Layers() {}

  static Node matmul(Node left, Node right, Operation operation) {
    DType dtype = left.dtype();
    // Integer products wrap, so a wider signed type has the same low bits.
    DType working = !dtype.isInteger() ? dtype : dtype.itemSize() == 8 ? DType.INT64 : DType.INT32;
    return product(left.convert(working), right.convert(working), transposed(operation), operation)
        .convert(dtype);
  }

  static Attributes.Transposed transposed(Operation product) {
    return product.attributes() instanceof Attributes.Transposed given
        ? given
        : new Attributes.Transposed(false, false);
  }

  /** The number of multiplications in a product of matrices. */
  static double products(Operation operation) {
    TensorType left = operation.input(0);
    TensorType result = operation.result();
    long terms = left.dim(-1) * left.dim(-2) / result.dim(-2);
    return (double) result.size() * (double) terms;
  }

  /** The number of multiplications in a convolution. */
  static double convolved(Operation conv) {
    TensorType weights = conv.input(1);
    return (double) conv.result().size() * (double) weights.size(0, weights.rank() - 1);
  }

  private static Node product(Node a, Node b, Attributes.Transposed which, Operation operation) {
    TensorType type = operation.input(0);
    TensorType result = operation.result();
    long rows = type.size(0, type.rank() - 1);
    if (result.rank() > ONE_DNN_RANK) {
      return batched(
              asOneBatch(a, type, result),
              asOneBatch(b, operation.input(1), result),
              which,
              operation)
          .reshape(result.dims());
    }
    boolean sparesReshapes = rows == type.dim(-2) && products(operation) < MIN_ON_THREADS;
    if (operation.input(1).rank() > 2 || (type.rank() > 2 && (which.left() || sparesReshapes))) {
      return batched(a, b, which, operation);
    }
    // A batch times one matrix is faster as one tall product.
    Node product =
        flagged(
            OneDnn.product(
                "MatMul", operation, type.rank() == 2 ? a : a.reshape(rows, type.dim(-1)), b),
            which,
            "transpose_a",
            "transpose_b");
    return type.rank() == 2 ? product : product.reshape(result.dims());
  }

  private static Node batched(Node a, Node b, Attributes.Transposed which, Operation operation) {
    return flagged(OneDnn.product("BatchMatMulV2", operation, a, b), which, "adj_x", "adj_y");
  }

  private static Node flagged(
      Launch product, Attributes.Transposed which, String left, String right) {
    return (which.left() || which.right()
            ? product.with(left, which.left()).with(right, which.right())
            : product)
        .run();
  }

  /**
   * The matrices with one leading axis: of 1 if there is only one, else of the result's whole
   * batch.
   */
  private static Node asOneBatch(Node matrices, TensorType type, TensorType result) {
    long[] dims = result.dims();
    dims[dims.length - 2] = type.dim(-2);
    dims[dims.length - 1] = type.dim(-1);
    Node all =
        type.size(0, type.rank() - 2) == 1
            ? matrices
            : Moves.broadcast(matrices, type, TensorType.of(type.dtype(), dims));
    return all.reshape(-1, type.dim(-2), type.dim(-1));
  }

  /** Whether the CPU and the GPU both have a kernel for this window. */
  static boolean hasKernel(Operation operation) {
    Attributes.Window window = operation.attributes(Attributes.Window.class);
    TensorType input = operation.input(0);
    boolean dilated = window.dilations().stream().anyMatch(rate -> rate > 1);
    for (int axis = 0; axis < input.rank() - 2; axis++) {
      long stride = window.strides().get(axis);
      // Under same padding, Conv3D shifts its windows if they leave the end of the input unread.
      if (input.rank() == 5
          && window.padding() == Padding.SAME
          && stride > window.sizes().get(axis)) {
        return false;
      }
      // The kernels count in 32 bits; a window far larger than its input would overflow them.
      if ((dilated && stride > 1)
          || Math.max(stride, window.sizes().get(axis) * window.dilations().get(axis))
              > 8 + 2 * input.dim(axis + 1)) {
        return false;
      }
    }
    if (Math.max(input.size(), operation.result().size()) > Integer.MAX_VALUE / 4) {
      return false;
    }
    return operation.code() == OpCode.CONV
        ? isDepthwise(operation)
            || (operation.input(1).dim(-2) == input.dim(-1) && !(dilated && input.rank() == 5))
        : input.rank() < 5;
  }

  /** The most positions of the input that one window holds. */
  static long windowSize(Operation operation) {
    List<Long> sizes = operation.attributes(Attributes.Window.class).sizes();
    long size = 1;
    for (int axis = 0; axis < sizes.size(); axis++) {
      size *= Math.min(sizes.get(axis), operation.input(0).dim(axis + 1));
    }
    return size;
  }

  static Node slide(Node[] inputs, Operation operation) {
    Attributes.Window window = operation.attributes(Attributes.Window.class);
    TensorType type = operation.input(0);
    // One spatial axis is two, of which the first has length 1.
    boolean line = type.rank() == 3;
    Node x = line ? inputs[0].reshape(type.dim(0), 1, type.dim(1), type.dim(2)) : inputs[0];
    Node result;
    if (operation.code() == OpCode.CONV) {
      String name =
          type.rank() == 5 ? "Conv3D" : isDepthwise(operation) ? "DepthwiseConv2dNative" : "Conv2D";
      result =
          windowed(OneDnn.convolution(name, operation, x, asWeights(inputs[1], operation)), window)
              .with("dilations", perAxis(window.dilations()))
              .run();
    } else {
      result =
          operation.code() == OpCode.MAX_POOL ? maxPool(x, window) : pool("AvgPool", x, window);
    }
    return line ? result.reshape(operation.result().dims()) : result;
  }

  /** MaxPool drops NaN and starts from the lowest finite float, so those are pooled apart. */
  private static Node maxPool(Node x, Attributes.Window window) {
    Supplier<Node> careful =
        () -> {
          Node lowest = x.real(Double.NEGATIVE_INFINITY);
          Node numbers =
              anyInWindow(lowest.test("Less", x), window)
                  .select(pool("MaxPool", x, window), lowest);
          return anyInWindow(x.test("IsNan"), window).select(x.real(Double.NaN), numbers);
        };
    if (!x.builder().takesShortcuts()) {
      return careful.get();
    }
    Node largest = OneDnn.pools(x) ? OneDnn.maxPool(x, window).get(0) : pool("MaxPool", x, window);
    return x.builder().choose(isAboveLowest(x), () -> largest, careful);
  }

  /**
   * Whether a tensor of rank 4 has no NaN, and nothing as low as the value that pooling starts
   * from.
   */
  static Node isAboveLowest(Node x) {
    Node least = x.builder().kernel("Min", x, x.builder().ints(0, 1, 2, 3)).shared().run();
    return x.real(x.dtype() == DType.FLOAT32 ? -Float.MAX_VALUE : -Double.MAX_VALUE)
        .test("Less", least);
  }

  static Node anyInWindow(Node flags, Attributes.Window window) {
    return pool("MaxPool", flags.convert(DType.FLOAT32), window).convert(DType.BOOL);
  }

  private static Node pool(String kernel, Node x, Attributes.Window window) {
    return pooling(x.builder().kernel(kernel, x), window).run();
  }

  static Launch pooling(Launch launch, Attributes.Window window) {
    return windowed(launch, window).with("ksize", perAxis(window.sizes()));
  }

  static Launch windowed(Launch launch, Attributes.Window window) {
    return launch
        .with("strides", perAxis(window.strides()))
        .with("padding", window.padding().name());
  }

  /** Adds ones for the batch, the channels and, before a single spatial axis, the one made up. */
  static long[] perAxis(List<Long> spatial) {
    long[] values = new long[Math.max(2, spatial.size()) + 2];
    Arrays.fill(values, 1);
    for (int i = 0; i < spatial.size(); i++) {
      values[values.length - 1 - spatial.size() + i] = spatial.get(i);
    }
    return values;
  }

  static Node resize(Node images, TensorType result) {
    return images
        .builder()
        .kernel(
            "ResizeBilinear",
            images,
            images.builder().ints((int) result.dim(1), (int) result.dim(2)))
        .with("half_pixel_centers", true)
        .run();
  }

  /** Whether each channel is a group of its own, in a window that the depthwise kernels take. */
  static boolean isDepthwise(Operation conv) {
    Attributes.Window window = conv.attributes(Attributes.Window.class);
    return conv.input(1).dim(-2) == 1
        && conv.input(0).dim(-1) > 1
        && conv.input(0).rank() < 5
        && Set.copyOf(window.strides()).size() == 1
        && window.dilations().stream().allMatch(rate -> rate == 1)
        && (conv.input(0).rank() == 4 || window.strides().get(0) == 1);
  }

  /** The shape in which the planar kernels take the weights of a convolution. */
  static long[] weights(Operation conv) {
    TensorType kernel = conv.input(1);
    long channels = conv.input(0).dim(-1);
    long[] dims =
        kernel.rank() > 3
            ? kernel.dims()
            : new long[] {1, kernel.dim(0), kernel.dim(1), kernel.dim(2)};
    return isDepthwise(conv) ? new long[] {dims[0], dims[1], channels, dims[3] / channels} : dims;
  }

  static Node asWeights(Node kernel, Operation conv) {
    return Arrays.equals(weights(conv), conv.input(1).dims())
        ? kernel
        : kernel.reshape(weights(conv));
  }
}
