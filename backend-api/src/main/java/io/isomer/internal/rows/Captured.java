package io.isomer.internal.rows;

import io.isomer.DType;
import io.isomer.Tensor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a tensor that the function captured, or made from Java data. */
final class Captured {
  /** Enough for any constant that Java code computes from the number of rows. */
  private static final int MAX_COMPARED = 1 << 16;

  private static final int MAX_INDICES = 1 << 20;

  private Captured() {}

  /** Null unless it is the same for every row, apart from an offset to integers. */
  static @Nullable Indices indices(Tensor tensor, long stride, long rows) {
    if (!tensor.dtype().isInteger()
        || tensor.dtype() == DType.UINT64
        || tensor.size() > MAX_INDICES) {
      return stride == Use.SHARED || repeats(tensor, (int) stride, (int) rows)
          ? Indices.UNKNOWN
          : null;
    }
    long[] values = tensor.toLongArray();
    long perRow = values[(int) stride] - values[0];
    LongSummaryStatistics first = new LongSummaryStatistics();
    for (int i = 0; i < values.length; i++) {
      if (stride == Use.SHARED || i / stride % rows == 0) {
        first.accept(values[i]);
      } else if (values[i] - values[i - (int) stride] != perRow) {
        return null;
      }
    }
    return new Indices(perRow, 0, (double) first.getMin(), (double) first.getMax());
  }

  private static boolean repeats(Tensor tensor, int stride, int rows) {
    IntStream later =
        IntStream.range(0, (int) (tensor.size() / stride)).filter(block -> block % rows != 0);
    if (tensor.dtype() == DType.STRING) {
      List<String> all = List.of(tensor.toStringArray());
      return later.allMatch(
          i ->
              all.subList(i * stride, (i + 1) * stride)
                  .equals(all.subList((i - 1) * stride, i * stride)));
    }
    int length = stride * tensor.dtype().itemSize();
    return later.allMatch(
        i ->
            bytes(tensor, (long) i * length, length)
                .equals(bytes(tensor, (i - 1L) * length, length)));
  }

  /** A hash of what the first row reads, to tell whether another trace has the same constant. */
  static int hash(Tensor tensor, long stride) {
    int count = (int) Math.min(MAX_COMPARED, stride == Use.SHARED ? tensor.size() : stride);
    return tensor.dtype() == DType.STRING
        ? Arrays.hashCode(Arrays.copyOf(tensor.toStringArray(), count))
        : bytes(tensor, 0, count * tensor.dtype().itemSize()).hashCode();
  }

  /** For two tensors of one type. */
  static boolean areEqual(Tensor a, Tensor b) {
    return a.dtype() == DType.STRING
        ? Arrays.equals(a.toStringArray(), b.toStringArray())
        : Arrays.equals(a.toBytes(), b.toBytes());
  }

  private static ByteBuffer bytes(Tensor tensor, long offset, int length) {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    tensor.readBytes(offset, buffer);
    return buffer.clear();
  }
}
