package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.ArithmeticRules;
import io.isomer.internal.ops.NumberRules;
import org.jspecify.annotations.Nullable;

/**
 * Element-wise operations on signs, digits and special values. Part of {@link Backend}.
 *
 * <p>Operands broadcast and promote as in {@link ArithmeticOps}.
 */
public interface NumberOps {
  /** Another name for {@link ArithmeticOps#abs}. */
  default Tensor absolute(Tensor x) {
    return Calls.run(this, "absolute", x, ArithmeticRules::abs);
  }

  /** Another name for {@link ArithmeticOps#conj}. */
  default Tensor conjugate(Tensor x) {
    return Calls.run(this, "conjugate", x, ArithmeticRules::conj);
  }

  /** Another name for {@link ArithmeticOps#divide(Operand, Operand)}. */
  default Tensor trueDivide(Operand x1, Operand x2) {
    return Calls.elementwise(this, "true_divide", ArithmeticRules::divide, x1, x2);
  }

  /** {@link #trueDivide(Operand, Operand)} with a literal on the right. */
  default Tensor trueDivide(Tensor x1, Number x2) {
    return trueDivide(x1, Literal.of(x2));
  }

  /** The absolute value of a real, as a float. */
  default Tensor fabs(Tensor x) {
    return Calls.run(this, "fabs", x, NumberRules::fabs);
  }

  /** Rounds towards 0. Integers stay as they are. */
  default Tensor trunc(Tensor x) {
    return Calls.run(this, "trunc", x, NumberRules::trunc);
  }

  /** The quotient, or 0 where x2 is 0. */
  default Tensor divideNoNan(Operand x1, Operand x2) {
    return Calls.elementwise(this, "divide_no_nan", NumberRules::divideNoNan, x1, x2);
  }

  /** {@link #divideNoNan(Operand, Operand)} with a literal on the right. */
  default Tensor divideNoNan(Tensor x1, Number x2) {
    return divideNoNan(x1, Literal.of(x2));
  }

  /** 0 where x1 is negative, x2 where it is 0, and 1 where it is positive. */
  default Tensor heaviside(Operand x1, Operand x2) {
    return Calls.elementwise(this, "heaviside", NumberRules::heaviside, x1, x2);
  }

  /** {@link #heaviside(Operand, Operand)} with a literal on the right. */
  default Tensor heaviside(Tensor x1, Number x2) {
    return heaviside(x1, Literal.of(x2));
  }

  /** The larger, where NaN loses. */
  default Tensor fmax(Operand x1, Operand x2) {
    return Calls.elementwise(this, "fmax", NumberRules::fmax, x1, x2);
  }

  /** {@link #fmax(Operand, Operand)} with a literal on the right. */
  default Tensor fmax(Tensor x1, Number x2) {
    return fmax(x1, Literal.of(x2));
  }

  /** The smaller, where NaN loses. */
  default Tensor fmin(Operand x1, Operand x2) {
    return Calls.elementwise(this, "fmin", NumberRules::fmin, x1, x2);
  }

  /** {@link #fmin(Operand, Operand)} with a literal on the right. */
  default Tensor fmin(Tensor x1, Number x2) {
    return fmin(x1, Literal.of(x2));
  }

  /** The remainder with the sign of x1. An integer x2 of 0 gives 0. */
  default Tensor fmod(Operand x1, Operand x2) {
    return Calls.elementwise(this, "fmod", NumberRules::fmod, x1, x2);
  }

  /** {@link #fmod(Operand, Operand)} with a literal on the right. */
  default Tensor fmod(Tensor x1, Number x2) {
    return fmod(x1, Literal.of(x2));
  }

  /** The greatest common divisor of integers. */
  default Tensor gcd(Operand x1, Operand x2) {
    return Calls.elementwise(this, "gcd", NumberRules::gcd, x1, x2);
  }

  /** {@link #gcd(Operand, Operand)} with a literal on the right. */
  default Tensor gcd(Tensor x1, Number x2) {
    return gcd(x1, Literal.of(x2));
  }

  /** The least common multiple of integers. It wraps. */
  default Tensor lcm(Operand x1, Operand x2) {
    return Calls.elementwise(this, "lcm", NumberRules::lcm, x1, x2);
  }

  /** {@link #lcm(Operand, Operand)} with a literal on the right. */
  default Tensor lcm(Tensor x1, Number x2) {
    return lcm(x1, Literal.of(x2));
  }

  /** x1 times 2 to the power of the integers x2. */
  default Tensor ldexp(Tensor x1, Tensor x2) {
    return Calls.run(
        this, "ldexp", context -> NumberRules.ldexp(context.use(x1, "x1"), context.use(x2, "x2")));
  }

  /** The next float after x1 in the direction of x2. No gradient flows through it. */
  default Tensor nextafter(Operand x1, Operand x2) {
    return Calls.elementwise(this, "nextafter", NumberRules::nextafter, x1, x2);
  }

  /** {@link #nextafter(Operand, Operand)} with a literal on the right. */
  default Tensor nextafter(Tensor x1, Number x2) {
    return nextafter(x1, Literal.of(x2));
  }

  /** {@link #nanToNum(Tensor, double, Double, Double)} with Keras's defaults for the rest. */
  default Tensor nanToNum(Tensor x) {
    return nanToNum(x, 0.0, null, null);
  }

  /** Replaces NaN and the infinities. A null stands for the largest or the lowest finite value. */
  default Tensor nanToNum(Tensor x, double nan, @Nullable Double posinf, @Nullable Double neginf) {
    return Calls.run(
        this, "nan_to_num", x, value -> NumberRules.nanToNum(value, nan, posinf, neginf));
  }

  /**
   * A cast of reals that takes the nearest finite value of the dtype, and never wraps or overflows.
   */
  default Tensor saturateCast(Tensor x, DType dtype) {
    return Calls.run(this, "saturate_cast", x, value -> NumberRules.saturateCast(value, dtype));
  }

  /** Complex numbers from a last axis that holds their two parts. */
  default Tensor viewAsComplex(Tensor x) {
    return Calls.run(this, "view_as_complex", x, NumberRules::viewAsComplex);
  }

  /** The real and the imaginary part, along a new last axis. */
  default Tensor viewAsReal(Tensor x) {
    return Calls.run(this, "view_as_real", x, NumberRules::viewAsReal);
  }
}
