package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.MOVES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;

import io.isomer.DType;
import io.isomer.internal.host.JavaData;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Blocks whose corner is a tensor: an int64 vector that is known to leave the block inside. */
public final class Blocks {
  private Blocks() {}

  static OpDefinition definition() {
    return define(
            MOVES,
            ResultTypes.LIKE_FIRST_INPUT,
            Blocks::update,
            new Vjp(NOTHING, Blocks::updateVjp),
            Batcher.BY_DECOMPOSITION)
        .withIndexInput(2);
  }

  public static Value vector(OpContext context, long[] values) {
    return JavaData.of(context, values, null).make();
  }

  /** The corner that lies at an int64 index on one axis, and at 0 on the others. */
  public static Value corner(Value index, int axis, int rank) {
    return index.reshape(1).pad(new long[] {axis}, new long[] {rank}, index.constant(0));
  }

  public static Value read(Value x, Value corner, long[] dims) {
    if (TensorType.of(x.dtype(), dims).size() == 0) {
      return Constants.zeros(x.context(), TensorType.of(x.dtype(), dims));
    }
    // The axis that shrinks most goes first, so that little is copied.
    List<Integer> cut =
        cutAxes(x, dims)
            .boxed()
            .sorted(Comparator.comparingDouble(axis -> (double) dims[axis] / (double) x.dim(axis)))
            .toList();
    Value block = x;
    for (int axis : cut) {
      block =
          block.take(
              Constants.iota(x.context(), 0, dims[axis]).plus(corner.slice(0, axis, 1, 1)), axis);
    }
    return block;
  }

  public static Value write(Value x, Value corner, Value block) {
    if (x.type().hasShapeOf(block.type())) {
      return block;
    }
    return block.size() == 0
        ? x
        : x.shaped(OpCode.UPDATE, x.dims(), OpContext.NONE, x, block, corner);
  }

  /**
   * The decomposition of {@link OpCode#UPDATE}. A corner that cannot be read picks through a mask.
   */
  private static Value update(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Value corner = inputs[2];
    if (!corner.isTraced()) {
      return splice(x, new Reader(corner).longs(), inputs[1]);
    }
    Value spread = inputs[1];
    Value inside = Constants.scalar(x.context(), DType.BOOL, true);
    for (int axis : cutAxes(x, spread.dims()).toArray()) {
      Value positions =
          Constants.iota(x.context(), 0, x.dim(axis)).minus(corner.slice(0, axis, 1, 1));
      Value nearest =
          positions
              .maximum(positions.constant(0))
              .minimum(positions.constant(spread.dim(axis) - 1));
      spread = spread.take(nearest, axis);
      inside =
          inside.and(
              nearest
                  .isEqual(positions)
                  .reshape(
                      Shapes.splice(Shapes.withRank(new long[0], x.rank()), axis, 1, x.dim(axis))));
    }
    return inside.select(spread, x);
  }

  /** The block is read first, so that the write is the cotangent's last use, and needs no copy. */
  private static IntFunction<Value> updateVjp(VjpContext s) {
    Value zeros = Constants.zeros(s.context(), TensorType.of(s.g().dtype(), s.dims(1)));
    Value ofBlock = s.wants(1) ? read(s.g(), s.input(2), s.dims(1)) : zeros;
    return input -> input == 0 ? write(s.g(), s.input(2), zeros) : ofBlock;
  }

  /** Replaces a block whose corner is known. */
  public static Value splice(Value x, long[] starts, Value block) {
    return block.size() == 0 ? x : splice(x, starts, block, 0);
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
        x.context()
            .nested(() -> splice(x.slice(axis, start, end - start, 1), starts, block, axis + 1));
    return Value.concatenate(
        List.of(x.slice(axis, 0, start, 1), band, x.slice(axis, end, x.dim(axis) - end, 1)), axis);
  }

  private static IntStream cutAxes(Value x, long[] dims) {
    return IntStream.range(0, dims.length).filter(axis -> dims[axis] != x.dim(axis));
  }
}
