package io.isomer.reference.internal.plain;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** What each element-wise code means for floats. */
public final class RealFunctions {
  private RealFunctions() {}

  public static DoubleUnaryOperator unary(OpCode code) {
    return switch (code) {
      case NEGATIVE -> x -> -x;
      case ABS -> Math::abs;
      case FLOOR -> Math::floor;
      case CEIL -> Math::ceil;
      case ROUND -> Math::rint;
      case RELU -> x -> Math.max(x, 0);
      case SQRT -> Math::sqrt;
      case RSQRT -> x -> 1 / Math.sqrt(x);
      case EXP -> Math::exp;
      case EXPM1 -> Math::expm1;
      case LOG -> Math::log;
      case LOG1P -> Math::log1p;
      case SIN -> Math::sin;
      case COS -> Math::cos;
      case TANH -> Math::tanh;
      case ERF -> RealFunctions::erf;
      case ERFC -> RealFunctions::erfc;
      case SIGMOID -> RealFunctions::sigmoid;
      default -> throw Lane.unknown(code);
    };
  }

  public static DoubleBinaryOperator binary(OpCode code, DType dtype) {
    return switch (code) {
      case MAXIMUM -> Math::max;
      case MINIMUM -> Math::min;
      case FLOOR_DIVIDE ->
          (a, b) -> floorDivide(a, b, dtype == DType.FLOAT64 ? x -> x : x -> (float) x);
      case MOD -> RealFunctions::mod;
      // Java gives NaN for 1 to a NaN or infinite power; IEEE 754 and NumPy give 1.
      case POWER -> (a, b) -> a == 1 || (a == -1 && Double.isInfinite(b)) ? 1 : Math.pow(a, b);
      case ATAN2 -> Math::atan2;
      case EQUAL -> (a, b) -> a == b ? 1 : 0;
      case NOT_EQUAL -> (a, b) -> a != b ? 1 : 0;
      case LESS -> (a, b) -> a < b ? 1 : 0;
      case LESS_EQUAL -> (a, b) -> a <= b ? 1 : 0;
      default -> throw Lane.unknown(code);
    };
  }

  private static double mod(double a, double b) {
    double remainder = a % b;
    return remainder == 0
        ? Math.copySign(0, b)
        : (remainder < 0) == (b < 0) ? remainder : remainder + b;
  }

  /**
   * Divides what is left after the exact remainder, rounding each step as the dtype's own would.
   */
  private static double floorDivide(double a, double b, DoubleUnaryOperator rounded) {
    if (b == 0) {
      return a / b;
    }
    double remainder = a % b;
    double quotient = rounded.applyAsDouble(rounded.applyAsDouble(a - remainder) / b);
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
      quotient = rounded.applyAsDouble(quotient - 1);
    }
    double whole = Math.floor(quotient);
    return quotient == 0 ? Math.copySign(0, a / b) : quotient - whole > 0.5 ? whole + 1 : whole;
  }

  private static double sigmoid(double x) {
    double small = Math.exp(-Math.abs(x));
    return (x < 0 ? small : 1) / (1 + small);
  }

  private static double erf(double x) {
    double size = Math.abs(x);
    if (size >= 6) {
      return Math.signum(x);
    }
    if (size >= 1.5) {
      return Math.copySign(1 - erfc(size), x);
    }
    double square = x * x;
    // A series whose terms are all positive, so that nothing cancels.
    double series = 1;
    for (int k = 12 + (int) (10 * size); k > 0; k--) {
      series = 1 + series * (square / (k + 0.5));
    }
    return x * (2 / Math.sqrt(Math.PI) * Math.exp(-square) * series);
  }

  private static double erfc(double x) {
    if (!(x >= 1.5)) {
      return 1 - erf(x);
    }
    // Laplace's continued fraction, from the bottom up.
    double tail = x;
    for (int k = 8 + (int) (180 / (x * x)); k > 0; k--) {
      tail = x + 0.5 * k / tail;
    }
    return Math.exp(-x * x) / (Math.sqrt(Math.PI) * tail);
  }
}
