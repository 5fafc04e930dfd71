package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ArithmeticRules;

/**
 * Element-wise arithmetic. Part of {@link Backend}.
 *
 * <p>Operands broadcast and promote; a literal takes the tensor's dtype unless its kind (bool,
 * integer, float) is higher. Integers wrap. Float8 is refused: cast first.
 */
public interface ArithmeticOps {
  /** The sum, correctly rounded. For bools, their or. */
  default Tensor add(Operand x1, Operand x2) {
    return Calls.elementwise(this, "add", ArithmeticRules::add, x1, x2);
  }

  /** {@link #add(Operand, Operand)} with a literal on the right. */
  default Tensor add(Tensor x1, Number x2) {
    return add(x1, Literal.of(x2));
  }

  /** {@link #add(Operand, Operand)} with a literal on the left. */
  default Tensor add(Number x1, Tensor x2) {
    return add(Literal.of(x1), x2);
  }

  /** The difference, correctly rounded. Two bools are refused. */
  default Tensor subtract(Operand x1, Operand x2) {
    return Calls.elementwise(this, "subtract", ArithmeticRules::subtract, x1, x2);
  }

  /** {@link #subtract(Operand, Operand)} with a literal on the right. */
  default Tensor subtract(Tensor x1, Number x2) {
    return subtract(x1, Literal.of(x2));
  }

  /** {@link #subtract(Operand, Operand)} with a literal on the left. */
  default Tensor subtract(Number x1, Tensor x2) {
    return subtract(Literal.of(x1), x2);
  }

  /** The product, correctly rounded. For bools, their and. */
  default Tensor multiply(Operand x1, Operand x2) {
    return Calls.elementwise(this, "multiply", ArithmeticRules::multiply, x1, x2);
  }

  /** {@link #multiply(Operand, Operand)} with a literal on the right. */
  default Tensor multiply(Tensor x1, Number x2) {
    return multiply(x1, Literal.of(x2));
  }

  /** {@link #multiply(Operand, Operand)} with a literal on the left. */
  default Tensor multiply(Number x1, Tensor x2) {
    return multiply(Literal.of(x1), x2);
  }

  /** The quotient, correctly rounded. Integers give float32, or float64 from 64 bits. */
  default Tensor divide(Operand x1, Operand x2) {
    return Calls.elementwise(this, "divide", ArithmeticRules::divide, x1, x2);
  }

  /** {@link #divide(Operand, Operand)} with a literal on the right. */
  default Tensor divide(Tensor x1, Number x2) {
    return divide(x1, Literal.of(x2));
  }

  /** {@link #divide(Operand, Operand)} with a literal on the left. */
  default Tensor divide(Number x1, Tensor x2) {
    return divide(Literal.of(x1), x2);
  }

  /** The quotient rounded down, from the exact remainder. An integer divided by zero gives 0. */
  default Tensor floorDivide(Operand x1, Operand x2) {
    return Calls.elementwise(this, "floor_divide", ArithmeticRules::floorDivide, x1, x2);
  }

  /** {@link #floorDivide(Operand, Operand)} with a literal on the right. */
  default Tensor floorDivide(Tensor x1, Number x2) {
    return floorDivide(x1, Literal.of(x2));
  }

  /** {@link #floorDivide(Operand, Operand)} with a literal on the left. */
  default Tensor floorDivide(Number x1, Tensor x2) {
    return floorDivide(Literal.of(x1), x2);
  }

  /** The remainder, with the sign of the divisor. An integer modulo zero gives 0. */
  default Tensor mod(Operand x1, Operand x2) {
    return Calls.elementwise(this, "mod", ArithmeticRules::mod, x1, x2);
  }

  /** {@link #mod(Operand, Operand)} with a literal on the right. */
  default Tensor mod(Tensor x1, Number x2) {
    return mod(x1, Literal.of(x2));
  }

  /** {@link #mod(Operand, Operand)} with a literal on the left. */
  default Tensor mod(Number x1, Tensor x2) {
    return mod(Literal.of(x1), x2);
  }

  /** The power. An integer to a negative power is refused. */
  default Tensor power(Operand x1, Operand x2) {
    return Calls.elementwise(this, "power", ArithmeticRules::power, x1, x2);
  }

  /** {@link #power(Operand, Operand)} with a literal on the right. */
  default Tensor power(Tensor x1, Number x2) {
    return power(x1, Literal.of(x2));
  }

  /** {@link #power(Operand, Operand)} with a literal on the left. */
  default Tensor power(Number x1, Tensor x2) {
    return power(Literal.of(x1), x2);
  }

  /** The larger operand; NaN wins. */
  default Tensor maximum(Operand x1, Operand x2) {
    return Calls.elementwise(this, "maximum", ArithmeticRules::maximum, x1, x2);
  }

  /** {@link #maximum(Operand, Operand)} with a literal on the right. */
  default Tensor maximum(Tensor x1, Number x2) {
    return maximum(x1, Literal.of(x2));
  }

  /** {@link #maximum(Operand, Operand)} with a literal on the left. */
  default Tensor maximum(Number x1, Tensor x2) {
    return maximum(Literal.of(x1), x2);
  }

  /** The smaller operand; NaN wins. */
  default Tensor minimum(Operand x1, Operand x2) {
    return Calls.elementwise(this, "minimum", ArithmeticRules::minimum, x1, x2);
  }

  /** {@link #minimum(Operand, Operand)} with a literal on the right. */
  default Tensor minimum(Tensor x1, Number x2) {
    return minimum(x1, Literal.of(x2));
  }

  /** {@link #minimum(Operand, Operand)} with a literal on the left. */
  default Tensor minimum(Number x1, Tensor x2) {
    return minimum(Literal.of(x1), x2);
  }

  /** Limits values, as {@code minimum(maximum(x, xMin), xMax)}. Bools give int32. */
  default Tensor clip(Tensor x, Operand xMin, Operand xMax) {
    return Calls.elementwise(this, "clip", ArithmeticRules::clip, x, xMin, xMax);
  }

  /** {@link #clip(Tensor, Operand, Operand)} between literals. */
  default Tensor clip(Tensor x, Number xMin, Number xMax) {
    return clip(x, Literal.of(xMin), Literal.of(xMax));
  }

  /** The negation. Unsigned integers wrap; bools are refused. */
  default Tensor negative(Tensor x) {
    return Calls.run(this, "negative", x, ArithmeticRules::negative);
  }

  /** The absolute value; for a complex number, its modulus as a real. */
  default Tensor abs(Tensor x) {
    return Calls.run(this, "abs", x, ArithmeticRules::abs);
  }

  /** The sign as -1, 0 or 1, and NaN for NaN; for a complex number, {@code x / abs(x)}. */
  default Tensor sign(Tensor x) {
    return Calls.run(this, "sign", x, ArithmeticRules::sign);
  }

  /** The product of {@code x} with itself. Bools give int32. */
  default Tensor square(Tensor x) {
    return Calls.run(this, "square", x, ArithmeticRules::square);
  }

  /** Rounds down. Integers give a float. */
  default Tensor floor(Tensor x) {
    return Calls.run(this, "floor", x, ArithmeticRules::floor);
  }

  /** Rounds up. Integers give a float. */
  default Tensor ceil(Tensor x) {
    return Calls.run(this, "ceil", x, ArithmeticRules::ceil);
  }

  /** Rounds to the nearest whole number, ties to even, keeping the dtype. */
  default Tensor round(Tensor x) {
    return round(x, 0);
  }

  /** Rounds to a number of decimal places, which may be negative; ties go to even. */
  default Tensor round(Tensor x, int decimals) {
    return Calls.run(this, "round", x, value -> ArithmeticRules.round(value, decimals));
  }

  /** The real part. */
  default Tensor real(Tensor x) {
    return Calls.run(this, "real", x, ArithmeticRules::real);
  }

  /** The imaginary part; zeros for a real tensor. */
  default Tensor imag(Tensor x) {
    return Calls.run(this, "imag", x, ArithmeticRules::imag);
  }

  /** The complex conjugate. */
  default Tensor conj(Tensor x) {
    return Calls.run(this, "conj", x, ArithmeticRules::conj);
  }

  /** Complex numbers from real parts: complex128 from 64-bit operands, else complex64. */
  default Tensor complex(Operand real, Operand imag) {
    return Calls.elementwise(this, "complex", ArithmeticRules::complex, real, imag);
  }

  /** {@link #complex(Operand, Operand)} with a literal on the right. */
  default Tensor complex(Tensor real, Number imag) {
    return complex(real, Literal.of(imag));
  }

  /** {@link #complex(Operand, Operand)} with a literal on the left. */
  default Tensor complex(Number real, Tensor imag) {
    return complex(Literal.of(real), imag);
  }
}
