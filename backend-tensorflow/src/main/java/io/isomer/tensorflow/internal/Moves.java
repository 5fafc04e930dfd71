package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import io.isomer.tensorflow.internal.capi.TypeCodes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Operations that only move data. Past the kernels' rank limits they go one axis at a time. */
final class Moves {
  /** Below this many elements, starting a kernel takes longer than a select. */
  private static final long MIN_FOR_PLAIN_SELECT = 1 << 13;

  private Moves() {}

  /**
   * On a CPU, the select that cannot broadcast is five times as fast, which pays for one broadcast.
   */
  static Node where(Node[] in, Operation operation) {
    KernelBuilder builder = in[0].builder();
    TensorType result = operation.result();
    if (!builder.takesShortcuts()
        || result.size() < MIN_FOR_PLAIN_SELECT
        || result.rank() > Kernels.NATIVE_RANK
        || result.dtype() == DType.STRING
        || operation.inputs().stream().filter(input -> !input.hasShapeOf(result)).count() > 1) {
      return in[0].select(in[1], in[2]);
    }
    Node[] whole = new Node[in.length];
    Arrays.setAll(
        whole,
        i ->
            operation.input(i).hasShapeOf(result)
                ? in[i]
                : broadcast(in[i], operation.input(i), result));
    return builder.kernel("Select", whole).run(in[1].dtype());
  }

  /** Runs a kernel on data, which travels as floats where the GPU has no kernel for its dtype. */
  static Node run(
      KernelBuilder builder, String kernel, Function<Node[], Launch> launch, Node... data) {
    DType dtype = data[0].dtype();
    // XLA moves bfloat16 by way of float32, which changes the bits of a NaN.
    boolean takesDtype =
        builder.has(kernel, dtype) && !(builder.isFused() && dtype == DType.BFLOAT16);
    if (takesDtype || dtype == DType.STRING || dtype.isComplex()) {
      return launch.apply(data).run();
    }
    // No float is one byte wide, but float16 holds the value of every byte.
    boolean byValue = dtype.itemSize() == 1;
    DType carrier =
        dtype.itemSize() == 8
            ? DType.FLOAT64
            : dtype.itemSize() == 4 ? DType.FLOAT32 : DType.FLOAT16;
    Node moved =
        launch
            .apply(
                Arrays.stream(data)
                    .map(node -> byValue ? node.convert(carrier) : node.bitcast(carrier))
                    .toArray(Node[]::new))
            .run();
    return (byValue ? moved.convert(dtype) : moved.bitcast(dtype));
  }

  static Node run(Node x, String kernel, Node argument) {
    return run(x.builder(), kernel, data -> x.builder().kernel(kernel, data[0], argument), x);
  }

  /** Bitcast adds or drops a last axis, which a Reshape merges or provides. */
  static Node view(Node input, TensorType from, TensorType to) {
    Node x =
        input.dtype() != DType.BOOL
            ? input
            : input.builder().device.gpu()
                ? input.convert(DType.UINT8)
                : input.reinterpret(DType.UINT8);
    DType target = TypeCodes.held(to.dtype());
    int ratio = target.itemSize() / from.dtype().itemSize();
    if (ratio <= 1) {
      return ratio == 1 ? x.bitcast(target) : x.bitcast(target).reshape(to.dims());
    }
    long[] grouped = Arrays.copyOf(to.dims(), to.rank() + 1);
    grouped[to.rank()] = ratio;
    return x.reshape(grouped).bitcast(target);
  }

  static Node broadcast(Node x, TensorType from, TensorType to) {
    KernelBuilder builder = x.builder();
    if (to.rank() <= Kernels.NATIVE_RANK) {
      return run(x, "BroadcastTo", builder.longs(to.dims()));
    }
    Node grown = x;
    int added = to.rank() - from.rank();
    for (int axis = to.rank() - 1; axis >= 0; axis--) {
      if (to.dim(axis) != (axis < added ? 1 : from.dim(axis - added))) {
        long outer = from.size(0, Math.max(0, axis - added));
        long inner = to.size(axis + 1, to.rank());
        grown =
            run(
                grown.reshape(outer, 1, inner),
                "BroadcastTo",
                builder.longs(outer, to.dim(axis), inner));
      }
    }
    return grown.reshape(to.dims());
  }

  static Node concatenate(Node[] parts, int axis) {
    KernelBuilder builder = parts[0].builder();
    return run(
        builder,
        "ConcatV2",
        data -> {
          Node[] inputs = Arrays.copyOf(data, data.length + 1);
          inputs[data.length] = builder.int32(axis);
          return builder.kernel("ConcatV2", inputs);
        },
        parts);
  }

  static Node slice(Node x, Operation operation) {
    Attributes.Strided strided = operation.attributes(Attributes.Strided.class);
    TensorType from = operation.input(0);
    TensorType to = operation.result();
    long[] starts = strided.starts().stream().mapToLong(Long::longValue).toArray();
    long[] strides = strided.steps().stream().mapToLong(Long::longValue).toArray();
    if (to.rank() <= Kernels.NATIVE_RANK) {
      return slice(x, from.dims(), starts, strides, to.dims());
    }
    Node cut = x;
    for (int axis = 0; axis < to.rank(); axis++) {
      if (to.dim(axis) != from.dim(axis) || strides[axis] != 1) {
        long[] dims = {to.size(0, axis), from.dim(axis), from.size(axis + 1, from.rank())};
        cut =
            slice(
                cut.reshape(dims),
                dims,
                new long[] {0, starts[axis], 0},
                new long[] {1, strides[axis], 1},
                new long[] {dims[0], to.dim(axis), dims[2]});
      }
    }
    return cut.reshape(to.dims());
  }

  private static Node slice(Node x, long[] dims, long[] starts, long[] strides, long[] counts) {
    long[] ends = new long[dims.length];
    for (int axis = 0; axis < dims.length; axis++) {
      long end = starts[axis] + (counts[axis] - 1) * strides[axis] + Long.signum(strides[axis]);
      // An end of -1 would count from the back.
      ends[axis] = end < 0 ? -dims[axis] - 1 : end;
    }
    KernelBuilder builder = x.builder();
    return run(
        builder,
        "StridedSlice",
        data ->
            builder.kernel(
                "StridedSlice",
                data[0],
                builder.longs(starts),
                builder.longs(ends),
                builder.longs(strides)),
        x);
  }

  static Node pad(Node x, Node filler, Operation operation) {
    List<Long> before = operation.attributes(Attributes.Offsets.class).before();
    long[] widths = new long[2 * before.size()];
    for (int axis = 0; axis < before.size(); axis++) {
      widths[2 * axis] = before.get(axis);
      widths[2 * axis + 1] =
          operation.result().dim(axis) - operation.input(0).dim(axis) - before.get(axis);
    }
    KernelBuilder builder = x.builder();
    Node pairs = builder.constant(TensorType.of(DType.INT64, before.size(), 2), widths);
    return run(
        builder, "PadV2", data -> builder.kernel("PadV2", data[0], pairs, data[1]), x, filler);
  }

  static Node tile(Node x, Operation operation) {
    TensorType result = operation.result();
    return run(
        x,
        "Tile",
        x.builder()
            .longs(
                IntStream.range(0, result.rank())
                    .mapToLong(axis -> result.dim(axis) / operation.input(0).dim(axis))
                    .toArray()));
  }

  /** XLA would compile TensorFlow's own kernel anew for each corner. */
  static Node update(Node x, Node block, Node corner, Operation operation) {
    KernelBuilder builder = x.builder();
    if (builder.isFused()) {
      return run(
          builder,
          "XlaDynamicUpdateSlice",
          data -> builder.kernel("XlaDynamicUpdateSlice", data[0], data[1], corner),
          x,
          block);
    }
    Node ends = corner.apply("AddV2", builder.longs(operation.input(1).dims()));
    Node strides = builder.longs(LongStream.of(operation.input(1).dims()).map(dim -> 1).toArray());
    return run(
        builder,
        "TensorStridedSliceUpdate",
        data -> builder.kernel("TensorStridedSliceUpdate", data[0], corner, ends, strides, data[1]),
        x,
        block);
  }
}
