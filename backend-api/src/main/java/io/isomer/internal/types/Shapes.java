package io.isomer.internal.types;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * Shape and axis arithmetic. Functions may return an argument, so none is ever changed in place.
 */
public final class Shapes {
  private Shapes() {}

  public static long[] dims(Shape shape) {
    long[] dims = required(shape, "shape").asArray();
    if (dims == null) {
      throw invalid("the shape has an unknown rank");
    }
    return dims.clone();
  }

  /** The type of {@code source} under a shape in which one dimension may be -1. */
  public static TensorType reshaped(TensorType source, long[] newshape) {
    long[] dims = newshape.clone();
    int unknown = -1;
    for (int axis = 0; axis < dims.length; axis++) {
      if (dims[axis] == -1) {
        if (unknown >= 0) {
          throw cannotReshape(source, newshape, "only one dimension may be -1");
        }
        unknown = axis;
        dims[axis] = 1;
      } else if (dims[axis] < 0) {
        throw cannotReshape(source, newshape, "dimension " + axis + " is negative");
      }
    }
    TensorType known = TensorType.of(source.dtype(), dims);
    if (unknown < 0) {
      if (known.size() != source.size()) {
        throw cannotReshape(source, newshape, source.size() + " elements are not " + known.size());
      }
      return known;
    }
    if (known.size() == 0) {
      throw cannotReshape(source, newshape, "-1 is ambiguous beside a dimension of 0");
    }
    if (source.size() % known.size() != 0) {
      throw cannotReshape(
          source, newshape, source.size() + " elements are not a multiple of " + known.size());
    }
    dims[unknown] = source.size() / known.size();
    return TensorType.of(source.dtype(), dims);
  }

  private static IllegalArgumentException cannotReshape(
      TensorType source, long[] shape, String why) {
    return invalid("cannot give " + source + " the shape " + Arrays.toString(shape) + ": " + why);
  }

  /** The shape that both broadcast to, with the dtype of the first. */
  public static TensorType broadcast(TensorType a, TensorType b) {
    if (b.rank() == 0 || a.hasShapeOf(b)) {
      return a;
    }
    long[] dims = broadcast(a.dims(), b.dims());
    if (dims == null) {
      throw invalid(
          "cannot broadcast the shapes "
              + Arrays.toString(a.dims())
              + " and "
              + Arrays.toString(b.dims()));
    }
    return TensorType.of(a.dtype(), dims);
  }

  /** The shape that both broadcast to, or null if there is none. */
  public static long @Nullable [] broadcast(long[] a, long[] b) {
    int rank = Math.max(a.length, b.length);
    long[] dims = withRank(a, rank);
    long[] other = withRank(b, rank);
    for (int axis = 0; axis < rank; axis++) {
      if (dims[axis] == 1) {
        dims[axis] = other[axis];
      } else if (other[axis] != 1 && other[axis] != dims[axis]) {
        return null;
      }
    }
    return dims;
  }

  /**
   * The shape of a product of matrices of rank 2 or more, or null if their batches do not
   * broadcast.
   */
  public static long @Nullable [] ofProduct(long[] left, long[] right) {
    long[] batch =
        broadcast(Arrays.copyOf(left, left.length - 2), Arrays.copyOf(right, right.length - 2));
    return batch == null
        ? null
        : splice(batch, batch.length, 0, left[left.length - 2], right[right.length - 1]);
  }

  public static void requireBroadcastsTo(TensorType source, TensorType target) {
    if (!Arrays.equals(broadcast(source.dims(), target.dims()), target.dims())) {
      throw invalid(
          "cannot broadcast " + source + " to the shape " + Arrays.toString(target.dims()));
    }
  }

  /** A copy led by as many ones as bring it to this rank. */
  public static long[] withRank(long[] dims, int rank) {
    long[] longer = new long[Math.max(rank, dims.length)];
    Arrays.fill(longer, 1);
    System.arraycopy(dims, 0, longer, longer.length - dims.length, dims.length);
    return longer;
  }

  /**
   * A copy in which {@code removed} dimensions from {@code axis} on give way to {@code inserted}.
   */
  public static long[] splice(long[] dims, int axis, int removed, long... inserted) {
    long[] result = Arrays.copyOf(dims, dims.length - removed + inserted.length);
    System.arraycopy(inserted, 0, result, axis, inserted.length);
    System.arraycopy(
        dims, axis + removed, result, axis + inserted.length, dims.length - axis - removed);
    return result;
  }

  public static int axis(int axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw invalid("axis " + axis + " is out of range for rank " + rank);
    }
    return axis < 0 ? axis + rank : axis;
  }

  /** Distinct axes made non-negative, in the order given. */
  public static int[] distinctAxes(int[] axes, int rank) {
    int[] resolved = new int[axes.length];
    BitSet seen = new BitSet();
    for (int i = 0; i < axes.length; i++) {
      resolved[i] = axis(axes[i], rank);
      if (seen.get(resolved[i])) {
        throw invalid("axis " + resolved[i] + " is repeated in " + Arrays.toString(axes));
      }
      seen.set(resolved[i]);
    }
    return resolved;
  }

  /** Distinct axes made non-negative and ascending; null means all. */
  public static int[] axes(int @Nullable [] axes, int rank) {
    if (axes == null) {
      int[] all = new int[rank];
      Arrays.setAll(all, axis -> axis);
      return all;
    }
    int[] sorted = distinctAxes(axes, rank);
    Arrays.sort(sorted);
    return sorted;
  }

  /** The dimensions that are left by a reduction over ascending axes. */
  public static long[] reduced(long[] dims, int[] axes, boolean keepdims) {
    long[] result = dims;
    for (int i = axes.length - 1; i >= 0; i--) {
      result = keepdims ? splice(result, axes[i], 1, 1) : splice(result, axes[i], 1);
    }
    return result;
  }

  /** The number of elements that a reduction over these axes takes into each result. */
  public static long count(TensorType type, int[] axes) {
    long count = 1;
    for (int axis : axes) {
      count *= type.dim(axis);
    }
    return count;
  }

  /** The permutation that moves one axis and keeps the order of the others. */
  public static int[] moving(int from, int to, int rank) {
    int[] order = new int[rank];
    int next = 0;
    for (int axis = 0; axis < rank; axis++) {
      if (next == from) {
        next++;
      }
      order[axis] = axis == to ? from : next++;
    }
    return order;
  }

  public static long sum(long a, long b) {
    try {
      return Math.addExact(a, b);
    } catch (ArithmeticException e) {
      throw invalid("the dimension " + a + " + " + b + " overflows 64 bits");
    }
  }

  public static long product(long a, long b) {
    try {
      return Math.multiplyExact(a, b);
    } catch (ArithmeticException e) {
      throw invalid("the dimension " + a + " * " + b + " overflows 64 bits");
    }
  }

  public static List<Long> boxed(long[] values) {
    Long[] boxed = new Long[values.length];
    Arrays.setAll(boxed, i -> values[i]);
    return List.of(boxed);
  }

  /** The coordinates of a flat, row-major index. */
  public static long[] unravel(long flat, long[] dims) {
    long[] index = new long[dims.length];
    long rest = flat;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      index[axis] = rest % dims[axis];
      rest /= dims[axis];
    }
    return index;
  }
}
