package io.isomer.internal.ops;

import static io.isomer.internal.rules.Checks.arithmetic;
import static io.isomer.internal.rules.Checks.notBool;
import static io.isomer.internal.rules.Checks.refuse;

import io.isomer.ArithmeticOps;
import io.isomer.DType;
import io.isomer.Operand;
import io.isomer.Tensor;
import io.isomer.internal.data.Reader;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Promotion;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** The rules of element-wise arithmetic. */
interface ArithmeticRules extends ArithmeticOps, Dispatcher {
  private Tensor binary(
      String name, Operand x1, Operand x2, OpCode code, UnaryOperator<DType> resultOf) {
    return call(
        name,
        frame -> {
          Operands operands = new Operands(frame, x1, x2);
          DType dtype = resultOf.apply(arithmetic(operands.promoted()));
          return operands.run(
              dtype != DType.BOOL
                  ? code
                  : code == OpCode.ADD || code == OpCode.MAXIMUM ? OpCode.OR : OpCode.AND,
              dtype);
        });
  }

  private static DType realNumber(DType dtype) {
    return Promotion.boolAsInt32(Checks.real(dtype));
  }

  @Override
  default Tensor add(Operand x1, Operand x2) {
    return binary("add", x1, x2, OpCode.ADD, dtype -> dtype);
  }

  @Override
  default Tensor subtract(Operand x1, Operand x2) {
    return binary("subtract", x1, x2, OpCode.SUBTRACT, Checks::notBool);
  }

  @Override
  default Tensor multiply(Operand x1, Operand x2) {
    return binary("multiply", x1, x2, OpCode.MULTIPLY, dtype -> dtype);
  }

  @Override
  default Tensor divide(Operand x1, Operand x2) {
    return binary("divide", x1, x2, OpCode.DIVIDE, Promotion::inexact);
  }

  @Override
  default Tensor floorDivide(Operand x1, Operand x2) {
    return binary("floor_divide", x1, x2, OpCode.FLOOR_DIVIDE, ArithmeticRules::realNumber);
  }

  @Override
  default Tensor mod(Operand x1, Operand x2) {
    return binary("mod", x1, x2, OpCode.MOD, ArithmeticRules::realNumber);
  }

  @Override
  default Tensor maximum(Operand x1, Operand x2) {
    return binary("maximum", x1, x2, OpCode.MAXIMUM, Checks::real);
  }

  @Override
  default Tensor minimum(Operand x1, Operand x2) {
    return binary("minimum", x1, x2, OpCode.MINIMUM, Checks::real);
  }

  @Override
  default Tensor power(Operand x1, Operand x2) {
    return call(
        "power",
        frame -> {
          Operands operands = new Operands(frame, x1, x2);
          DType dtype = Promotion.boolAsInt32(arithmetic(operands.promoted()));
          if (dtype.isInteger()
              && operands.get(1) instanceof Number exponent
              && exponent.doubleValue() < 0) {
            throw negativePower(exponent);
          }
          try {
            return operands.run(OpCode.POWER, dtype);
          } catch (InvalidValueException e) {
            throw negativePower(
                new Reader((Value) operands.get(1))
                    .firstOutside(0, Long.MAX_VALUE)
                    .orElseThrow(() -> e));
          }
        });
  }

  private static IllegalArgumentException negativePower(Number exponent) {
    return refuse(
        "an integer cannot be raised to the negative power " + exponent + ": cast it to a float");
  }

  @Override
  default Tensor clip(Tensor x, Operand xMin, Operand xMax) {
    return call(
        "clip",
        frame -> {
          Operands operands = new Operands(frame, x, xMin, xMax);
          Value[] values = operands.as(realNumber(operands.promoted()));
          return values[0].zip(OpCode.MAXIMUM, values[1]).zip(OpCode.MINIMUM, values[2]);
        });
  }

  @Override
  default Tensor negative(Tensor x) {
    return call(
        "negative", x, value -> value.map(OpCode.NEGATIVE, notBool(arithmetic(value.dtype()))));
  }

  @Override
  default Tensor abs(Tensor x) {
    return call(
        "abs",
        x,
        value -> {
          DType dtype = arithmetic(value.dtype());
          return dtype == DType.BOOL || dtype.isUnsignedInteger()
              ? value
              : value.map(OpCode.ABS, dtype.realPart());
        });
  }

  @Override
  default Tensor sign(Tensor x) {
    return call("sign", x, value -> value.map(OpCode.SIGN, notBool(arithmetic(value.dtype()))));
  }

  @Override
  default Tensor square(Tensor x) {
    return call(
        "square",
        x,
        value -> {
          Value base = value.cast(Promotion.boolAsInt32(arithmetic(value.dtype())));
          return base.times(base);
        });
  }

  @Override
  default Tensor floor(Tensor x) {
    return call("floor", x, value -> toWhole(value, OpCode.FLOOR));
  }

  @Override
  default Tensor ceil(Tensor x) {
    return call("ceil", x, value -> toWhole(value, OpCode.CEIL));
  }

  private static Value toWhole(Value x, OpCode code) {
    return Checks.real(x.dtype()).isFloat() ? x.map(code) : x.cast(Promotion.inexact(x.dtype()));
  }

  @Override
  default Tensor round(Tensor x, int decimals) {
    return call("round", x, value -> Rounding.toDecimals(value, decimals));
  }

  @Override
  default Tensor real(Tensor x) {
    return call(
        "real",
        x,
        value -> arithmetic(value.dtype()).isComplex() ? part(value, OpCode.REAL) : value);
  }

  @Override
  default Tensor imag(Tensor x) {
    return call(
        "imag",
        x,
        value ->
            arithmetic(value.dtype()).isComplex()
                ? part(value, OpCode.IMAG)
                : value.frame().zeros(value.type()));
  }

  @Override
  default Tensor conj(Tensor x) {
    return call(
        "conj",
        x,
        value ->
            arithmetic(value.dtype()).isComplex()
                ? part(value, OpCode.REAL)
                    .zip(OpCode.COMPLEX, part(value, OpCode.IMAG).negative(), value.dtype())
                : value);
  }

  static Value part(Value complex, OpCode which) {
    return complex.map(which, complex.dtype().realPart());
  }

  @Override
  default Tensor complex(Operand real, Operand imag) {
    return call(
        "complex",
        frame -> {
          Operands operands = new Operands(frame, real, imag);
          DType result = Promotion.complexOf(Checks.real(operands.promoted()));
          return operands.run(OpCode.COMPLEX, result.realPart(), result);
        });
  }
}
