package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/**
 * The gradients of the steps that move data: each sends the cotangent back where the elements came
 * from.
 */
final class MoveGradients {
  private MoveGradients() {}

  static Value transpose(VjpContext s, int input) {
    int[] order = s.operation.axes();
    int[] inverse = new int[order.length];
    for (int axis = 0; axis < order.length; axis++) {
      inverse[order[axis]] = axis;
    }
    return s.g().transpose(inverse);
  }

  static Value concatenate(VjpContext s, int input) {
    int axis = s.operation.axis();
    return s.g().slice(axis, s.offset(input), s.operation.input(input).dim(axis), 1);
  }

  static Value slice(VjpContext s, int input) {
    Attributes.Strided strided = s.operation.attributes(Attributes.Strided.class);
    return s.g()
        .context()
        .fold(
            s.g(),
            0,
            s.g().rank(),
            (g, index) -> {
              int axis = index.intValue();
              return spread(
                  g,
                  axis,
                  strided.starts().get(axis),
                  strided.steps().get(axis),
                  s.operation.input(0).dim(axis));
            });
  }

  /** Undoes a slice of one axis: place i goes to {@code start + i * step}, among zeros. */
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

  static Value pad(VjpContext s, int input) {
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

  static Value tile(VjpContext s, int input) {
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

  static Value take(VjpContext s, int input) {
    return Lookup.of(s).scatter();
  }

  static Value takeAlongAxis(VjpContext s, int input) {
    TensorType x = s.operation.input(0);
    int axis = s.operation.axis();
    long outer = x.size(0, axis);
    long inner = x.size(axis + 1, x.rank());
    OpContext context = s.g().context();
    Value ids =
        places(s)
            .reshape(outer, s.g().dim(axis), inner)
            .plus(Constants.counting(context, 0, outer).times(x.dim(axis)).reshape(outer, 1, 1));
    Value flat = inner == 1 ? ids : ids.times(inner).plus(Constants.counting(context, 0, inner));
    return Segments.reduce(OpCode.SUM, s.g().reshape(flat.size(), 1), flat.flatten(), x.size())
        .reshape(x.dims());
  }

  /** The indices of a gather, which the forward step has checked, with none negative. */
  static Value places(VjpContext s) {
    Value indices = s.input(1).cast(DType.INT64);
    return indices.mod(indices.constant(s.operation.input(0).dim(s.operation.axis())));
  }

  static Value where(VjpContext s, int input) {
    Value zero = s.g().constant(0);
    return input == 1 ? s.x().select(s.g(), zero) : s.x().select(zero, s.g());
  }
}
