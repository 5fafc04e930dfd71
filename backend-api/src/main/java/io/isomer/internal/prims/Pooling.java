package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.Kind.SELECTS;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.FIRST_INPUT;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;
import static io.isomer.internal.prims.Vjp.Saves.NOTHING;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.stream.IntStream;

/**
 * The decompositions of pooling and of its gradients. Sums and maxima separate, so they go one axis
 * at a time.
 */
final class Pooling {
  private Pooling() {}

  static OpDefinition of(OpCode code) {
    return switch (code) {
      case MAX_POOL ->
          pooling(
              SELECTS,
              Pooling::maxPool,
              vjp(INPUTS, (s, i) -> s.run(OpCode.MAX_POOL_GRADIENT, 0, s.x(), s.g())));
      case MAX_POOL_GRADIENT ->
          pooling(
              ACCUMULATES, Pooling::maxPoolGradient, vjp(FIRST_INPUT, Pooling::maxPoolGradientVjp));
      case AVERAGE_POOL ->
          pooling(
              ACCUMULATES,
              Pooling::averagePool,
              vjp(NOTHING, (s, i) -> s.run(OpCode.AVERAGE_POOL_GRADIENT, 0, s.g())));
      case AVERAGE_POOL_GRADIENT ->
          pooling(
              ACCUMULATES,
              Pooling::averagePoolGradient,
              vjp(NOTHING, (s, i) -> s.run(OpCode.AVERAGE_POOL, 0, s.g())));
      default -> throw new AssertionError(code);
    };
  }

  private static OpDefinition pooling(
      OpDefinition.Kind kind, OpDefinition.Decomposition decomposition, Vjp vjp) {
    return define(kind, ResultTypes.GIVEN, decomposition, vjp, b -> b.mergedImages(0));
  }

  private static Value maxPool(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Object lowest =
        x.dtype().isInteger() ? Literals.lowest(x.dtype()) : (Object) Double.NEGATIVE_INFINITY;
    return slide(new Taps(op, x.type(), op.result()), x, OpCode.MAXIMUM, x.constant(lowest));
  }

  private static Value averagePool(Operation op, Value[] inputs) {
    Value x = inputs[0];
    Taps taps = new Taps(op, x.type(), op.result());
    return slide(taps, x, OpCode.ADD, x.constant(0)).dividedBy(counts(taps, x.context(), x.type()));
  }

  private static Value averagePoolGradient(Operation op, Value[] inputs) {
    Value g = inputs[0];
    Taps taps = new Taps(op, op.result(), g.type());
    return overTaps(
        taps, g.dividedBy(counts(taps, g.context(), op.result())), OpCode.ADD, taps::write);
  }

  private static Value maxPoolGradient(Operation op, Value[] inputs) {
    Value g = inputs[1];
    return Segments.reduce(
            OpCode.SUM, g.reshape(g.size(), 1), chosen(op, inputs[0]).flatten(), op.result().size())
        .reshape(op.result().dims());
  }

  /** The choice of elements is constant between kinks, so only the cotangent has a gradient. */
  private static Value maxPoolGradientVjp(VjpContext s, int input) {
    return input == 0
        ? Constants.zeros(s.g().context(), s.g().type())
        : s.g().flatten().take(chosen(s.operation, s.x().detached()), 0);
  }

  /** The flat index of the first largest element of each window. */
  private static Value chosen(Operation gradient, Value x) {
    OpContext context = x.context();
    TensorType pooled = gradient.input(1);
    Taps taps = new Taps(gradient, x.type(), pooled);
    Value isNaN = x.isEqual(x).not();
    Value largest = x.shaped(OpCode.MAX_POOL, pooled.dims(), gradient.attributes(), x);
    Value padding = x.constant(Double.NaN);
    Value offsets =
        context.fold(
            Constants.scalar(context, DType.INT64, 0),
            0,
            taps.useful(),
            (later, index) -> {
              long[] position = taps.useful(taps.useful() - 1 - index);
              long offset =
                  IntStream.range(0, taps.axes())
                      .mapToLong(
                          axis ->
                              taps.offset(axis, position[axis]) * x.type().size(axis + 2, x.rank()))
                      .sum();
              return taps.read(x, position, padding)
                  .isEqual(largest)
                  .or(taps.read(isNaN, position, isNaN.constant(false)))
                  .select(later.constant(offset), later);
            });
    Value corners = offsets.constant(0);
    for (int axis = x.rank() - 1; axis >= 0; axis--) {
      long stride =
          (axis == 0 || axis == x.rank() - 1 ? 1 : taps.stride(axis - 1))
              * x.type().size(axis + 1, x.rank());
      long[] column =
          Shapes.splice(Shapes.withRank(new long[0], x.rank() - axis - 1), 0, 0, pooled.dim(axis));
      corners =
          corners.plus(Constants.iota(context, 0, pooled.dim(axis)).times(stride).reshape(column));
    }
    return corners.plus(offsets);
  }

  /** The number of elements of each window that lie inside the input. */
  private static Value counts(Taps taps, OpContext context, TensorType input) {
    long[] onePlane = input.dims();
    onePlane[0] = 1;
    onePlane[input.rank() - 1] = 1;
    Value ones = Constants.full(context, TensorType.of(input.dtype(), onePlane), 1);
    return slide(taps, ones, OpCode.ADD, ones.constant(0));
  }

  private static Value slide(Taps taps, Value x, OpCode combine, Value identity) {
    return overTaps(
        taps, x, combine, (input, axis, position) -> taps.read(input, axis, position, identity));
  }

  private interface Tap {
    Value apply(Value x, int axis, long position);
  }

  private static Value overTaps(Taps taps, Value x, OpCode combine, Tap tap) {
    return x.context()
        .fold(
            x,
            0,
            taps.axes(),
            (input, index) -> {
              int axis = index.intValue();
              return x.context()
                  .fold(
                      tap.apply(input, axis, taps.first(axis)),
                      taps.first(axis) + 1,
                      taps.end(axis),
                      (partial, position) ->
                          partial.binary(combine, tap.apply(input, axis, position)));
            });
  }
}
