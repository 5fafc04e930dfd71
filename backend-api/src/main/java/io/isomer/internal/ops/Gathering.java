package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers elements by index. */
@Ops(Family.INDEXING)
public final class Gathering {

  private Gathering() {}

  /**
   * Gathers the slices at the given indices along an axis, as an embedding lookup does.
   *
   * <p>The gradients of a repeated index add up.
   *
   * <pre>{@code
   * k.take(k.zeros(100, 8), k.array(new int[][] {{1, 5, -1}}), 0); // shape [1, 3, 8]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param indices an integer tensor of any shape; a negative index counts from the end
   * @param axis the axis to index, where a negative one counts from the end; null, the default,
   *     flattens x first
   * @return a tensor of x's dtype and shape, with the shape of indices substituted for the axis
   * @throws IllegalArgumentException if the indices are not integers, or an index or the axis is
   *     out of range
   */
  @Op
  public static Value take(Value x, Value indices, @Default("null") @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    TensorType result =
        TensorType.of(
            x.dtype(), Shapes.splice(along.type().dims(), along.axis(), 1, indices.dims()));
    return pick(
        along, indices, result, usable -> along.input().take(OpCode.TAKE, usable, along.axis()));
  }

  /**
   * Gathers one element for each index along an axis, as PyTorch's {@code gather} does.
   *
   * <p>For a matrix and axis 1, {@code result[i][j] = x[i][indices[i][j]]}. It suits the indices of
   * {@code argsort}.
   *
   * @param x a tensor of any shape and dtype
   * @param indices an integer tensor of x's rank that broadcasts with x along the other axes, or a
   *     vector if axis is null; a negative index counts from the end
   * @param axis the axis to index, where a negative one counts from the end; null, the default,
   *     flattens x first
   * @return a tensor of x's dtype, with the length of indices along the axis and the broadcast
   *     shape elsewhere
   * @throws IllegalArgumentException if the indices are not integers, the ranks differ, the other
   *     axes do not broadcast, or an index or the axis is out of range
   */
  @Op
  public static Value takeAlongAxis(
      Value x, Value indices, @Default("null") @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    int at = along.axis();
    long[] dims =
        indices.rank() != along.type().rank()
            ? null
            : Shapes.broadcast(Shapes.splice(along.type().dims(), at, 1, 1), indices.dims());
    if (dims == null) {
      throw invalid(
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
                ? along.input().take(OpCode.TAKE_ALONG_AXIS, usable.broadcastTo(dims), at)
                : pickFromBroadcast(along.input(), usable, at));
  }

  /** Indices into one axis of a type, checked, as int64 from 0 up. */
  static Value resolved(Value indices, TensorType type, int axis) {
    Along along = new Along(indices, type, axis);
    // An empty tensor may have an axis too long to count along.
    TensorType result =
        TensorType.of(DType.INT64, type.size() == 0 ? new long[] {0} : indices.dims());
    Value positions =
        pick(
            along,
            indices,
            result,
            usable ->
                Constants.iota(indices.context(), 0, along.length()).take(OpCode.TAKE, usable, 0));
    return type.size() == 0
        ? Constants.zeros(indices.context(), indices.type().withDtype(DType.INT64))
        : positions;
  }

  /** Runs a gather on indices that an engine takes, and writes the error message. */
  private static Value pick(
      Along along, Value indices, TensorType result, UnaryOperator<Value> gather) {
    DType dtype = Checks.integer(indices.dtype(), "the indices");
    OpContext context = indices.context();
    context.withinLimit(result);
    Consumer<Value> check =
        Guards.indexCheck(-along.length(), along.length() - 1, along.type(), along.axis());
    if (result.size() == 0 || along.length() == 0) {
      Guards.require(
          indices, () -> Guards.outside(indices, -along.length(), along.length() - 1), check);
      return Constants.zeros(context, result);
    }
    Value usable =
        dtype.itemSize() < 4 || dtype == DType.INT32
            ? indices.cast(DType.INT32)
            : indices.asIndices();
    return context.checked(indices, check, () -> gather.apply(usable));
  }

  /**
   * Picks from the flat tensor, because broadcasting it first could take far more than the result.
   */
  private static Value pickFromBroadcast(Value x, Value indices, int axis) {
    OpContext context = x.context();
    long outer = x.type().size(0, axis);
    long inner = x.type().size(axis + 1, x.rank());
    Value firsts =
        Constants.iota(context, 0, outer)
            .times(x.dim(axis) * inner)
            .reshape(outer, 1)
            .plus(Constants.iota(context, 0, inner));
    // This op also has the engine check the indices, and resolves the negative ones.
    Value offsets =
        Constants.iota(context, 0, x.dim(axis)).times(inner).take(OpCode.TAKE, indices, 0);
    return x.flatten().take(firsts.reshape(Shapes.splice(x.dims(), axis, 1, 1)).plus(offsets), 0);
  }
}
