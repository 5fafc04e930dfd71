package io.isomer.conformance.internal.data;

import io.isomer.DType;
import java.math.BigInteger;

/** The bit layout of a real floating-point dtype, and conversion to and from {@code double}. */
public enum FloatFormat {
  FLOAT16(5, 10),
  BFLOAT16(8, 7),
  FLOAT32(8, 23),
  FLOAT64(11, 52),
  FLOAT8_E4M3FN(4, 3),
  FLOAT8_E5M2(5, 2);

  private final int fractionBits;
  private final int bias;
  private final long signBit;
  private final long topExponent;

  FloatFormat(int exponentBits, int fractionBits) {
    this.fractionBits = fractionBits;
    this.bias = (1 << (exponentBits - 1)) - 1;
    this.signBit = 1L << (exponentBits + fractionBits);
    this.topExponent = signBit - (1L << fractionBits);
  }

  /** The format of a float dtype, or of each part of a complex one. */
  public static FloatFormat of(DType dtype) {
    return switch (dtype.realPart()) {
      case FLOAT16 -> FLOAT16;
      case BFLOAT16 -> BFLOAT16;
      case FLOAT32 -> FLOAT32;
      case FLOAT64 -> FLOAT64;
      case FLOAT8_E4M3FN -> FLOAT8_E4M3FN;
      case FLOAT8_E5M2 -> FLOAT8_E5M2;
      default -> throw new IllegalStateException(dtype + " is not a float");
    };
  }

  /** Whether the dtype is a float or complex one. */
  public static boolean covers(DType dtype) {
    return dtype.isFloat() || dtype.isComplex();
  }

  /** Whether a backend may declare that it takes this dtype's subnormals as zero. */
  public static boolean mayFlush(DType dtype) {
    return covers(dtype) && of(dtype).bias >= FLOAT32.bias;
  }

  /** The distance from 1 to the next number. */
  public double epsilon() {
    return Math.scalb(1.0, -fractionBits);
  }

  public double smallestNormal() {
    return Math.scalb(1.0, 1 - bias);
  }

  public double largest() {
    return decode(largestBits());
  }

  public double decode(long bits) {
    if (this == FLOAT64) {
      return Double.longBitsToDouble(bits);
    }
    if (this == FLOAT32) {
      return Float.intBitsToFloat((int) bits);
    }
    long magnitude = bits & (signBit - 1);
    double sign = (bits & signBit) == 0 ? 1 : -1;
    if (magnitude > largestBits()) {
      return magnitude == topExponent ? sign * Double.POSITIVE_INFINITY : Double.NaN;
    }
    int exponent = Math.max((int) (magnitude >> fractionBits), 1);
    long significand = magnitude - ((exponent - 1L) << fractionBits);
    return sign * Math.scalb((double) significand, exponent - bias - fractionBits);
  }

  /** The bits of the nearest number, ties to even. */
  public long encode(double value) {
    if (this == FLOAT64) {
      return Double.doubleToRawLongBits(value);
    }
    if (Double.isNaN(value)) {
      return this == FLOAT8_E4M3FN ? signBit - 1 : topExponent | (1L << (fractionBits - 1));
    }
    if (this == FLOAT32) {
      return Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
    }
    long sign = Double.doubleToRawLongBits(value) < 0 ? signBit : 0;
    double magnitude = Math.min(Math.abs(value), 2 * largest());
    int exponent = Math.max(Math.getExponent(magnitude), 1 - bias);
    long significand = (long) Math.rint(Math.scalb(magnitude, fractionBits - exponent));
    // The pattern after the largest number is infinity, or NaN where there is none.
    return sign
        | Math.min(((exponent + bias - 1L) << fractionBits) + significand, largestBits() + 1);
  }

  /** The bits of the number nearest to an integer, in one rounding. */
  public long encode(BigInteger value) {
    int excess = value.abs().bitLength() - 53;
    if (this == FLOAT64 || excess <= 0) {
      return encode(value.doubleValue());
    }
    // Rounding to odd first leaves the second rounding unaffected.
    long kept =
        value.abs().shiftRight(excess).longValue() | (value.getLowestSetBit() < excess ? 1 : 0);
    return encode(Math.scalb((double) (value.signum() * kept), excess));
  }

  private long largestBits() {
    return this == FLOAT8_E4M3FN ? signBit - 2 : topExponent - 1;
  }
}
