package io.isomer.internal.ops;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of the element-wise functions. */
public final class MathRules {
  private MathRules() {}

  private static Value function(Value x, OpCode code) {
    return x.cast(Promotion.inexact(Checks.arithmetic(x.dtype()))).unary(code);
  }

  public static Value sqrt(Value x) {
    return function(x, OpCode.SQRT);
  }

  public static Value rsqrt(Value x) {
    return function(x, OpCode.RSQRT);
  }

  public static Value exp(Value x) {
    return function(x, OpCode.EXP);
  }

  public static Value expm1(Value x) {
    return function(x, OpCode.EXPM1);
  }

  public static Value log(Value x) {
    return function(x, OpCode.LOG);
  }

  public static Value log1p(Value x) {
    return function(x, OpCode.LOG1P);
  }

  public static Value sin(Value x) {
    return function(x, OpCode.SIN);
  }

  public static Value cos(Value x) {
    return function(x, OpCode.COS);
  }

  public static Value tanh(Value x) {
    return function(x, OpCode.TANH);
  }

  public static Value erf(Value x) {
    return realFloat(x).unary(OpCode.ERF);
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
