package io.isomer.internal.ops;

import io.isomer.MathOps;
import io.isomer.Tensor;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Promotion;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of the element-wise functions. */
interface MathRules extends MathOps, Dispatcher {
  private Tensor function(String name, Tensor x, OpCode code) {
    return call(
        name,
        x,
        value -> value.cast(Promotion.inexact(Checks.arithmetic(value.dtype()))).map(code));
  }

  @Override
  default Tensor sqrt(Tensor x) {
    return function("sqrt", x, OpCode.SQRT);
  }

  @Override
  default Tensor rsqrt(Tensor x) {
    return function("rsqrt", x, OpCode.RSQRT);
  }

  @Override
  default Tensor exp(Tensor x) {
    return function("exp", x, OpCode.EXP);
  }

  @Override
  default Tensor expm1(Tensor x) {
    return function("expm1", x, OpCode.EXPM1);
  }

  @Override
  default Tensor log(Tensor x) {
    return function("log", x, OpCode.LOG);
  }

  @Override
  default Tensor log1p(Tensor x) {
    return function("log1p", x, OpCode.LOG1P);
  }

  @Override
  default Tensor sin(Tensor x) {
    return function("sin", x, OpCode.SIN);
  }

  @Override
  default Tensor cos(Tensor x) {
    return function("cos", x, OpCode.COS);
  }

  @Override
  default Tensor tanh(Tensor x) {
    return function("tanh", x, OpCode.TANH);
  }

  @Override
  default Tensor erf(Tensor x) {
    return call("erf", x, value -> realFloat(value).map(OpCode.ERF));
  }

  /** A real tensor as the float that its functions return. */
  static Value realFloat(Value x) {
    return x.cast(Promotion.inexact(Checks.real(x.dtype())));
  }

  /**
   * Runs several steps on a float, in float32 if it is a half, so that the result is rounded once.
   */
  static Value roundedOnce(Value x, UnaryOperator<Value> steps) {
    Value result = steps.apply(x.cast(Promotion.working(x.dtype())));
    return x.dtype().isHalf() ? result.cast(x.dtype()) : result;
  }
}
