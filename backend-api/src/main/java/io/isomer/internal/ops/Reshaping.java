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

  @Op
  public static Value copy(Value x) {
    return x.aliased();
  }

  @Op
  public static Value ravel(Value x) {
    return x.flatten();
  }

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

  @Op
  public static Value swapaxes(Value x, int axis1, int axis2) {
    return x.swapAxes(Shapes.axis(axis1, x.rank()), Shapes.axis(axis2, x.rank()));
  }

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

  @Op
  public static Value broadcastTo(Value x, @Dims(varargs = true) long[] shape) {
    TensorType result = TensorType.of(x.dtype(), shape);
    Shapes.requireBroadcastsTo(x.type(), result);
    return x.broadcastTo(result.dims());
  }

  @Op
  public static Value flip(Value x, @Default("null") int @Nullable ... axis) {
    return x.flip(Shapes.axes(axis, x.rank()));
  }

  @Op
  public static Value fliplr(Value x) {
    return flip(x, 1);
  }

  @Op
  public static Value flipud(Value x) {
    return flip(x, 0);
  }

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
