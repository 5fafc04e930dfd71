package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reorders, adds, removes and reverses axes. */
@Ops(Family.MANIPULATION)
public final class Reshaping {

  private Reshaping() {}

  /**
   * Returns a new tensor with the same values.
   *
   * <p>Tensors are immutable, so no data is copied: the result shares x's storage, and either can
   * be closed without the other.
   *
   * @param x a tensor of any shape and dtype
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x belongs to another backend
   */
  @Op
  public static Value copy(Value x) {
    return x.aliased();
  }

  /**
   * Flattens a tensor into a vector, in row-major order.
   *
   * @param x a tensor of any shape and dtype
   * @return a vector of x's dtype that shares its storage
   * @throws IllegalArgumentException if x belongs to another backend
   */
  @Op
  public static Value ravel(Value x) {
    return x.flatten();
  }

  /**
   * Permutes the axes, as PyTorch's {@code permute} does.
   *
   * <pre>{@code
   * k.transpose(k.zeros(2, 3, 4), 0, 2, 1); // shape [2, 4, 3]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param axes every axis of x once, where a negative one counts from the end; axis i of the
   *     result is axis {@code axes[i]} of x
   * @return a tensor of x's dtype, with its shape permuted
   * @throws IllegalArgumentException if axes is not a permutation of x's axes
   */
  @Op
  public static Value transpose(Value x, @Default("null") int @Nullable ... axes) {
    if (axes == null) {
      return x.transpose(IntStream.range(0, x.rank()).map(axis -> x.rank() - 1 - axis).toArray());
    }
    if (axes.length != x.rank()) {
      throw invalid("the axes " + Arrays.toString(axes) + " do not name every axis of " + x.type());
    }
    return x.transpose(Shapes.distinctAxes(axes, x.rank()));
  }

  /**
   * Exchanges two axes.
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @param axis1 one axis, where a negative one counts from the end
   * @param axis2 the other axis, which may be the same
   * @return a tensor of x's dtype, with the two dimensions exchanged
   * @throws IllegalArgumentException if an axis is out of range
   */
  @Op
  public static Value swapaxes(Value x, int axis1, int axis2) {
    return x.swapAxes(Shapes.axis(axis1, x.rank()), Shapes.axis(axis2, x.rank()));
  }

  /**
   * Moves axes to new positions, keeping the order of the others.
   *
   * <pre>{@code
   * k.moveaxis(k.zeros(8, 3, 32, 32), 1, -1); // shape [8, 32, 32, 3]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param source the axis or axes to move, where a negative one counts from the end
   * @param destination the position of each in the result, where a negative one counts from the end
   * @return a tensor of x's dtype, with its shape permuted
   * @throws IllegalArgumentException if an axis is out of range or repeated, or source and
   *     destination differ in length
   */
  @Op
  public static Value moveaxis(Value x, @OneOrMany int[] source, @OneOrMany int[] destination) {
    int[] from = Shapes.distinctAxes(source, x.rank());
    int[] to = Shapes.distinctAxes(destination, x.rank());
    if (from.length != to.length) {
      throw invalid("there are " + from.length + " sources, but " + to.length + " destinations");
    }
    int[] order = new int[x.rank()];
    Arrays.fill(order, -1);
    IntStream.range(0, from.length).forEach(i -> order[to[i]] = from[i]);
    PrimitiveIterator.OfInt others =
        IntStream.range(0, x.rank())
            .filter(axis -> Arrays.stream(from).noneMatch(moved -> moved == axis))
            .iterator();
    Arrays.setAll(order, axis -> order[axis] < 0 ? others.nextInt() : order[axis]);
    return x.transpose(order);
  }

  /**
   * Inserts axes of length 1, as PyTorch's {@code unsqueeze} does.
   *
   * <pre>{@code
   * k.expandDims(k.zeros(2, 3), 0, -1); // shape [1, 2, 3, 1]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param axis the positions of the new axes in the result, where a negative one counts from the
   *     end
   * @return a tensor of x's dtype that shares its storage
   * @throws IllegalArgumentException if an axis is repeated or out of range for the result, or the
   *     rank would exceed 64
   */
  @Op
  public static Value expandDims(Value x, int... axis) {
    int rank = x.rank() + axis.length;
    if (rank > TensorType.MAX_RANK) {
      throw invalid("rank " + rank + " is above the limit of " + TensorType.MAX_RANK);
    }
    long[] dims = x.dims();
    for (int at : Shapes.axes(axis, rank)) {
      dims = Shapes.splice(dims, at, 0, 1);
    }
    return x.reshape(dims);
  }

  /**
   * Removes the given axes of length 1.
   *
   * <p>Unlike PyTorch's, it throws on an axis of another length.
   *
   * @param x a tensor of any shape and dtype
   * @param axis the axes to remove, where a negative one counts from the end
   * @return a tensor of x's dtype that shares its storage
   * @throws IllegalArgumentException if an axis is out of range, is repeated or does not have
   *     length 1
   */
  @Op
  public static Value squeeze(Value x, @Default("null") int @Nullable ... axis) {
    if (axis == null) {
      return x.reshape(Arrays.stream(x.dims()).filter(dim -> dim != 1).toArray());
    }
    int[] axes = Shapes.axes(axis, x.rank());
    for (int at : axes) {
      if (x.dim(at) != 1) {
        throw invalid("axis " + at + " of " + x.type() + " does not have length 1");
      }
    }
    return x.reshape(Shapes.reduced(x.dims(), axes, false));
  }

  /**
   * Repeats a tensor to fill a shape, by NumPy's broadcasting rules.
   *
   * <p>The shapes are aligned at their last axes. An axis of x that has length 1, or is missing, is
   * stretched.
   *
   * @param x a tensor of any shape and dtype
   * @param shape the shape of the result; unlike PyTorch's {@code expand}, it takes no -1
   * @return a tensor of that shape and x's dtype
   * @throws IllegalArgumentException if x does not broadcast to the shape, or a dimension is
   *     negative
   */
  @Op
  public static Value broadcastTo(Value x, @Dims(varargs = true) long[] shape) {
    TensorType result = TensorType.of(x.dtype(), shape);
    Shapes.requireBroadcastsTo(x.type(), result);
    return x.broadcastTo(result.dims());
  }

  /**
   * Reverses the order of the elements along the given axes.
   *
   * @param x a tensor of any shape and dtype
   * @param axis the axes to reverse, where a negative one counts from the end
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if an axis is out of range or repeated
   */
  @Op
  public static Value flip(Value x, @Default("null") int @Nullable ... axis) {
    return x.flip(Shapes.axes(axis, x.rank()));
  }

  /**
   * Reverses axis 1, which flips a matrix from left to right.
   *
   * @param x a tensor of any dtype and of rank 2 or more
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x's rank is below 2
   */
  @Op
  public static Value fliplr(Value x) {
    return flip(x, 1);
  }

  /**
   * Reverses axis 0, which flips a matrix upside down.
   *
   * @param x a tensor of any dtype and of rank 1 or more
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x is a scalar
   */
  @Op
  public static Value flipud(Value x) {
    return flip(x, 0);
  }

  /**
   * Shifts the elements cyclically, so that those that leave at one end come back at the other.
   *
   * <pre>{@code
   * k.roll(k.arange(4), 1, 0); // [3, 0, 1, 2]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param shift the distance for each axis, or one for all; a positive one moves towards higher
   *     indices
   * @param axis the axis or axes to shift along, where a negative one counts from the end; null,
   *     the default, shifts the flattened tensor and restores its shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if an axis is out of range, or shift and axis differ in length
   *     and neither has length 1
   */
  @Op
  public static Value roll(
      Value x, @OneOrMany long[] shift, @OneOrMany @Default("null") int @Nullable [] axis) {
    if (axis == null) {
      return roll(x.flatten(), shift, new int[] {0}).reshape(x.dims());
    }
    if (shift.length != axis.length && shift.length != 1 && axis.length != 1) {
      throw invalid("there are " + shift.length + " shifts for " + axis.length + " axes");
    }
    return x.context()
        .fold(
            x,
            0,
            shift.length == 1 ? axis.length : shift.length,
            (rolled, i) -> {
              int at = Shapes.axis(axis[axis.length == 1 ? 0 : i.intValue()], x.rank());
              long length = x.dim(at);
              long back =
                  Math.floorMod(shift[shift.length == 1 ? 0 : i.intValue()], Math.max(1, length));
              return Value.concatenate(
                  List.of(rolled.part(at, length - back, back), rolled.part(at, 0, length - back)),
                  at);
            });
  }

  /**
   * Rotates a tensor by a multiple of 90 degrees in the plane of two axes.
   *
   * <p>The rotation is from the first axis towards the second, which is counterclockwise for a
   * matrix by default.
   *
   * @param array a tensor of any dtype and of rank 2 or more
   * @param k the number of quarter turns, which may be negative; 1 by default
   * @param axes the two axes, where a negative one counts from the end; {@code {0, 1}} by default
   * @return a tensor of the same dtype, with the two dimensions exchanged if k is odd
   * @throws IllegalArgumentException if axes is not two different axes of the tensor
   */
  @Op
  public static Value rot90(Value array, @Default("1") int k, @Default("{0, 1}") int[] axes) {
    int[] plane = Shapes.distinctAxes(axes, array.rank());
    if (plane.length != 2) {
      throw invalid("needs two axes, not " + Arrays.toString(axes));
    }
    return switch (Math.floorMod(k, 4)) {
      case 0 -> array;
      case 2 -> array.flip(plane);
      default -> array.flip(plane[Math.floorMod(k, 4) == 1 ? 1 : 0]).swapAxes(plane[0], plane[1]);
    };
  }
}
