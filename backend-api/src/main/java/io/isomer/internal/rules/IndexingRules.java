package io.isomer.internal.rules;

import static io.isomer.internal.types.Checks.refuse;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.internal.data.Reader;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rules of the operations that pick or replace elements by position. */
public final class IndexingRules {
  private IndexingRules() {}

  public static Value slice(Value x, long[] startIndices, long[] shape) {
    long[] dims = required(shape, "shape").clone();
    long[] starts = locate(x.type(), startIndices, dims);
    return x.slice(starts, Shapes.withRank(new long[0], x.rank()), dims);
  }

  /**
   * Checks that a block lies inside a tensor, and returns its corner. Lengths of -1 are filled in.
   */
  private static long[] locate(TensorType type, long[] startIndices, long[] dims) {
    long[] starts = required(startIndices, "start_indices").clone();
    if (starts.length != type.rank() || dims.length != type.rank()) {
      throw refuse(
          "the start "
              + Arrays.toString(starts)
              + " and the shape "
              + Arrays.toString(dims)
              + " must have the rank of "
              + type);
    }
    for (int axis = 0; axis < dims.length; axis++) {
      long length = type.dim(axis);
      long start = starts[axis] < 0 ? starts[axis] + length : starts[axis];
      if (start < 0 || start > length || dims[axis] < -1 || dims[axis] > length - start) {
        throw refuse(
            "a length of "
                + dims[axis]
                + " from index "
                + starts[axis]
                + " is out of range for axis "
                + axis
                + " of "
                + type);
      }
      starts[axis] = start;
      dims[axis] = dims[axis] == -1 ? length - start : dims[axis];
    }
    return starts;
  }

  public static Value sliceUpdate(Value x, long[] startIndices, Value updates) {
    Checks.castable(updates.dtype(), x.dtype());
    long[] starts = locate(x.type(), startIndices, updates.dims());
    return updates.size() == 0 ? x : splice(x, starts, updates.cast(x.dtype()), 0);
  }

  /**
   * Cuts out the band that holds the block, updates that along the later axes, and puts it back.
   */
  private static Value splice(Value x, long[] starts, Value block, int axis) {
    if (x.type().hasShapeOf(block.type())) {
      return block;
    }
    long start = starts[axis];
    long end = start + block.dim(axis);
    Value band =
        x.frame()
            .nested(() -> splice(x.slice(axis, start, end - start, 1), starts, block, axis + 1));
    return Value.concatenate(
        List.of(x.slice(axis, 0, start, 1), band, x.slice(axis, end, x.dim(axis) - end, 1)), axis);
  }

  public static Value take(Value x, Value indices, @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    TensorType result =
        TensorType.of(
            x.dtype(), Shapes.splice(along.type().dims(), along.axis(), 1, indices.dims()));
    return pick(along, indices, result, usable -> along.input().take(usable, along.axis()));
  }

  public static Value takeAlongAxis(Value x, Value indices, @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    int at = along.axis();
    long[] dims =
        indices.rank() != along.type().rank()
            ? null
            : Shapes.broadcast(Shapes.splice(along.type().dims(), at, 1, 1), indices.dims());
    if (dims == null) {
      throw refuse(
          "the indices "
              + indices.type()
              + " must have the rank of "
              + along.type()
              + ", and broadcast with it outside axis "
              + at);
    }
    return pick(
        along,
        indices,
        TensorType.of(x.dtype(), dims),
        usable ->
            Arrays.equals(Shapes.splice(dims, at, 1, along.length()), along.type().dims())
                ? along.input().takeAlongAxis(usable.broadcastTo(dims), at)
                : pickFromBroadcast(along.input(), usable, at));
  }

  /** The starts of a block, read from a vector. */
  public static long[] starts(Value x, Value starts) {
    Checks.integer(starts.dtype(), "start_indices");
    if (starts.rank() != 1 || starts.size() != x.rank()) {
      throw refuse(
          "start_indices is "
              + starts.type()
              + ", but must be a vector with one start for each axis of "
              + x.type());
    }
    return new Reader(starts).longs();
  }

  /** Indices into one axis of a type, checked, as int64 from 0 up. */
  static Value resolved(Value indices, TensorType type, int axis) {
    Along along = new Along(indices, type, axis);
    // An empty tensor may have an axis too long to count along.
    TensorType result =
        TensorType.of(DType.INT64, type.size() == 0 ? new long[] {0} : indices.dims());
    Value places =
        pick(
            along,
            indices,
            result,
            usable -> Constants.counting(indices.frame(), 0, along.length()).take(usable, 0));
    return type.size() == 0
        ? Constants.zeros(indices.frame(), indices.type().withDtype(DType.INT64))
        : places;
  }

  /** Runs a gather on indices that an engine takes, and words its refusal. */
  private static Value pick(
      Along along, Value indices, TensorType result, UnaryOperator<Value> gather) {
    DType dtype = Checks.integer(indices.dtype(), "the indices");
    indices.frame().withinLimit(result);
    if (result.size() == 0 || along.length() == 0) {
      requireInRange(along, indices);
      return Constants.zeros(indices.frame(), result);
    }
    // The top half of uint64 would wrap into the valid negative indices.
    Value bounded =
        dtype == DType.UINT64 ? indices.minimum(indices.constant(Long.MAX_VALUE)) : indices;
    try {
      return gather.apply(
          bounded.cast(dtype.itemSize() < 4 || dtype == DType.INT32 ? DType.INT32 : DType.INT64));
    } catch (InvalidValueException e) {
      requireInRange(along, indices);
      throw e;
    }
  }

  private static void requireInRange(Along along, Value indices) {
    new Reader(indices)
        .firstOutside(-along.length(), along.length() - 1)
        .ifPresent(
            index -> {
              throw refuse(
                  "index "
                      + index
                      + " is out of range for axis "
                      + along.axis()
                      + " of "
                      + along.type());
            });
  }

  /**
   * Picks from the flat tensor, because broadcasting it first could take far more than the result.
   */
  private static Value pickFromBroadcast(Value x, Value indices, int axis) {
    Frame frame = x.frame();
    long outer = x.type().size(0, axis);
    long inner = x.type().size(axis + 1, x.rank());
    Value firsts =
        Constants.counting(frame, 0, outer)
            .times(x.dim(axis) * inner)
            .reshape(outer, 1)
            .plus(Constants.counting(frame, 0, inner));
    // This step also has the engine check the indices, and resolves the negative ones.
    Value offsets = Constants.counting(frame, 0, x.dim(axis)).times(inner).take(indices, 0);
    return x.flatten().take(firsts.reshape(Shapes.splice(x.dims(), axis, 1, 1)).plus(offsets), 0);
  }
}
