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

  /**
   * Adds two tensors element-wise.
   *
   * <p>Integers wrap on overflow, real floats are correctly rounded, and two bools give their
   * logical or.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the first operand: a tensor or a number
   * @param x2 the second operand: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds strings or float8
   */
  @Op
  public static Value add(Input x1, Input x2) {
    return binary(x1, x2, OpCode.ADD, dtype -> dtype);
  }

  /**
   * Subtracts x2 from x1 element-wise.
   *
   * <p>Integers wrap on overflow, and real floats are correctly rounded.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the value to subtract from: a tensor or a number
   * @param x2 the value to subtract: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, both operands are bools, or an operand holds strings or float8
   */
  @Op
  public static Value subtract(Input x1, Input x2) {
    return binary(x1, x2, OpCode.SUBTRACT, Checks::notBool);
  }

  /**
   * Multiplies two tensors element-wise.
   *
   * <p>Integers wrap on overflow, real floats are correctly rounded, and two bools give their
   * logical and. For a matrix product, use {@code matmul}.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the first operand: a tensor or a number
   * @param x2 the second operand: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds strings or float8
   */
  @Op
  public static Value multiply(Input x1, Input x2) {
    return binary(x1, x2, OpCode.MULTIPLY, dtype -> dtype);
  }

  /**
   * Divides x1 by x2 element-wise.
   *
   * <p>Integers are divided as floats, unlike in Java; {@code floorDivide} gives an integer
   * quotient. Real results are correctly rounded, and a division by 0 gives an infinity, or NaN for
   * 0 / 0.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the dividend: a tensor or a number
   * @param x2 the divisor: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings or
   *     float8
   */
  @Op
  public static Value divide(Input x1, Input x2) {
    return binary(x1, x2, OpCode.DIVIDE, Promotion::inexact);
  }

  /**
   * Divides x1 by x2 element-wise. This is another name for {@code divide}.
   *
   * <p>Integers are divided as floats, unlike in Java; {@code floorDivide} gives an integer
   * quotient. Real results are correctly rounded, and a division by 0 gives an infinity, or NaN for
   * 0 / 0.
   *
   * @param x1 the dividend: a tensor or a number
   * @param x2 the divisor: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings or
   *     float8
   */
  @Op
  public static Value trueDivide(Input x1, Input x2) {
    return divide(x1, x2);
  }

  /**
   * Divides x1 by x2 element-wise, giving 0 where x2 is 0.
   *
   * <p>The gradients are 0 there too. Elsewhere it is {@code divide}, so a NaN operand still gives
   * NaN.
   *
   * @param x1 the dividend: a tensor or a number
   * @param x2 the divisor: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools and integers give
   *     float32, or float64 if they have 64 bits
   * @throws IllegalArgumentException if the shapes do not broadcast, or an operand holds strings or
   *     float8
   */
  @Op
  public static Value divideNoNan(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Promotion.inexact(Checks.arithmetic(operands.promoted())));
    Value zero = both[1].isEqual(0);
    return both[0].dividedBy(both[1].unless(zero, 1)).unless(zero, 0);
  }

  /**
   * Divides x1 by x2 element-wise, and rounds the quotient down.
   *
   * <p>So -7 by 2 gives -4, where Java's {@code /} gives -3. An integer divided by 0 gives 0.
   * Floats start from the exact remainder, as in NumPy, so 1.0 by 0.1 gives 9. The gradient is 0.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the dividend: a real tensor or a number
   * @param x2 the divisor: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools give int32
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value floorDivide(Input x1, Input x2) {
    return binary(x1, x2, OpCode.FLOOR_DIVIDE, Arithmetic::realNumber);
  }

  /**
   * Computes the remainder of x1 divided by x2 element-wise, with the sign of x2.
   *
   * <p>So -7 mod 2 is 1, as in Python; {@code fmod} follows Java's {@code %}. A divisor of 0 gives
   * 0 for integers and NaN for floats.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the dividend: a real tensor or a number
   * @param x2 the divisor: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools give int32
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value mod(Input x1, Input x2) {
    return binary(x1, x2, OpCode.MOD, Arithmetic::realNumber);
  }

  /**
   * Computes the remainder of x1 divided by x2 element-wise, with the sign of x1.
   *
   * <p>So -7 by 2 leaves -1, as with Java's {@code %}; {@code mod} takes the sign of x2. A divisor
   * of 0 gives 0 for integers and NaN for floats.
   *
   * @param x1 the dividend: a real tensor or a number
   * @param x2 the divisor: a real tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools give int32
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, or an operand holds complex numbers, strings or float8
   */
  @Op
  public static Value fmod(Input x1, Input x2) {
    Operands operands = Operands.of(x1, x2);
    Value[] both = operands.as(Promotion.boolAsInt32(Checks.real(operands.promoted())));
    Value a = both[0];
    Value b = both[1];
    if (a.dtype().isFloat()) {
      Value size = a.abs().mod(b.abs());
      return Predicates.signbit(a).select(size.negative(), size);
    }
    Value floored = a.mod(b);
    return floored.minus(b.onlyWhere(a.isLess(0).xor(b.isLess(0)).and(floored.isEqual(0).not())));
  }

  /**
   * Raises x1 to the power x2 element-wise.
   *
   * <p>Integers wrap on overflow. A negative real base with a fractional exponent gives NaN, and 0
   * to the power 0 is 1. The gradient of the base is 0 where the exponent is 0, and that of the
   * exponent is 0 where the base is 0.
   *
   * <p>Tensors of different dtypes are promoted as in JAX. A number takes the tensor's dtype,
   * unless it is of a higher kind (bool, then integer, then float).
   *
   * @param x1 the base: a tensor or a number
   * @param x2 the exponent: a tensor that broadcasts with x1, or a number
   * @return a tensor of the broadcast shape and the promoted dtype; bools give int32
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted integer dtype, an integer is raised to a negative integer power, or an operand
   *     holds strings or float8
   */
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

  /**
   * Squares each element.
   *
   * <p>Integers wrap on overflow.
   *
   * @param x a numeric tensor of any shape
   * @return a tensor of x's shape and dtype; bools give int32
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value square(Value x) {
    Value base = x.cast(Promotion.boolAsInt32(arithmetic(x.dtype())));
    return base.times(base);
  }

  /**
   * Computes {@code 1 / x} for each element.
   *
   * <p>Integers give floats, unlike in NumPy. A real 0 gives an infinity.
   *
   * @param x a real or complex tensor of any shape
   * @return a tensor of x's shape and dtype; bools and integers give float32, or float64 if they
   *     have 64 bits
   * @throws IllegalArgumentException if x holds strings or float8
   */
  @Op
  public static Value reciprocal(Value x) {
    Value divisor = x.cast(Formulas.commonFloat(x));
    return divisor.constant(1).dividedBy(divisor);
  }

  /**
   * Negates each element.
   *
   * <p>Integers wrap: the negative of a uint8 1 is 255.
   *
   * @param x a numeric tensor of any shape
   * @return a tensor of x's shape and dtype
   * @throws IllegalArgumentException if x holds bools, strings or float8
   */
  @Op
  public static Value negative(Value x) {
    notBool(arithmetic(x.dtype()));
    return x.unary(OpCode.NEGATIVE);
  }

  /**
   * Computes the greatest common divisor of two integer tensors element-wise.
   *
   * <p>Signs are ignored, and {@code gcd(0, 0)} is 0. A result that the dtype cannot hold wraps.
   *
   * @param x1 the first operand: an integer tensor or an integer
   * @param x2 the second operand: an integer tensor that broadcasts with x1, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer, as for floats or for uint64 with a signed
   *     integer
   */
  @Op
  public static Value gcd(Input x1, Input x2) {
    return euclid(integers(Operands.of(x1, x2)));
  }

  /**
   * Computes the least common multiple of two integer tensors element-wise.
   *
   * <p>Signs are ignored, and an operand of 0 gives 0. The result wraps on overflow.
   *
   * @param x1 the first operand: an integer tensor or an integer
   * @param x2 the second operand: an integer tensor that broadcasts with x1, or an integer
   * @return a tensor of the broadcast shape and the promoted dtype
   * @throws IllegalArgumentException if the shapes do not broadcast, a number does not fit the
   *     promoted dtype, or that dtype is not an integer, as for floats or for uint64 with a signed
   *     integer
   */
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
