package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.arithmetic;
import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.notBool;

import io.isomer.DType;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Input;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.OpCode;
import java.util.function.UnaryOperator;

/** Element-wise arithmetic. */
@Ops(Family.MATH)
public final class Arithmetic {

  private Arithmetic() {}

  @Op
  public static Value add(Input x1, Input x2) {
    return binary(x1, x2, OpCode.ADD, dtype -> dtype);
  }

  @Op
  public static Value subtract(Input x1, Input x2) {
    return binary(x1, x2, OpCode.SUBTRACT, Checks::notBool);
  }

  @Op
  public static Value multiply(Input x1, Input x2) {
    return binary(x1, x2, OpCode.MULTIPLY, dtype -> dtype);
  }

  @Op
  public static Value divide(Input x1, Input x2) {
    return binary(x1, x2, OpCode.DIVIDE, Promotion::inexact);
  }

  @Op
  public static Value trueDivide(Input x1, Input x2) {
    return divide(x1, x2);
  }

  @Op
  public static Value divideNoNan(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Promotion.inexact(Checks.arithmetic(operands.promoted())));
    Value zero = both[1].isEqual(0);
    return both[0].dividedBy(both[1].unless(zero, 1)).unless(zero, 0);
  }

  @Op
  public static Value floorDivide(Input x1, Input x2) {
    return binary(x1, x2, OpCode.FLOOR_DIVIDE, Arithmetic::realNumber);
  }

  @Op
  public static Value mod(Input x1, Input x2) {
    return binary(x1, x2, OpCode.MOD, Arithmetic::realNumber);
  }

  @Op
  public static Value fmod(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Promotion.boolAsInt32(Checks.real(operands.promoted())));
    Value a = both[0];
    Value b = both[1];
    if (a.dtype().isFloat()) {
      Value size = a.abs().mod(b.abs());
      return a.isLess(0).select(size.negative(), size);
    }
    Value floored = a.mod(b);
    return floored.minus(b.onlyWhere(a.isLess(0).xor(b.isLess(0)).and(floored.isEqual(0).not())));
  }

  @Op
  public static Value power(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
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

  @Op
  public static Value square(Value x) {
    Value base = x.cast(Promotion.boolAsInt32(arithmetic(x.dtype())));
    return base.times(base);
  }

  @Op
  public static Value reciprocal(Value x) {
    Value divisor = x.cast(Formulas.commonFloat(x));
    return divisor.constant(1).dividedBy(divisor);
  }

  @Op
  public static Value negative(Value x) {
    notBool(arithmetic(x.dtype()));
    return x.unary(OpCode.NEGATIVE);
  }

  @Op
  public static Value gcd(Input x1, Input x2) {
    return euclid(integers(Operands.of(x1, x2)));
  }

  @Op
  public static Value lcm(Input x1, Input x2) {
    Value[] both = integers(Operands.of(x1, x2));
    return Signs.abs(both[0].binary(OpCode.FLOOR_DIVIDE, euclid(both))).times(Signs.abs(both[1]));
  }

  /** Euclid's algorithm needs at most one and a half rounds for each bit. */
  private static Value euclid(Value[] both) {
    Value[] last =
        both[0]
            .context()
            .foldMany(
                both,
                12 * both[0].dtype().itemSize() + 2,
                (pair, round) ->
                    new Value[] {
                      pair[1].isEqual(0).select(pair[0], pair[1]), pair[0].mod(pair[1])
                    });
    return Signs.abs(last[0]);
  }

  private static Value[] integers(Operands operands) {
    return operands.as(Checks.integer(operands.promoted(), "the operands"));
  }

  static Value binary(Input x1, Input x2, OpCode code, UnaryOperator<DType> resultOf) {
    Operands operands = Operands.of(x1, x2);
    DType dtype = resultOf.apply(arithmetic(operands.promoted()));
    return operands.run(
        dtype != DType.BOOL
            ? code
            : code == OpCode.ADD || code == OpCode.MAXIMUM ? OpCode.OR : OpCode.AND,
        dtype);
  }

  static DType realNumber(DType dtype) {
    return Promotion.boolAsInt32(Checks.real(dtype));
  }
}
