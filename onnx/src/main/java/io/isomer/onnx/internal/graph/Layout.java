package io.isomer.onnx.internal.graph;

import io.isomer.Tensor;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a tensor holds a value's axes. ONNX has channels first and backends have them
 * last, so a transpose is put off until an operator needs it, and most then cancel.
 */
public final class Layout {
  /** For each axis of the tensor, which axis of the value it is. */
  private final int[] order;

  private Layout(int[] order) {
    this.order = order;
  }

  public static Layout of(int... order) {
    int[] sorted = order.clone();
    Arrays.sort(sorted);
    if (!Arrays.equals(sorted, plain(order.length).order)) {
      throw new IllegalArgumentException(
          Arrays.toString(order) + " is not a permutation of the axes");
    }
    return new Layout(order);
  }

  private static Layout of(int rank, IntUnaryOperator axis) {
    int[] order = new int[rank];
    Arrays.setAll(order, axis);
    return new Layout(order);
  }

  public static Layout plain(int rank) {
    return of(rank, i -> i);
  }

  public static Layout channelsLast(int rank) {
    return of(rank, i -> i == 0 ? 0 : i == rank - 1 ? 1 : i + 1);
  }

  /** Of a convolution's weights: the window, the inputs and the filters. */
  public static Layout kernel(int rank) {
    return of(rank, i -> i < rank - 2 ? i + 2 : rank - 1 - i);
  }

  public int rank() {
    return order.length;
  }

  /** Where the tensor has an axis of the value. A negative one counts from the end. */
  public int axis(long axis) {
    for (int i = 0; i < order.length; i++) {
      if (order[i] == axis || order[i] == axis + order.length) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        "axis " + axis + " is out of range for rank " + order.length);
  }

  public int[] axes(long[] axes) {
    return Arrays.stream(axes).mapToInt(this::axis).toArray();
  }

  /** The same tensor's layout, once the value is transposed. */
  Layout transposed(Layout permutation) {
    if (permutation.rank() != rank()) {
      throw new IllegalArgumentException(
          Arrays.toString(permutation.order) + " does not permute " + rank() + " axes");
    }
    return of(rank(), i -> permutation.axis(order[i]));
  }

  /** Moves the axes of a tensor in this layout into another. */
  Tensor convert(Tensor x, Layout to) {
    return equals(to) ? x : x.backend().transpose(x, of(rank(), i -> axis(to.order[i])).order);
  }

  /** The value that a tensor in this layout stands for. */
  public Value wrap(Tensor x) {
    return Value.of(x, this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Layout that && Arrays.equals(order, that.order);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(order);
  }
}
