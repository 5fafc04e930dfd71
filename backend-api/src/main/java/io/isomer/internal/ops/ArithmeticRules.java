package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.arithmetic;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.notBool;

import io.isomer.DType;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of element-wise arithmetic. */
public final class ArithmeticRules {
  private ArithmeticRules() {}

  private static Value binary(Operands operands, OpCode code, UnaryOperator<DType> resultOf) {
    DType dtype = resultOf.apply(arithmetic(operands.promoted()));
    return operands.run(
        dtype != DType.BOOL
            ? code
            : code == OpCode.ADD || code == OpCode.MAXIMUM ? OpCode.OR : OpCode.AND,
        dtype);
  }

  private static DType realNumber(DType dtype) {
    return Promotion.boolAsInt32(Checks.real(dtype));
  }

  public static Value add(Operands operands) {
    return binary(operands, OpCode.ADD, dtype -> dtype);
  }

  public static Value subtract(Operands operands) {
    return binary(operands, OpCode.SUBTRACT, Checks::notBool);
  }

  public static Value multiply(Operands operands) {
    return binary(operands, OpCode.MULTIPLY, dtype -> dtype);
  }

  public static Value divide(Operands operands) {
    return binary(operands, OpCode.DIVIDE, Promotion::inexact);
  }

  public static Value floorDivide(Operands operands) {
    return binary(operands, OpCode.FLOOR_DIVIDE, ArithmeticRules::realNumber);
  }

  public static Value mod(Operands operands) {
    return binary(operands, OpCode.MOD, ArithmeticRules::realNumber);
  }

  public static Value maximum(Operands operands) {
    return binary(operands, OpCode.MAXIMUM, Checks::real);
  }

  public static Value minimum(Operands operands) {
    return binary(operands, OpCode.MINIMUM, Checks::real);
  }

  public static Value power(Operands operands) {
    DType dtype = Promotion.boolAsInt32(arithmetic(operands.promoted()));
    if (dtype.isInteger()
        && operands.get(1) instanceof Number exponent
        && exponent.doubleValue() < 0) {
      throw negativePower(exponent);
    }
    if (!(operands.get(1) instanceof Value exponents)) {
      return operands.run(OpCode.POWER, dtype);
    }
    return operands
        .context()
        .checked(
            exponents,
            known ->
                new Reader(known)
                    .firstOutside(0, Long.MAX_VALUE)
                    .ifPresent(
                        exponent -> {
                          throw negativePower(exponent);
                        }),
            () -> operands.run(OpCode.POWER, dtype));
  }

  private static IllegalArgumentException negativePower(Number exponent) {
    return invalid(
        "an integer cannot be raised to the negative power " + exponent + ": cast it to a float");
  }

  public static Value clip(Operands operands) {
    Value[] values = operands.as(realNumber(operands.promoted()));
    return values[0].maximum(values[1]).minimum(values[2]);
  }

  public static Value negative(Value x) {
    notBool(arithmetic(x.dtype()));
    return x.unary(OpCode.NEGATIVE);
  }

  public static Value abs(Value x) {
    DType dtype = arithmetic(x.dtype());
    return dtype == DType.BOOL || dtype.isUnsignedInteger() ? x : x.unary(OpCode.ABS);
  }

  public static Value sign(Value x) {
    notBool(arithmetic(x.dtype()));
    return x.unary(OpCode.SIGN);
  }

  public static Value square(Value x) {
    Value base = x.cast(Promotion.boolAsInt32(arithmetic(x.dtype())));
    return base.times(base);
  }

  public static Value floor(Value x) {
    return toWhole(x, OpCode.FLOOR);
  }

  public static Value ceil(Value x) {
    return toWhole(x, OpCode.CEIL);
  }

  private static Value toWhole(Value x, OpCode code) {
    return Checks.real(x.dtype()).isFloat() ? x.unary(code) : x.cast(Promotion.inexact(x.dtype()));
  }

  public static Value round(Value x, int decimals) {
    return Rounding.toDecimals(x.detached(), decimals);
  }

  public static Value real(Value x) {
    return arithmetic(x.dtype()).isComplex() ? part(x, OpCode.REAL) : x;
  }

  public static Value imag(Value x) {
    return arithmetic(x.dtype()).isComplex()
        ? part(x, OpCode.IMAG)
        : Constants.zeros(x.context(), x.type());
  }

  public static Value conj(Value x) {
    return arithmetic(x.dtype()).isComplex()
        ? part(x, OpCode.REAL).binary(OpCode.COMPLEX, part(x, OpCode.IMAG).negative())
        : x;
  }

  static Value part(Value complex, OpCode which) {
    return complex.unary(which);
  }

  public static Value complex(Operands operands) {
    DType result = Promotion.complexOf(Checks.real(operands.promoted()));
    return operands.run(OpCode.COMPLEX, result.realPart(), result);
  }

  /** Of two parts of one dtype, float32 or float64. */
  public static Value complex(Value real, Value imag) {
    return real.binary(OpCode.COMPLEX, imag);
  }
}
