package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.Transfers;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** The optional steps, each in terms of simpler ones. */
final class Fallbacks {
  private static final double ERFC_TAIL = 1.5;

  private Fallbacks() {}

  static Value transfer(Operation step, Value[] inputs) {
    return Transfers.copyThroughHost(inputs[0].context(), inputs[0]);
  }

  static Value not(Operation step, Value[] inputs) {
    return inputs[0].xor(
        inputs[0].constant(step.dtype().isUnsignedInteger() ? Literals.highest(step.dtype()) : -1));
  }

  static Value rsqrt(Operation step, Value[] inputs) {
    return inputs[0].constant(1).dividedBy(inputs[0].sqrt());
  }

  static Value relu(Operation step, Value[] inputs) {
    return inputs[0].maximum(inputs[0].constant(0));
  }

  static Value mean(Operation step, Value[] inputs) {
    Value x = inputs[0];
    return x.context()
        .run(OpCode.SUM, step.result(), step.attributes(), x)
        .dividedBy(x.constant(x.size() / step.result().size()));
  }

  static Value pad(Operation step, Value[] inputs) {
    Value x = inputs[0];
    Value filler = inputs[1];
    List<Long> offsets = step.attributes(Attributes.Offsets.class).before();
    return x.context()
        .fold(
            x,
            0,
            x.rank(),
            (padded, index) -> {
              int axis = index.intValue();
              long before = offsets.get(axis);
              long after = step.result().dim(axis) - before - x.dim(axis);
              if (before + after == 0) {
                return padded;
              }
              Value head = filler.broadcastTo(Shapes.splice(padded.dims(), axis, 1, before));
              Value tail = filler.broadcastTo(Shapes.splice(padded.dims(), axis, 1, after));
              return Value.concatenate(List.of(head, padded, tail), axis);
            });
  }

  static Value tile(Operation step, Value[] inputs) {
    Value x = inputs[0];
    TensorType result = step.result();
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

  static Value sign(Operation step, Value[] inputs) {
    Value x = inputs[0];
    Value atMostOne = x.constant(0).isLess(x).select(x.constant(1), x);
    return x.dtype().isUnsignedInteger()
        ? atMostOne
        : x.isLess(0).select(x.constant(-1), atMostOne);
  }

  /** Exponentiates only what is not positive, so that nothing overflows. */
  static Value sigmoid(Operation step, Value[] inputs) {
    Value x = inputs[0];
    Value small = x.abs().negative().exp();
    return x.isLess(0).select(small, x.constant(1)).dividedBy(small.plus(1));
  }

  /** A stable ascending sort of the reversed axis, read backwards, is a stable descending one. */
  static Value topK(Operation step, Value[] inputs) {
    Value x = inputs[0];
    long k = step.result().dim(-1);
    int axis = x.rank() - 1;
    long last = x.dim(axis) - 1;
    Value reversed = x.flip(axis).unary(OpCode.ARGSORT, DType.INT32).slice(axis, last, k, -1);
    return reversed.constant(last).minus(reversed);
  }

  static Value softmax(Operation step, Value[] inputs) {
    Value x = inputs[0];
    int[] axes = step.axes();
    Value shifted = x.minus(x.reduce(OpCode.MAX, axes, true));
    Value powers = shifted.exp();
    Value total = powers.reduce(OpCode.SUM, axes, true);
    return step.code() == OpCode.SOFTMAX ? powers.dividedBy(total) : shifted.minus(total.log());
  }

  /** Where 1 - erf would cancel, Laplace's continued fraction takes over. */
  static Value erfc(Operation step, Value[] inputs) {
    Value x = inputs[0];
    Value far = x.maximum(x.constant(ERFC_TAIL));
    int terms = x.dtype() == DType.FLOAT64 ? 90 : 24;
    Value fraction =
        x.context()
            .fold(
                far,
                0,
                terms,
                (below, i) -> far.plus(x.constant((terms - i) / 2.0).dividedBy(below)));
    Value tail = far.times(far).negative().exp().dividedBy(fraction.times(Math.sqrt(Math.PI)));
    return x.isLess(ERFC_TAIL).select(x.constant(1).minus(x.unary(OpCode.ERF)), tail);
  }
}
