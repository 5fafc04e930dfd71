package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.CREATES;
import static io.isomer.internal.prims.OpDefinition.Kind.MOVES;
import static io.isomer.internal.prims.OpDefinition.NO_GRADIENT;
import static io.isomer.internal.prims.OpDefinition.PRIMITIVE;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Transfers;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ops that make tensors, or rearrange all of their elements. */
final class ShapePrims {
  private ShapePrims() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case FILL, RANGE ->
          define(CREATES, ResultTypes.GIVEN, PRIMITIVE, NO_GRADIENT, Batcher::broadcasting);
      case RESHAPE ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              PRIMITIVE,
              vjp(NOTHING, (s, i) -> s.g().reshape(s.dims(0))),
              b -> List.of(b.first().reshape(b.dims())));
      case VIEW ->
          define(MOVES, ResultTypes.GIVEN, PRIMITIVE, NO_GRADIENT, Batcher::withLeadingAxis);
      case TRANSFER ->
          define(
              MOVES,
              ResultTypes.LIKE_FIRST_INPUT,
              (op, x) -> Transfers.copyThroughHost(x[0].context(), x[0]),
              vjp(NOTHING, (s, i) -> s.g()),
              Batcher::withLeadingAxis);
      case TRANSPOSE ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              PRIMITIVE,
              vjp(NOTHING, (s, i) -> s.g().transpose(inverse(s.operation.axes()))),
              ShapePrims::batchTranspose);
      case BROADCAST ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              PRIMITIVE,
              vjp(NOTHING, (s, i) -> s.g()),
              b -> List.of(b.input(0).aligned(b.op.result().rank()).broadcastTo(b.dims())));
      case CONCATENATE ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              PRIMITIVE,
              vjp(NOTHING, ShapePrims::concatenateVjp),
              Batcher::withLeadingAxis);
      case SLICE ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              PRIMITIVE,
              vjp(NOTHING, ShapePrims::sliceVjp),
              ShapePrims::batchSlice);
      case PAD ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              ShapePrims::pad,
              vjp(NOTHING, ShapePrims::padVjp),
              ShapePrims::batchPad);
      case TILE ->
          define(
              MOVES,
              ResultTypes.GIVEN,
              ShapePrims::tile,
              vjp(NOTHING, ShapePrims::tileVjp),
              Batcher::withLeadingAxis);
      default -> throw new AssertionError(code);
    };
  }

  static int[] inverse(int[] order) {
    int[] inverse = new int[order.length];
    for (int axis = 0; axis < order.length; axis++) {
      inverse[order[axis]] = axis;
    }
    return inverse;
  }

  private static List<Value> batchTranspose(Batcher b) {
    IntStream shifted = Arrays.stream(b.op.axes()).map(axis -> axis + 1);
    return List.of(b.first().transpose(IntStream.concat(IntStream.of(0), shifted).toArray()));
  }

  private static Value concatenateVjp(VjpContext s, int input) {
    int axis = s.operation.axis();
    return s.g().slice(axis, s.offset(input), s.operation.input(input).dim(axis), 1);
  }

  private static Value sliceVjp(VjpContext s, int input) {
    Attributes.Strided cut = s.operation.attributes(Attributes.Strided.class);
    long[] dims = s.dims(0);
    return s.context()
        .fold(
            s.g(),
            0,
            dims.length,
            (g, index) -> {
              int axis = index.intValue();
              return spread(g, axis, cut.starts().get(axis), cut.steps().get(axis), dims[axis]);
            });
  }

  /** Undoes a slice of one axis: element i goes to {@code start + i * step}, among zeros. */
  static Value spread(Value g, int axis, long start, long step, long length) {
    long count = g.dim(axis);
    if (step < 0) {
      return spread(g.flip(axis), axis, start + (count - 1) * step, -step, length);
    }
    if (count == length) {
      return g;
    }
    long outer = g.type().size(0, axis);
    long inner = g.type().size(axis + 1, g.rank());
    Value zero = g.constant(0);
    long phase = count == 1 ? 0 : start % step;
    Value dilated =
        step == 1 || count == 1
            ? g
            : g.reshape(outer, count, inner)
                .pad(
                    new long[] {0, 0, phase * inner},
                    new long[] {outer, count, step * inner},
                    zero);
    Value rows = dilated.reshape(outer, dilated.size() / outer);
    long before = (start - phase) * inner;
    return rows.slice(1, 0, Math.min(rows.dim(1), length * inner - before), 1)
        .pad(new long[] {0, before}, new long[] {outer, length * inner}, zero)
        .reshape(Shapes.splice(g.dims(), axis, 1, length));
  }

  private static List<Value> batchSlice(Batcher b) {
    Attributes.Strided cut = b.op.attributes(Attributes.Strided.class);
    return b.withLeadingAxis(
        new Attributes.Strided(
            Lists.join(List.of(0L), cut.starts()), Lists.join(List.of(1L), cut.steps())));
  }

  private static Value pad(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Value filler = inputs[1];
    List<Long> offsets = op.attributes(Attributes.Offsets.class).before();
    return x.context()
        .fold(
            x,
            0,
            x.rank(),
            (padded, index) -> {
              int axis = index.intValue();
              long before = offsets.get(axis);
              long after = op.result().dim(axis) - before - x.dim(axis);
              if (before + after == 0) {
                return padded;
              }
              Value head = filler.broadcastTo(Shapes.splice(padded.dims(), axis, 1, before));
              Value tail = filler.broadcastTo(Shapes.splice(padded.dims(), axis, 1, after));
              return Value.concatenate(List.of(head, padded, tail), axis);
            });
  }

  private static Value padVjp(VjpContext s, int input) {
    long[] before =
        s.operation.attributes(Attributes.Offsets.class).before().stream()
            .mapToLong(Long::longValue)
            .toArray();
    Value g = s.g();
    if (input == 0) {
      return g.slice(before, Shapes.withRank(new long[0], before.length), s.dims(0));
    }
    OpContext context = g.context();
    return g.onlyWhere(
        Constants.zeros(context, s.operation.input(0).withDtype(DType.BOOL))
            .pad(before, g.dims(), Constants.scalar(context, DType.BOOL, true)));
  }

  private static @Nullable List<Value> batchPad(Batcher b) {
    List<Long> before = b.op.attributes(Attributes.Offsets.class).before();
    return b.onlyFirstVaries()
        ? b.withFirst(new Attributes.Offsets(Lists.join(List.of(0L), before)))
        : null;
  }

  private static Value tile(Operation op, Value[] inputs) {
    Value x = inputs[0];
    TensorType result = op.result();
    Value flat =
        x.context()
            .fold(
                x,
                0,
                x.rank(),
                (tiled, index) -> {
                  int axis = x.rank() - 1 - index.intValue();
                  long repeats = result.dim(axis) / x.dim(axis);
                  long outer = x.type().size(0, axis);
                  long inner = tiled.size() / outer;
                  return repeats == 1
                      ? tiled
                      : tiled.reshape(outer, 1, inner).broadcastTo(outer, repeats, inner);
                });
    return flat.reshape(result.dims());
  }

  private static Value tileVjp(VjpContext s, int input) {
    TensorType tile = s.operation.input(0);
    Value g = s.g().cast(Promotion.working(s.g().dtype()));
    return g.context()
        .fold(
            g,
            0,
            tile.rank(),
            (partial, index) -> {
              int axis = index.intValue();
              long outer = tile.size(0, axis);
              long repeats = g.dim(axis) / tile.dim(axis);
              return repeats == 1
                  ? partial
                  : partial
                      .reshape(outer, repeats, partial.size() / outer / repeats)
                      .reduce(OpCode.SUM, new int[] {1}, false);
            })
        .reshape(tile.dims());
  }
}
