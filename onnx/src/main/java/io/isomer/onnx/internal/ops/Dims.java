package io.isomer.onnx.internal.ops;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.PadMode;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.onnx.internal.graph.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Small helpers for shapes and dtypes. */
final class Dims {
  private Dims() {}

  static long[] of(Tensor x) {
    return x.shape().asArray();
  }

  static long dim(Tensor x, int axis) {
    return of(x)[axis < 0 ? axis + x.rank() : axis];
  }

  static long[] join(long[]... parts) {
    return Arrays.stream(parts).flatMapToLong(Arrays::stream).toArray();
  }

  static long[] from(long[] dims, int first) {
    return Arrays.copyOfRange(dims, first, dims.length);
  }

  static long[] make(int count, IntToLongFunction each) {
    long[] values = new long[count];
    Arrays.setAll(values, each);
    return values;
  }

  static long[] range(int from, int to) {
    return LongStream.range(from, to).toArray();
  }

  static int[] ints(long[] values) {
    return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }

  static long product(long[] dims, int from, int to) {
    return Arrays.stream(dims, from, to).reduce(1, Math::multiplyExact);
  }

  /** A vector, shaped to broadcast along one axis. */
  static Tensor along(Tensor vector, int axis, int rank) {
    return vector.reshape(make(rank, i -> i == axis ? vector.size() : 1));
  }

  /** The positions along one axis, shaped to broadcast. */
  static Tensor positions(Backend k, long length, int axis, int rank) {
    return along(k.arange(length, DType.INT64), axis, rank);
  }

  /** With axes of length 1 at the end. */
  static Tensor extended(Tensor x, int rank) {
    return x.reshape(join(of(x), make(Math.max(0, rank - x.rank()), i -> 1)));
  }

  static Tensor slice(Tensor x, int axis, Span span) {
    Object[] key = new Object[(axis < 0 ? axis + x.rank() : axis) + 1];
    Arrays.fill(key, Span.all());
    key[key.length - 1] = span;
    return x.get(key);
  }

  /** Cuts an axis to a length, or fills it up with zeros. */
  static Tensor resized(Tensor x, int axis, long length) {
    return padded(
        x,
        make(x.rank(), i -> 0),
        make(x.rank(), i -> i == (axis + x.rank()) % x.rank() ? length - dim(x, i) : 0),
        PadMode.CONSTANT,
        null);
  }

  /** A negative amount crops. */
  static Tensor padded(Tensor x, long[] before, long[] after, PadMode mode, @Nullable Object fill) {
    Object[] kept = new Object[x.rank()];
    long[][] widths = new long[x.rank()][];
    for (int i = 0; i < x.rank(); i++) {
      widths[i] = new long[] {Math.max(0, before[i]), Math.max(0, after[i])};
      long start = Math.max(0, -before[i]);
      kept[i] = Span.of(start, Math.max(0, start + before[i] + dim(x, i) + after[i]));
    }
    Tensor grown =
        LongStream.of(join(before, after)).anyMatch(n -> n > 0)
            ? x.backend().pad(x, widths, mode, fill)
            : x;
    return LongStream.of(join(before, after)).anyMatch(n -> n < 0) ? grown.get(kept) : grown;
  }

  /** In float32, unless it is float64. */
  static Tensor wide(Tensor x) {
    return x.cast(x.dtype() == DType.FLOAT64 ? DType.FLOAT64 : DType.FLOAT32);
  }

  /** What no value of a dtype is below. */
  static Number lowest(DType dtype) {
    if (dtype.isFloat()) {
      return Double.NEGATIVE_INFINITY;
    }
    return dtype.isSignedInteger() ? -1L << (Byte.SIZE * dtype.itemSize() - 1) : 0L;
  }

  static Tensor plus(Tensor x, @Nullable Tensor more) {
    return more == null ? x : x.plus(more);
  }

  /** Null stays null. */
  static List<@Nullable Value> values(@Nullable Tensor... tensors) {
    List<@Nullable Value> values = new ArrayList<>();
    for (Tensor tensor : tensors) {
      values.add(tensor == null ? null : Value.of(tensor));
    }
    return values;
  }

  static List<Value> values(List<Tensor> tensors) {
    return tensors.stream().map(Value::of).toList();
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
