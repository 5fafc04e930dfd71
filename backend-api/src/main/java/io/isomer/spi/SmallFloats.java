package io.isomer.spi;

import io.isomer.DType;

/** Conversions for the floats that Java lacks: float16, bfloat16 and the two float8 types. */
public final class SmallFloats {
  private static final int E4M3_NAN = 0x7F;

  private SmallFloats() {}

  /** The exact value of the low 16 or 8 {@code bits}, read as this dtype. */
  public static float decode(DType dtype, int bits) {
    int fractionBits = fractionBits(dtype);
    int signBit = signBit(dtype);
    int magnitude = bits & (signBit - 1);
    int exponent = magnitude >> fractionBits;
    int fraction = magnitude & ((1 << fractionBits) - 1);
    int bias = bias(dtype);
    float value;
    if (magnitude >= overflow(dtype)) {
      value = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else if (exponent == 0) {
      value = Math.scalb((float) fraction, 1 - bias - fractionBits);
    } else {
      value =
          Float.intBitsToFloat(((exponent - bias + 127) << 23) | (fraction << (23 - fractionBits)));
    }
    return (bits & signBit) == 0 ? value : -value;
  }

  /**
   * The bits of the nearest value of this dtype, ties to even. Overflow gives infinity, or else
   * NaN.
   */
  public static int encode(DType dtype, double value) {
    int fractionBits = fractionBits(dtype);
    int sign = Double.doubleToRawLongBits(value) < 0 ? signBit(dtype) : 0;
    int overflow = overflow(dtype);
    if (!Double.isFinite(value)) {
      return sign | overflow | (Double.isNaN(value) ? 1 << (fractionBits - 1) : 0);
    }
    int bias = bias(dtype);
    int exponent = Math.max(Math.getExponent(value), 1 - bias);
    double scale = Double.longBitsToDouble((1023L + fractionBits - exponent) << 52);
    // The leading bit of the significand carries into the exponent, as does rounding up.
    int significand = (int) Math.rint(Math.abs(value) * scale);
    return sign | Math.min(((exponent + bias - 1) << fractionBits) + significand, overflow);
  }

  private static int fractionBits(DType dtype) {
    return switch (dtype) {
      case FLOAT16 -> 10;
      case BFLOAT16 -> 7;
      case FLOAT8_E4M3FN -> 3;
      case FLOAT8_E5M2 -> 2;
      default -> throw new IllegalArgumentException(dtype + " is not a small float");
    };
  }

  private static int signBit(DType dtype) {
    return 1 << (8 * dtype.itemSize() - 1);
  }

  private static int bias(DType dtype) {
    return (signBit(dtype) >> (fractionBits(dtype) + 1)) - 1;
  }

  /** The first magnitude that is not finite. */
  private static int overflow(DType dtype) {
    return dtype == DType.FLOAT8_E4M3FN ? E4M3_NAN : signBit(dtype) - (1 << fractionBits(dtype));
  }
}
