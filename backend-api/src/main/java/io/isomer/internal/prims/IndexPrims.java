package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.DECIDES;
import static io.isomer.internal.prims.OpDefinition.Kind.MOVES;
import static io.isomer.internal.prims.OpDefinition.NO_GRADIENT;
import static io.isomer.internal.prims.OpDefinition.PRIMITIVE;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ops that pick elements by indices or by a mask, and the one that checks a flag. */
final class IndexPrims {
  private IndexPrims() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case TAKE -> take(PRIMITIVE);
      case GATHER -> take((op, x) -> x[0].take(OpCode.TAKE, x[1], op.axis()));
      case TAKE_ALONG_AXIS -> takeAlongAxis(PRIMITIVE);
      case GATHER_ALONG_AXIS ->
          takeAlongAxis((op, x) -> x[0].take(OpCode.TAKE_ALONG_AXIS, x[1], op.axis()));
      case WHERE ->
          define(
                  MOVES,
                  (none, x) -> List.of(ResultTypes.broadcast(x).withDtype(x[1].dtype())),
                  PRIMITIVE,
                  vjp(NOTHING, IndexPrims::whereVjp),
                  Batcher::broadcasting)
              .withIndexInput(0);
      case ASSERT ->
          define(
              DECIDES,
              ResultTypes.LIKE_FIRST_INPUT,
              IndexPrims::assertion,
              NO_GRADIENT,
              IndexPrims::batchAssert);
      default -> throw new AssertionError(code);
    };
  }

  private static OpDefinition take(OpDefinition.@Nullable Decomposition decomposition) {
    ResultTypes types =
        (axis, x) ->
            List.of(
                TensorType.of(
                    x[0].dtype(),
                    Shapes.splice(x[0].dims(), ((Attributes.Axis) axis).axis(), 1, x[1].dims())));
    return define(
            MOVES,
            types,
            decomposition,
            vjp(NOTHING, (s, i) -> Lookup.of(s).scatter()),
            IndexPrims::batchTake)
        .withIndexInput(1);
  }

  /**
   * Tables that differ make one, and each entry's indices are checked and then moved to its part.
   */
  private static List<Value> batchTake(Batcher b) {
    if (b.onlyFirstVaries()) {
      return b.withFirst(b.shiftedAxes());
    }
    int axis = b.op.axis();
    Value indices = b.input(1).value();
    if (!b.input(0).varies()) {
      return List.of(b.first().take(b.op.code(), indices, axis).moveAxis(axis, 0));
    }
    long length = b.op.input(0).dim(axis);
    Value own = Constants.iota(indices.context(), 0, length).take(b.op.code(), indices, 0);
    Value tables = b.first().moveAxis(0, axis);
    return List.of(
        tables
            .reshape(Shapes.splice(tables.dims(), axis, 2, b.count * length))
            .take(b.offsetByEntry(own, length), axis)
            .moveAxis(axis, 0));
  }

  private static OpDefinition takeAlongAxis(OpDefinition.@Nullable Decomposition decomposition) {
    return define(
            MOVES,
            (axis, x) -> List.of(x[1].type().withDtype(x[0].dtype())),
            decomposition,
            vjp(NOTHING, IndexPrims::takeAlongAxisVjp),
            Batcher::withLeadingAxis)
        .withIndexInput(1);
  }

  private static Value takeAlongAxisVjp(VjpContext s, int input) {
    TensorType x = s.operation.input(0);
    int axis = s.operation.axis();
    long outer = x.size(0, axis);
    long inner = x.size(axis + 1, x.rank());
    OpContext context = s.g().context();
    Value ids =
        indices(s)
            .reshape(outer, s.g().dim(axis), inner)
            .plus(Constants.iota(context, 0, outer).times(x.dim(axis)).reshape(outer, 1, 1));
    Value flat = inner == 1 ? ids : ids.times(inner).plus(Constants.iota(context, 0, inner));
    return Segments.reduce(OpCode.SUM, s.g().reshape(flat.size(), 1), flat.flatten(), x.size())
        .reshape(x.dims());
  }

  /** The indices of a gather, which the forward op has checked, with none negative. */
  static Value indices(VjpContext s) {
    Value indices = s.input(1).cast(DType.INT64);
    return indices.mod(indices.constant(s.operation.input(0).dim(s.operation.axis())));
  }

  private static Value whereVjp(VjpContext s, int input) {
    Value zero = s.g().constant(0);
    return input == 1 ? s.x().select(s.g(), zero) : s.x().select(zero, s.g());
  }

  /** Every engine checks the indices of a take, and a table of one element has no index 1. */
  private static Value assertion(Operation op, Value[] inputs) {
    return inputs[0].reshape(1).take(OpCode.TAKE, inputs[0].not().cast(DType.INT32), 0);
  }

  private static List<Value> batchAssert(Batcher b) {
    if (b.count > 0) {
      b.first().reduce(OpCode.MIN, new int[] {0}, false).unary(OpCode.ASSERT);
    }
    return List.of(b.first());
  }
}
