package io.isomer.internal.types;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.spi.SmallFloats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Converts single numbers, booleans and strings to a dtype with one rounding, or throws if they do
 * not fit.
 */
public final class Literals {
  private static final double PAST_EVERY_INTEGER = 0x1p65;

  private Literals() {}

  public static boolean isLiteral(@Nullable Object value) {
    return value instanceof Number || value instanceof Boolean || value instanceof String;
  }

  /** The dtype that the literal's Java type implies. */
  public static DType javaType(Object value) {
    if (value instanceof Integer || value instanceof AtomicInteger) {
      return DType.INT32;
    }
    if (value instanceof Double || value instanceof BigDecimal) {
      return DType.FLOAT64;
    }
    if (value instanceof Float) {
      return DType.FLOAT32;
    }
    if (value instanceof Long || value instanceof AtomicLong) {
      return DType.INT64;
    }
    if (value instanceof Short) {
      return DType.INT16;
    }
    if (value instanceof Byte) {
      return DType.INT8;
    }
    if (value instanceof BigInteger big) {
      return big.bitLength() < 64 || big.signum() < 0 ? DType.INT64 : DType.UINT64;
    }
    if (value instanceof Boolean) {
      return DType.BOOL;
    }
    if (value instanceof String) {
      return DType.STRING;
    }
    throw invalid(
        "a "
            + Checks.required(value, "a literal").getClass().getTypeName()
            + " is not a number, boolean or string that Isomer reads");
  }

  /**
   * The bits of the literal as one element of a numeric dtype; for a complex one, its real part.
   */
  public static long bits(Object value, DType dtype) {
    DType type = javaType(value);
    if (type == DType.STRING || dtype == DType.STRING) {
      throw invalid(
          "cannot convert "
              + (type == DType.STRING ? "a string" : "the literal " + value)
              + " to "
              + dtype);
    }
    Number number = number(value);
    return switch (dtype.realPart()) {
      case BOOL ->
          (isBig(number) ? exact(number).signum() != 0 : number.doubleValue() != 0) ? 1 : 0;
      case FLOAT64 -> Double.doubleToRawLongBits(number.doubleValue());
      case FLOAT32 ->
          Integer.toUnsignedLong(
              Float.floatToRawIntBits(
                  number instanceof Float single ? single : (float) roundedToOdd(number)));
      case FLOAT16, BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2 ->
          SmallFloats.encode(dtype, roundedToOdd(number));
      default -> wholePart(number, dtype);
    };
  }

  /** Checks that a literal is text that UTF-8 can hold. */
  public static String text(Object value) {
    if (!(value instanceof String text)) {
      throw invalid("cannot convert the literal " + value + " to string");
    }
    // A surrogate comes out as a code point of its own only when it has no partner.
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw invalid("a string holds a lone surrogate, which UTF-8 cannot encode");
    }
    return text;
  }

  public static Number number(Object value) {
    return value instanceof Boolean flag ? (Number) (flag ? 1 : 0) : (Number) value;
  }

  public static boolean isFinite(Number number) {
    return isBig(number) || Double.isFinite(number.doubleValue());
  }

  /** The exact value of a finite number. */
  public static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    if (number instanceof BigInteger integer) {
      return new BigDecimal(integer);
    }
    return isBinaryFloat(number)
        ? new BigDecimal(number.doubleValue())
        : BigDecimal.valueOf(number.longValue());
  }

  public static BigInteger lowest(DType integer) {
    return integer.isUnsignedInteger()
        ? BigInteger.ZERO
        : BigInteger.valueOf(Long.MIN_VALUE >> (64 - 8 * integer.itemSize()));
  }

  public static BigInteger highest(DType integer) {
    return BigInteger.ONE
        .shiftLeft(8 * integer.itemSize() - (integer.isSignedInteger() ? 1 : 0))
        .subtract(BigInteger.ONE);
  }

  /** The number without its fraction; one far outside every integer dtype gives another such. */
  public static BigInteger truncated(Number number) {
    double rough = number.doubleValue();
    if (Math.abs(rough) < 0.5) {
      return BigInteger.ZERO;
    }
    return exact(
            Math.abs(rough) < PAST_EVERY_INTEGER
                ? number
                : (Number) Math.copySign(PAST_EVERY_INTEGER, rough))
        .toBigInteger();
  }

  private static long wholePart(Number number, DType dtype) {
    if (!isBig(number) && !isBinaryFloat(number)) {
      long value = number.longValue();
      int spare = 64 - 8 * dtype.itemSize();
      if (dtype.isSignedInteger()
          ? ((value << spare) >> spare) == value
          : value >= 0 && ((value << spare) >>> spare) == value) {
        return value;
      }
    } else if (isFinite(number)) {
      BigInteger whole = truncated(number);
      if (whole.compareTo(lowest(dtype)) >= 0 && whole.compareTo(highest(dtype)) <= 0) {
        return whole.longValue();
      }
    }
    throw invalid("the literal " + number + " does not fit " + dtype);
  }

  /** A double whose last bit tells whether anything was lost, so that narrowing it rounds once. */
  private static double roundedToOdd(Number number) {
    double nearest = number.doubleValue();
    if (isBinaryFloat(number)
        || number instanceof Integer
        || Double.isInfinite(nearest)
        || (Double.doubleToRawLongBits(nearest) & 1) == 1) {
      return nearest;
    }
    int side = exact(number).compareTo(new BigDecimal(nearest));
    return side == 0 ? nearest : side > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
  }

  private static boolean isBinaryFloat(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static boolean isBig(Number number) {
    return number instanceof BigInteger || number instanceof BigDecimal;
  }
}
