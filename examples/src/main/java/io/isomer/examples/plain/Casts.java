package io.isomer.examples.plain;

import io.isomer.DType;
import io.isomer.spi.SmallFloats;

/** Conversions of one element's bits, between bool, the integers and the real floats. */
final class Casts {
  private Casts() {}

  static long cast(DType from, DType to, long bits) {
    if (to == DType.BOOL) {
      return (from.isFloat() ? decode(from, bits) != 0 : bits != 0) ? 1 : 0;
    }
    if (from.isFloat()) {
      return to.isFloat() ? encode(to, decode(from, bits)) : saturate(to, decode(from, bits));
    }
    return to.isFloat() ? integerToFloat(to, bits, from != DType.UINT64 && bits < 0) : bits;
  }

  static double decode(DType dtype, long bits) {
    return switch (dtype) {
      case FLOAT64 -> Double.longBitsToDouble(bits);
      case FLOAT32 -> Float.intBitsToFloat((int) bits);
      default -> SmallFloats.decode(dtype, (int) bits);
    };
  }

  static long encode(DType dtype, double value) {
    return switch (dtype) {
      case FLOAT64 -> Double.doubleToRawLongBits(value);
      case FLOAT32 -> Float.floatToRawIntBits((float) value);
      default -> SmallFloats.encode(dtype, value);
    };
  }

  private static long saturate(DType to, double value) {
    if (to == DType.UINT64) {
      return value >= 0x1p63 ? (long) (value - 0x1p63) + Long.MIN_VALUE : Math.max(0, (long) value);
    }
    int unused = Long.SIZE - 8 * to.itemSize();
    long least = to.isSignedInteger() ? Long.MIN_VALUE >> unused : 0;
    long greatest = to.isSignedInteger() ? ~least : -1L >>> unused;
    return Math.max(least, Math.min(greatest, (long) value));
  }

  private static long integerToFloat(DType to, long bits, boolean negative) {
    long magnitude = negative ? -bits : bits;
    double value = (double) magnitude;
    if (magnitude >>> 53 != 0) {
      // To round only once, the bits that a double would lose leave a mark in the last that it
      // keeps.
      long low = magnitude & 0x7ff;
      long high = magnitude >>> 11;
      value =
          to == DType.FLOAT64 ? high * 0x1p11 + (double) low : (high | Long.signum(low)) * 0x1p11;
    }
    return encode(to, negative ? -value : value);
  }
}
