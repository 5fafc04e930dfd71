package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.stream.LongStream;

/** Searching and sorting. The kernels do not handle NaN, so they are given bools and integers. */
final class Ordering {
  private Ordering() {}

  static Node search(Node input, Operation operation) {
    TensorType type = operation.input(0);
    boolean merged = type.rank() > Kernels.NATIVE_RANK;
    int axis = merged ? 1 : operation.axis();
    Node x =
        merged
            ? input.reshape(
                type.size(0, operation.axis()),
                type.dim(operation.axis()),
                type.size(operation.axis() + 1, type.rank()))
            : input;
    boolean largest = operation.code() == OpCode.ARGMAX;
    String kernel = largest ? "ArgMax" : "ArgMin";
    if (x.dtype().isFloat() || !x.builder().has(kernel, x.dtype())) {
      // The extreme of a row with a NaN is NaN, which equals nothing: only the NaNs are then
      // marked.
      Node marked = x.test("Equal", x.reduce(largest ? "Max" : "Min", new int[] {axis}, true));
      x = x.dtype().isFloat() ? marked.apply("LogicalOr", x.test("IsNan")) : marked;
      kernel = "ArgMax";
      if (x.builder().onGpu()) {
        return first(x, merged ? 3 : type.rank(), axis, type.dim(operation.axis()))
            .reshape(operation.result().dims());
      }
    }
    Node indices =
        x.builder()
            .kernel(kernel, x, x.builder().int32(axis))
            .with("output_type", DType.INT32)
            .run(DType.INT32);
    return merged ? indices.reshape(operation.result().dims()) : indices;
  }

  /** TopKV2 is stable and descending; on inverted keys it is an ascending sort. */
  static Node order(Node input, Operation operation) {
    boolean merged = operation.result().rank() > Kernels.NATIVE_RANK;
    Node x = merged ? input.reshape(-1, operation.input(0).dim(-1)) : input;
    boolean isLacking = x.builder().isFused() && x.dtype() == DType.UINT16;
    Node keys = x.dtype().isFloat() ? keys(x) : isLacking ? x.convert(DType.INT32) : x;
    if (x.builder() instanceof EagerBuilder eager && HostSort.suits(eager, operation)) {
      return HostSort.order(eager, keys, operation);
    }
    keys = operation.code() == OpCode.ARGSORT ? keys.apply("Invert") : keys;
    Node indices =
        x.builder()
            .kernel("TopKV2", keys, x.builder().int32(operation.result().dim(-1)))
            .runAll(keys.dtype(), DType.INT32)
            .get(1);
    return merged ? indices.reshape(operation.result().dims()) : indices;
  }

  /** Integers that sort as the floats do, with the zeros equal and every NaN on top. */
  private static Node keys(Node x) {
    Node bits = x.bitcast(x.integerType(true));
    long top = x.dtype() == DType.FLOAT32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    Node signed = bits.apply("BitwiseAnd", top).apply("Mul", bits.apply("Sign"));
    return x.test("IsNan").select(bits.integer(top), signed);
  }

  /**
   * The first true position on an axis, as the least of their numbers: a GPU's Min is far faster
   * than its ArgMax.
   */
  private static Node first(Node marked, int rank, int axis, long length) {
    KernelBuilder builder = marked.builder();
    long[] column = LongStream.range(axis, rank).map(at -> at == axis ? length : 1).toArray();
    Node positions =
        builder
            .counting(DType.INT64, length)
            .convert(length <= 1 << 24 ? DType.FLOAT32 : DType.FLOAT64)
            .reshape(column);
    return builder
        .kernel(
            "Min", marked.select(positions, positions.real((double) length)), builder.ints(axis))
        .run()
        .convert(DType.INT32);
  }
}
