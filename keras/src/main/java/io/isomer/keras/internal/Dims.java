package io.isomer.keras.internal;

import io.isomer.DType;
import io.isomer.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Arithmetic on shapes and axes. */
public final class Dims {
  /** Keras's epsilon. */
  public static final double EPSILON = 1e-7;

  private Dims() {}

  public static long[] of(Tensor x) {
    return x.shape().asArray();
  }

  /** The lengths of the axes from one up to another, where a negative one counts from the end. */
  public static long[] between(Tensor x, int from, int to) {
    return Arrays.copyOfRange(
        of(x), from < 0 ? from + x.rank() : from, to < 0 ? to + x.rank() : to);
  }

  public static long[] at(Tensor x, int... axes) {
    return Arrays.stream(axes).mapToLong(axis -> dim(x, axis)).toArray();
  }

  public static long dim(Tensor x, int axis) {
    return x.shape().get(axis(x, axis));
  }

  public static int axis(Tensor x, int axis) {
    if (axis < -x.rank() || axis >= x.rank()) {
      throw new IllegalArgumentException("an input of shape " + x.shape() + " has no axis " + axis);
    }
    return axis < 0 ? axis + x.rank() : axis;
  }

  /** Counted from the front, and in order. */
  public static int[] axes(Tensor x, int... axes) {
    return Arrays.stream(axes).map(axis -> axis(x, axis)).sorted().toArray();
  }

  /** The axes below a rank that are not among these. */
  public static int[] others(int rank, int... axes) {
    return IntStream.range(0, rank)
        .filter(i -> Arrays.stream(axes).noneMatch(a -> a == i))
        .toArray();
  }

  public static long[] join(long[] first, long... second) {
    return LongStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
  }

  public static long[] join(long first, long... second) {
    return join(new long[] {first}, second);
  }

  public static long[] longs(int... values) {
    return Arrays.stream(values).asLongStream().toArray();
  }

  public static long product(long... dims) {
    return Arrays.stream(dims).reduce(1, Math::multiplyExact);
  }

  /** The shape of x, with 1 on all axes but these. */
  public static long[] along(Tensor x, int... axes) {
    long[] dims = of(x);
    Arrays.stream(others(x.rank(), axes(x, axes))).forEach(axis -> dims[axis] = 1);
    return dims;
  }

  /** With further last axes of length 1, up to a rank. */
  public static Tensor extended(Tensor x, int rank) {
    return x.rank() >= rank ? x : extended(x.backend().expandDims(x, -1), rank);
  }

  /** A tensor in float32, or float64 if it is that. */
  public static Tensor wide(Tensor x) {
    return as(x, x.dtype() == DType.FLOAT64 ? DType.FLOAT64 : DType.FLOAT32);
  }

  /** A cast that keeps the handle, and so its mask, if there is nothing to do. */
  public static Tensor as(Tensor x, DType dtype) {
    return x.dtype() == dtype ? x : x.cast(dtype);
  }

  /** 1 - x. */
  public static Tensor complement(Tensor x) {
    return x.backend().subtract(1, x);
  }
}
