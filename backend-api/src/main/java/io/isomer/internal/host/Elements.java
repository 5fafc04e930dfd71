package io.isomer.internal.host;

import io.isomer.DType;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.spi.SmallFloats;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Single elements in little-endian bytes. Positions are in bytes. */
public final class Elements {
  /** The longest array that every JVM allocates. */
  static final int MAX_ARRAY = Integer.MAX_VALUE - 8;

  private Elements() {}

  /** The value of a bool or integer; a uint64 keeps its bits. */
  static long integer(ByteBuffer bytes, int at, DType dtype) {
    return switch (dtype) {
      case INT8 -> bytes.get(at);
      case INT16 -> bytes.getShort(at);
      case INT32 -> bytes.getInt(at);
      case BOOL, UINT8 -> Byte.toUnsignedLong(bytes.get(at));
      case UINT16 -> Short.toUnsignedLong(bytes.getShort(at));
      case UINT32 -> Integer.toUnsignedLong(bytes.getInt(at));
      default -> bytes.getLong(at);
    };
  }

  static BigInteger big(long integer, DType dtype) {
    BigInteger signed = BigInteger.valueOf(integer);
    return dtype == DType.UINT64 && integer < 0 ? signed.add(BigInteger.ONE.shiftLeft(64)) : signed;
  }

  /** The value of a float, or the real part of a complex number. */
  static double real(ByteBuffer bytes, int at, DType dtype) {
    return switch (dtype.realPart().itemSize()) {
      case 8 -> bytes.getDouble(at);
      case 4 -> bytes.getFloat(at);
      case 2 -> SmallFloats.decode(dtype, bytes.getShort(at));
      default -> SmallFloats.decode(dtype, bytes.get(at));
    };
  }

  static double imaginary(ByteBuffer bytes, int at, DType dtype) {
    return dtype.isComplex() ? real(bytes, at + dtype.itemSize() / 2, dtype) : 0;
  }

  /** The float nearest to a literal, as the double that it is. */
  public static double nearest(Object literal, DType floatType) {
    return decode(Literals.bits(literal, floatType), floatType);
  }

  /** The next float of this dtype from a non-zero value towards zero. */
  public static double nextTowardsZero(double value, DType floatType) {
    return decode(Literals.bits(value, floatType) - 1, floatType);
  }

  private static double decode(long bits, DType floatType) {
    return real(
        put(ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN), bits, floatType), 0, floatType);
  }

  /** Puts the low bytes of {@code bits} as one element; a complex128 gets a zero imaginary part. */
  static ByteBuffer put(ByteBuffer bytes, long bits, DType dtype) {
    return switch (dtype.itemSize()) {
      case 1 -> bytes.put((byte) bits);
      case 2 -> bytes.putShort((short) bits);
      case 4 -> bytes.putInt((int) bits);
      case 8 -> bytes.putLong(bits);
      default -> bytes.putLong(bits).putLong(0);
    };
  }

  /** Guards nested arrays and lists, whose outer levels may be huge even if the last is empty. */
  static void requireNestable(TensorType type, int levels) {
    for (int level = 1; level <= levels; level++) {
      arrayLength(type.size(0, level), type);
    }
  }

  static int arrayLength(long length, TensorType type) {
    if (length > MAX_ARRAY) {
      throw Checks.invalid(
          type + " is too large for one Java array: move it in parts, or as a stream of bytes");
    }
    return (int) length;
  }
}
