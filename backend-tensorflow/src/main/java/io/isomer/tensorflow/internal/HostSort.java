package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.RadixSort;
import io.isomer.spi.TensorType;
import java.nio.IntBuffer;

/**
 * Sorts long rows of a CPU in Java, where they lie. TopKV2 compares, and takes several times as
 * long.
 */
final class HostSort {
  /** An engine lends this much memory in one piece. */
  private static final long MAX_BYTES = 1 << 30;

  /** With room to spare, what sorting one key takes of the heap. */
  private static final int HEAP_BYTES = 40;

  private HostSort() {}

  static boolean suits(EagerBuilder builder, Operation operation) {
    long length = operation.result().dim(-1);
    return operation.code() == OpCode.ARGSORT
        && !builder.device.gpu()
        && length >= RadixSort.MIN_LENGTH
        && operation.result().size() <= MAX_BYTES / Long.BYTES
        && length <= Runtime.getRuntime().maxMemory() / HEAP_BYTES;
  }

  /** The keys are integers. */
  static Node order(EagerBuilder builder, Node keys, Operation operation) {
    TensorType result = operation.result();
    boolean wide = keys.dtype().itemSize() == Long.BYTES || keys.dtype() == DType.UINT32;
    Node signed =
        keys.dtype() == DType.UINT64
            ? keys.bitcast(DType.INT64).apply("BitwiseXor", Long.MIN_VALUE)
            : keys.convert(wide ? DType.INT64 : DType.INT32);
    int length = (int) result.dim(-1);
    return builder.upload(
        result,
        (start, out) ->
            builder.read(
                signed,
                result.size() * signed.dtype().itemSize(),
                (offset, in) -> {
                  IntBuffer orders = out.asIntBuffer();
                  for (int row = 0; row < result.size(); row += length) {
                    int first = row;
                    orders.put(
                        RadixSort.order(
                            length,
                            i ->
                                wide
                                    ? in.getLong(Long.BYTES * (first + i))
                                    : in.getInt(Integer.BYTES * (first + i))));
                  }
                }));
  }
}
