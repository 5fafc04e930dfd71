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

  @Op
  public static Value take(Value x, Value indices, @Default("null") @Nullable Integer axis) {
    Along along = Along.of(x, axis);
    TensorType result =
        TensorType.of(
            x.dtype(), Shapes.splice(along.type().dims(), along.axis(), 1, indices.dims()));
    return pick(
        along, indices, result, usable -> along.input().take(OpCode.TAKE, usable, along.axis()));
  }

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
                Constants.counting(indices.context(), 0, along.length())
                    .take(OpCode.TAKE, usable, 0));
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
        Constants.counting(context, 0, outer)
            .times(x.dim(axis) * inner)
            .reshape(outer, 1)
            .plus(Constants.counting(context, 0, inner));
    // This op also has the engine check the indices, and resolves the negative ones.
    Value offsets =
        Constants.counting(context, 0, x.dim(axis)).times(inner).take(OpCode.TAKE, indices, 0);
    return x.flatten().take(firsts.reshape(Shapes.splice(x.dims(), axis, 1, 1)).plus(offsets), 0);
  }
}
