package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.Literal;
import io.isomer.Operand;
import io.isomer.Tensor;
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

/** Reads or replaces a block of a tensor. */
@Ops(Family.INDEXING)
public final class Slicing {

  private Slicing() {}

  /**
   * Extracts a block of a given shape that starts at the given indices.
   *
   * <p>A block that does not fit throws; it is not clamped as in JAX. Starts given as tensors may
   * be computed inside a compiled function.
   *
   * <pre>{@code
   * k.slice(k.zeros(4, 5), new long[] {1, 2}, new long[] {2, -1}); // shape [2, 3]
   * }</pre>
   *
   * @param inputs a tensor of any shape and dtype
   * @param startIndices the block's first index along each axis, as a {@code long[]}, an integer
   *     vector or a list of integer scalars and literals; a negative one counts from the end
   * @param shape the block's length along each axis, where -1 runs to the end of the axis
   * @return the block, in the dtype of inputs
   * @throws IllegalArgumentException if there is not one integer start and one length for each
   *     axis, or the block is out of range
   * @throws IllegalStateException if a length is -1 and the starts are traced by {@code compile}
   */
  @Op
  public static Value slice(Value inputs, long[] startIndices, long[] shape) {
    long[] dims = shape.clone();
    long[] starts = locate(inputs.type(), startIndices, dims);
    return inputs.slice(starts, Shapes.withRank(new long[0], inputs.rank()), dims);
  }

  /**
   * Extracts a block of a given shape that starts at the given indices.
   *
   * <p>A block that does not fit throws; it is not clamped as in JAX. Starts given as tensors may
   * be computed inside a compiled function.
   *
   * <pre>{@code
   * k.slice(k.zeros(4, 5), new long[] {1, 2}, new long[] {2, -1}); // shape [2, 3]
   * }</pre>
   *
   * @param inputs a tensor of any shape and dtype
   * @param startIndices the block's first index along each axis, as a {@code long[]}, an integer
   *     vector or a list of integer scalars and literals; a negative one counts from the end
   * @param shape the block's length along each axis, where -1 runs to the end of the axis
   * @return the block, in the dtype of inputs
   * @throws IllegalArgumentException if there is not one integer start and one length for each
   *     axis, or the block is out of range
   * @throws IllegalStateException if a length is -1 and the starts are traced by {@code compile}
   */
  @Op
  public static Value slice(Value inputs, Value startIndices, long[] shape) {
    long[] dims = shape.clone();
    requireFit(inputs.type(), startIndices, dims);
    // With a length of -1, the result's shape depends on the starts.
    return !startIndices.isTraced() || Arrays.stream(dims).anyMatch(dim -> dim < 0)
        ? slice(inputs, new Reader(startIndices).longs(), dims)
        : Blocks.read(inputs, corner(inputs.type(), startIndices, dims), dims);
  }

  /**
   * Extracts a block of a given shape that starts at the given indices.
   *
   * <p>A block that does not fit throws; it is not clamped as in JAX. Starts given as tensors may
   * be computed inside a compiled function.
   *
   * <pre>{@code
   * k.slice(k.zeros(4, 5), new long[] {1, 2}, new long[] {2, -1}); // shape [2, 3]
   * }</pre>
   *
   * @param inputs a tensor of any shape and dtype
   * @param startIndices the block's first index along each axis, as a {@code long[]}, an integer
   *     vector or a list of integer scalars and literals; a negative one counts from the end
   * @param shape the block's length along each axis, where -1 runs to the end of the axis
   * @return the block, in the dtype of inputs
   * @throws IllegalArgumentException if there is not one integer start and one length for each
   *     axis, or the block is out of range
   * @throws IllegalStateException if a length is -1 and the starts are traced by {@code compile}
   */
  @Op
  public static Value slice(Value inputs, List<? extends Operand> startIndices, long[] shape) {
    return slice(inputs, starts(inputs.context(), startIndices), shape);
  }

  /**
   * Returns a copy of a tensor with one block overwritten.
   *
   * <p>Starts given as tensors may be computed inside a compiled function, as for a key-value
   * cache.
   *
   * @param inputs a tensor of any shape and dtype, which is not changed
   * @param startIndices the block's first index along each axis, as a {@code long[]}, an integer
   *     vector or a list of integer scalars and literals; a negative one counts from the end
   * @param updates the new block, of the same rank as inputs; it is cast to their dtype
   * @return a tensor of the shape and dtype of inputs
   * @throws IllegalArgumentException if there is not one integer start for each axis, the ranks
   *     differ, the block is out of range, or strings are mixed with numbers
   */
  @Op
  public static Value sliceUpdate(Value inputs, long[] startIndices, Value updates) {
    Checks.castable(updates.dtype(), inputs.dtype());
    long[] starts = locate(inputs.type(), startIndices, updates.dims());
    return inputs.context().trace() == null
        ? Blocks.splice(inputs, starts, updates.cast(inputs.dtype()))
        : Blocks.write(
            inputs, Blocks.vector(inputs.context(), starts), updates.cast(inputs.dtype()));
  }

  /**
   * Returns a copy of a tensor with one block overwritten.
   *
   * <p>Starts given as tensors may be computed inside a compiled function, as for a key-value
   * cache.
   *
   * @param inputs a tensor of any shape and dtype, which is not changed
   * @param startIndices the block's first index along each axis, as a {@code long[]}, an integer
   *     vector or a list of integer scalars and literals; a negative one counts from the end
   * @param updates the new block, of the same rank as inputs; it is cast to their dtype
   * @return a tensor of the shape and dtype of inputs
   * @throws IllegalArgumentException if there is not one integer start for each axis, the ranks
   *     differ, the block is out of range, or strings are mixed with numbers
   */
  @Op
  public static Value sliceUpdate(Value inputs, Value startIndices, Value updates) {
    Checks.castable(updates.dtype(), inputs.dtype());
    requireFit(inputs.type(), startIndices, updates.dims());
    return startIndices.isTraced()
        ? Blocks.write(
            inputs,
            corner(inputs.type(), startIndices, updates.dims()),
            updates.cast(inputs.dtype()))
        : sliceUpdate(inputs, new Reader(startIndices).longs(), updates);
  }

  /**
   * Returns a copy of a tensor with one block overwritten.
   *
   * <p>Starts given as tensors may be computed inside a compiled function, as for a key-value
   * cache.
   *
   * @param inputs a tensor of any shape and dtype, which is not changed
   * @param startIndices the block's first index along each axis, as a {@code long[]}, an integer
   *     vector or a list of integer scalars and literals; a negative one counts from the end
   * @param updates the new block, of the same rank as inputs; it is cast to their dtype
   * @return a tensor of the shape and dtype of inputs
   * @throws IllegalArgumentException if there is not one integer start for each axis, the ranks
   *     differ, the block is out of range, or strings are mixed with numbers
   */
  @Op
  public static Value sliceUpdate(
      Value inputs, List<? extends Operand> startIndices, Value updates) {
    return sliceUpdate(inputs, starts(inputs.context(), startIndices), updates);
  }

  /** Starts that are each an integer literal or a scalar tensor, as one vector. */
  private static Value starts(OpContext context, List<? extends Operand> startIndices) {

    List<Value> starts = new ArrayList<>();
    for (Operand each : startIndices) {
      Value start =
          each instanceof Literal literal
              ? Constants.scalar(
                  context, Literals.javaType(required(literal.value(), "a start")), literal.value())
              : context.use((Tensor) each, "a start");
      if (start.rank() != 0 || !start.dtype().isInteger()) {
        throw invalid(
            "start " + starts.size() + " is " + start.type() + ", but must be an integer scalar");
      }
      starts.add(start.asIndices().reshape(1));
    }
    return starts.isEmpty() ? Constants.iota(context, 0, 0) : Value.concatenate(starts, 0);
  }

  /**
   * The corner of a block that must lie inside a type, as an int64 vector with nothing negative.
   */
  static Value corner(TensorType type, Value starts, long[] dims) {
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
    long[] starts = startIndices.clone();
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
