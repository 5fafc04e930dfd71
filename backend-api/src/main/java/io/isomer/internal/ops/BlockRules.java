package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.Operand;
import io.isomer.internal.host.Reader;
import io.isomer.internal.prims.Blocks;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The rules of the operations that read or replace a block. */
public final class BlockRules {
  private BlockRules() {}

  public static Value slice(Value x, long[] startIndices, long[] shape) {
    long[] dims = required(shape, "shape").clone();
    long[] starts = locate(x.type(), startIndices, dims);
    return x.slice(starts, Shapes.withRank(new long[0], x.rank()), dims);
  }

  public static Value slice(Value x, Value starts, long[] shape) {
    long[] dims = required(shape, "shape").clone();
    requireFit(x.type(), starts, dims);
    // With a length of -1, the result's shape depends on the starts.
    return !starts.isTraced() || Arrays.stream(dims).anyMatch(dim -> dim < 0)
        ? slice(x, new Reader(starts).longs(), dims)
        : Blocks.read(x, corner(x.type(), starts, dims), dims);
  }

  public static Value sliceUpdate(Value x, long[] startIndices, Value updates) {
    Checks.castable(updates.dtype(), x.dtype());
    long[] starts = locate(x.type(), startIndices, updates.dims());
    return x.context().trace() == null
        ? Blocks.splice(x, starts, updates.cast(x.dtype()))
        : Blocks.write(x, Blocks.vector(x.context(), starts), updates.cast(x.dtype()));
  }

  public static Value sliceUpdate(Value x, Value starts, Value updates) {
    Checks.castable(updates.dtype(), x.dtype());
    requireFit(x.type(), starts, updates.dims());
    return starts.isTraced()
        ? Blocks.write(x, corner(x.type(), starts, updates.dims()), updates.cast(x.dtype()))
        : sliceUpdate(x, new Reader(starts).longs(), updates);
  }

  /** Starts that are each an integer literal or a scalar tensor, as one vector. */
  public static Value starts(OpContext context, List<? extends Operand> startIndices) {
    Operands given =
        Operands.of(context, required(startIndices, "start_indices").toArray(new Operand[0]));
    List<Value> starts = new ArrayList<>();
    for (int i = 0; i < startIndices.size(); i++) {
      Object each = given.get(i);
      Value start =
          each instanceof Value tensor
              ? tensor
              : Constants.scalar(context, Literals.javaType(each), each);
      if (start.rank() != 0 || !start.dtype().isInteger()) {
        throw invalid("start " + i + " is " + start.type() + ", but must be an integer scalar");
      }
      starts.add(start.asIndices().reshape(1));
    }
    return starts.isEmpty() ? Constants.counting(context, 0, 0) : Value.concatenate(starts, 0);
  }

  /**
   * The corner of a block that must lie inside a type, as an int64 vector with nothing negative.
   */
  public static Value corner(TensorType type, Value starts, long[] dims) {
    requireFit(type, starts, dims);
    OpContext context = starts.context();
    if (!starts.isTraced()) {
      return Blocks.vector(context, locate(type, new Reader(starts).longs(), dims));
    }
    Value given = starts.asIndices();
    Value wanted = given.isLess(0).select(given.plus(Blocks.vector(context, type.dims())), given);
    long[] last =
        IntStream.range(0, dims.length).mapToLong(axis -> type.dim(axis) - dims[axis]).toArray();
    Value safe = wanted.maximum(wanted.constant(0)).minimum(Blocks.vector(context, last));
    Guards.require(
        starts,
        () -> safe.isEqual(wanted).not(),
        known -> locate(type, new Reader(known).longs(), dims));
    return safe;
  }

  /** The checks that hold whatever the starts are. */
  private static void requireFit(TensorType type, Value starts, long[] dims) {
    Checks.integer(starts.dtype(), "start_indices");
    if (starts.rank() != 1 || starts.size() != type.rank()) {
      throw invalid(
          "start_indices is "
              + starts.type()
              + ", but must be a vector with one start for each axis of "
              + type);
    }
    if (dims.length != type.rank()
        || IntStream.range(0, dims.length)
            .anyMatch(axis -> dims[axis] < -1 || dims[axis] > type.dim(axis))) {
      throw invalid("a block of shape " + Arrays.toString(dims) + " does not fit " + type);
    }
  }

  /**
   * Checks that a block lies inside a tensor, and returns its corner. Lengths of -1 are filled in.
   */
  private static long[] locate(TensorType type, long[] startIndices, long[] dims) {
    long[] starts = required(startIndices, "start_indices").clone();
    if (starts.length != type.rank() || dims.length != type.rank()) {
      throw invalid(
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
        throw invalid(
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
}
