package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.define;
import static io.isomer.internal.prims.Vjp.Saves.INPUTS;
import static io.isomer.internal.prims.Vjp.Saves.RESULT;
import static io.isomer.internal.prims.Vjp.vjp;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;

/** Softmax and its logarithm. */
final class Softmax {
  private Softmax() {}

  static OpDefinition of(OpCode code) {
    return define(
        ACCUMULATES,
        ResultTypes.LIKE_FIRST_INPUT,
        Softmax::softmax,
        code == OpCode.SOFTMAX
            ? vjp(RESULT, Softmax::softmaxVjp)
            : vjp(INPUTS, Softmax::logSoftmaxVjp),
        Batcher::withLeadingAxis);
  }

  private static Value softmax(Operation op, Value[] inputs) {
    Value x = inputs[0];
    int[] axes = op.axes();
    Value shifted = x.minus(x.reduce(OpCode.MAX, axes, true));
    Value powers = shifted.exp();
    Value total = powers.reduce(OpCode.SUM, axes, true);
    return op.code() == OpCode.SOFTMAX ? powers.dividedBy(total) : shifted.minus(total.log());
  }

  private static Value softmaxVjp(VjpContext s, int input) {
    return s.run(OpCode.SOFTMAX_GRADIENT, 0, s.y(), s.g());
  }

  static OpDefinition gradient() {
    return define(
        ACCUMULATES,
        ResultTypes.LIKE_FIRST_INPUT,
        (op, x) -> x[0].times(x[1].minus(x[1].times(x[0]).reduce(OpCode.SUM, op.axes(), true))),
        Vjp.OF_DECOMPOSITION,
        Batcher::withLeadingAxis);
  }

  /**
   * From the input, since exp would magnify the rounding of a small float's result. A masked or
   * padded row is all NaN, which must not reach the gradient if nothing uses the row.
   */
  private static Value logSoftmaxVjp(VjpContext s, int input) {
    Value total = s.g().reduce(OpCode.SUM, s.operation.axes(), true);
    Value largest = s.x().detached().reduce(OpCode.MAX, s.operation.axes(), true);
    Value logits = s.x().unless(largest.isFinite().not().and(total.isEqual(0)), 0);
    return s.g().minus(s.run(OpCode.SOFTMAX, 0, logits).times(total));
  }
}
