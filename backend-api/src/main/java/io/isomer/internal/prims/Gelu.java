package io.isomer.internal.prims;

import static io.isomer.internal.prims.Vjp.Saves.INPUTS;

import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;

/** GELU, exact and by tanh: x times a gate that goes from 0 to 1. */
final class Gelu {
  private static final double LINEAR = 2 * Math.sqrt(2 / Math.PI);
  private static final double CUBIC = 0.044715 * LINEAR;

  /** Past this the gate is flat, and the powers of x in its derivative would only overflow. */
  private static final double FLAT = 100;

  private Gelu() {}

  static OpDefinition definition() {
    return MathPrims.function(
        (op, x) -> x[0].times(gate(op.code() == OpCode.GELU_TANH, x[0])), INPUTS, Gelu::geluVjp);
  }

  static OpDefinition gradient() {
    return OpDefinition.define(
        OpDefinition.Kind.ELEMENTWISE,
        ResultTypes.BROADCAST,
        (op, x) -> x[1].times(slope(op.code() == OpCode.GELU_TANH_GRADIENT, x[0])),
        Vjp.OF_DECOMPOSITION,
        Batcher::broadcasting);
  }

  /**
   * (1 + tanh(u)) / 2 is sigmoid(2u), and (1 + erf(u)) / 2 is erfc(-u) / 2, which do not cancel.
   */
  private static Value gate(boolean byTanh, Value x) {
    return byTanh
        ? x.times(x).times(CUBIC).plus(LINEAR).times(x).sigmoid()
        : x.times(-Math.sqrt(0.5)).unary(OpCode.ERFC).times(0.5);
  }

  private static Value geluVjp(VjpContext s, int input) {
    boolean byTanh = s.operation.code() == OpCode.GELU_TANH;
    return s.x().binary(byTanh ? OpCode.GELU_TANH_GRADIENT : OpCode.GELU_GRADIENT, s.g());
  }

  private static Value slope(boolean byTanh, Value input) {
    Value x = input.clamped(-FLAT, FLAT);
    Value gate = gate(byTanh, x);
    Value square = x.times(x);
    Value derivative =
        byTanh
            ? gate.times(gate.constant(1).minus(gate)).times(square.times(3 * CUBIC).plus(LINEAR))
            : square.times(-0.5).exp().times(1 / Math.sqrt(2 * Math.PI));
    return gate.plus(x.times(derivative));
  }
}
