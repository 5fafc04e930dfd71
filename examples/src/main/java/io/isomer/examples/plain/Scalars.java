package io.isomer.examples.plain;

import io.isomer.DType;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;

/** Arithmetic on the bits of single integers, float32s and float64s. */
final class Scalars {
  private Scalars() {}

  /** The bits of the result. An operation of one operand ignores {@code b}. */
  static long apply(OpCode code, DType dtype, long a, long b) {
    if (dtype.isInteger()) {
      return onIntegers(code, dtype, a, b);
    }
    double x = Casts.decode(dtype, a);
    double y = Casts.decode(dtype, b);
    return switch (code) {
      case EQUAL -> x == y ? 1 : 0;
      case LESS -> x < y ? 1 : 0;
      case LESS_EQUAL -> x <= y ? 1 : 0;
      default -> Casts.encode(dtype, onFloats(code, dtype, x, y));
    };
  }

  /** The order of sorting, in which -0 equals 0 and NaN is last. */
  static int compare(DType dtype, long a, long b) {
    if (dtype.isFloat()) {
      return Double.compare(Casts.decode(dtype, a) + 0.0, Casts.decode(dtype, b) + 0.0);
    }
    return dtype.isSignedInteger() ? Long.compare(a, b) : Long.compareUnsigned(a, b);
  }

  private static long onIntegers(OpCode code, DType dtype, long a, long b) {
    boolean signed = dtype.isSignedInteger();
    boolean shiftsOut = b < 0 || b >= Long.SIZE;
    return switch (code) {
      case NEGATIVE -> -a;
      case ABS -> signed ? Math.abs(a) : a;
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case FLOOR_DIVIDE -> b == 0 ? 0 : signed ? Math.floorDiv(a, b) : Long.divideUnsigned(a, b);
      case MOD -> b == 0 ? 0 : signed ? Math.floorMod(a, b) : Long.remainderUnsigned(a, b);
      case POWER -> power(a, b, signed);
      case MAXIMUM -> compare(dtype, a, b) > 0 ? a : b;
      case MINIMUM -> compare(dtype, a, b) < 0 ? a : b;
      case EQUAL -> a == b ? 1 : 0;
      case LESS -> compare(dtype, a, b) < 0 ? 1 : 0;
      case LESS_EQUAL -> compare(dtype, a, b) <= 0 ? 1 : 0;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case LEFT_SHIFT -> shiftsOut ? 0 : a << b;
      case RIGHT_SHIFT -> signed ? a >> (shiftsOut ? Long.SIZE - 1 : b) : shiftsOut ? 0 : a >>> b;
      default -> throw new UnsupportedOperationException(code + " of " + dtype);
    };
  }

  private static double onFloats(OpCode code, DType dtype, double x, double y) {
    return switch (code) {
      case NEGATIVE -> -x;
      case ABS -> Math.abs(x);
      case FLOOR -> Math.floor(x);
      case ROUND -> Math.rint(x);
      case SQRT -> Math.sqrt(x);
      case EXP -> Math.exp(x);
      case EXPM1 -> Math.expm1(x);
      case LOG -> Math.log(x);
      case LOG1P -> Math.log1p(x);
      case SIN -> Math.sin(x);
      case COS -> Math.cos(x);
      case TANH -> Math.tanh(x);
      case ADD -> x + y;
      case SUBTRACT -> x - y;
      case MULTIPLY -> x * y;
      case DIVIDE -> x / y;
      case FLOOR_DIVIDE -> floorDivide(dtype, x, y);
      case MOD -> opposes(x % y, y) ? x % y + y : x % y;
      // Java gives NaN for these, where C gives 1.
      case POWER -> x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
      case ATAN2 -> Math.atan2(x, y);
      case MAXIMUM -> Math.max(x, y);
      case MINIMUM -> Math.min(x, y);
      default -> throw new UnsupportedOperationException(code + " of " + dtype);
    };
  }

  private static long power(long base, long exponent, boolean signed) {
    if (signed && exponent < 0) {
      throw new InvalidValueException();
    }
    long result = 1;
    long square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      result *= (rest & 1) == 0 ? 1 : square;
      square *= square;
    }
    return result;
  }

  /** From the exact remainder, with each step rounded to the dtype. */
  private static double floorDivide(DType dtype, double x, double y) {
    if (y == 0) {
      return x / y;
    }
    double quotient = round(dtype, round(dtype, x - x % y) / y);
    quotient = opposes(x % y, y) ? round(dtype, quotient - 1) : quotient;
    double floor = Math.floor(quotient);
    return quotient - floor > 0.5 ? floor + 1 : floor;
  }

  private static boolean opposes(double remainder, double divisor) {
    return remainder != 0 && (remainder < 0) != (divisor < 0);
  }

  private static double round(DType dtype, double value) {
    return dtype == DType.FLOAT32 ? (float) value : value;
  }
}
